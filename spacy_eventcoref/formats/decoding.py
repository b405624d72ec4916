"""From the bytes of a file to its text."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import chardet
from xopen import xopen

from ..errors import InputError

_TRUSTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Offered only so that other scripts are not taken for Windows-1252. A script has several
# encodings, and a guess among them is not safe.
_OTHER_SCRIPTS = ("gb18030", "big5", "shift_jis", "euc-kr", "cp1251", "cp1253", "cp1255", "cp1256")
# These differ from Windows-1252 in too few bytes to be told from it, so they are read as that.
_OTHER_LATIN = ("cp1250", "iso8859-2", "mac-roman")
# Terminal codes and DOS's end-of-file mark would make a short text look binary.
_WITHOUT_CONTROLS = bytes.maketrans(b"\x07\x1a\x1b", b"   ")
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_NOT_TEXT = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


def decode(data: bytes, name: str, encoding: str | None = None, *, warn: bool = True) -> str:
    """Unzip and decode. Without `encoding`, it must be Unicode or, with a warning, Windows-1252."""
    with unzipping(name):
        data = xopen(io.BytesIO(data), "rb", threads=0).read()
    guess = text_encoding(data, name, encoding)
    # Windows-1252 accepts nearly any bytes, those of UTF-8 with one stray byte too.
    if not encoding and (guess not in _TRUSTED or _UTF8_LETTER.search(data)) and not is_wide(guess):
        guess = "utf-8"
    try:
        text = data.decode(guess).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"{encoding!r} is no known encoding. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}: the encoding is ambiguous or wrong, since line {line} is not {guess}. Name "
            "the encoding with --encoding (such as gb18030 or cp1251)."
        ) from None
    if warn and not encoding and guess == "cp1252" and not text.isascii():
        example = next(word for word in text.split(" ") if not word.isascii())
        warnings.warn(
            f"{name} is not Unicode, and was read as Windows-1252 (cp1252), which gives "
            f"{example.strip()[:30]!r}. If that is wrong, name its --encoding, such as iso-8859-2 "
            "or mac-roman.",
            stacklevel=2,
        )
    return text


def text_encoding(data: bytes, name: str, named: str | None = None) -> str:
    """The named encoding, else the likeliest. What is not text is refused."""
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}, not plain text. Extract its text first.")
    guess = chardet.detect(
        data.translate(_WITHOUT_CONTROLS),
        include_encodings=_TRUSTED + _OTHER_SCRIPTS + _OTHER_LATIN,
        max_bytes=len(data) + 1,
        compat_names=False,
    )["encoding"]
    if guess is None and not is_wide(named or ""):
        raise InputError(
            f"{name} is a binary file, not plain text. If it is text, name its --encoding."
        )
    return named or ("cp1252" if guess in _OTHER_LATIN else str(guess))


def is_wide(encoding: str) -> bool:
    return encoding.lower().startswith("u") and ("16" in encoding or "32" in encoding)


@contextmanager
def unzipping(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, UnicodeError):
        raise
    except Exception as error:  # Each of xopen's back ends fails in its own way.
        if getattr(error, "errno", None):
            raise
        raise InputError(
            f"{name} is a damaged gzip file or other archive ({error}), and was not read to its "
            "end. Copy it again."
        ) from None
