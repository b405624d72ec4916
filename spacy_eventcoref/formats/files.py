"""Open files as people save them."""

import codecs
import gzip
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

# UTF-32 comes first: its little-endian mark begins like that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]+")
_LETTER_RUN = re.compile(r"[\xc0-\xff]{3}")
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_LINE_END = re.compile(r"\r\n|\r|\n")


def read_bytes(path: Path | str) -> bytes:
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """The file's text, with its line ends as they are. See `decode`."""
    return decode(read_bytes(path), str(path), encoding)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Unzip and decode. Without `encoding`: a byte order mark, UTF-16, UTF-8, then Windows-1252."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.decompress(data)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file ({error}). Copy it again.") from None
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}, not plain text. Extract its text first.")
    encoding = encoding or detect_encoding(data, name)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"{encoding!r} is no known encoding. Try utf-8 or cp1252.") from None
    except UnicodeError as error:
        raise InputError(
            f"{name} is not valid {encoding}: {error}. Name its encoding with --encoding."
        ) from None
    if _is_binary(text):
        raise _binary_error(name)
    return text


def detect_encoding(data: bytes, name: str) -> str:
    """The encoding of `data`, or an error that says why it cannot be told."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) > max(len(data[:4096]) / 8, 10 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        if _is_binary(data.decode("latin-1")):
            raise _binary_error(name) from None
        if _looks_western(data):
            return "cp1252"
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}: the encoding is ambiguous. Line {line} is not UTF-8, and the text does not "
            "look like Windows-1252. Name the encoding with --encoding (such as gb18030 or cp1251)."
        ) from None
    return "utf-8"


def _is_binary(text: str) -> bool:
    sample = text[:8192]
    return len(_CONTROL.findall(sample)) > 1 + len(sample) / 100


def _binary_error(name: str) -> InputError:
    return InputError(
        f"{name} is a binary file, not plain text. If it is text, name its --encoding."
    )


def _looks_western(data: bytes) -> bool:
    """Western text has few accents in a row, and none that spell a UTF-8 character."""
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError:
        return False
    runs = _NON_ASCII_RUN.findall(text)
    foreign = sum(len(run) > 3 or bool(_LETTER_RUN.search(run)) for run in runs)
    return foreign <= len(runs) / 10 and not _UTF8_SEQUENCE.search(data)


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and U+2028 inside their line."""
    return _LINE_END.split(text)


def parse_json(text: str, origin: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin} is not valid JSON: {error}. Correct it there.") from None


def read_json_lines(path: Path | str, encoding: str | None = None) -> Iterator[tuple[str, Any]]:
    """Each record's place, for messages, and its value. One JSON array of records will do too."""
    text = read_text(path, encoding)
    if text.lstrip().startswith("["):
        for number, value in enumerate(parse_json(text, str(path)), start=1):
            yield f"{path}, record {number}", value
        return
    for number, line in enumerate(split_lines(text), start=1):
        if line.strip():
            origin = f"{path}, line {number}"
            yield origin, parse_json(line, origin)


def read_docs(path: Path | str, vocab: "Vocab") -> list["Doc"]:
    """The Docs of a .spacy file, or of all those under a folder."""
    from spacy.tokens import DocBin

    from ..annotations.extensions import register_extensions
    from ..annotations.state import read_state

    if Path(path).is_dir():
        files = sorted(Path(path).rglob("*.spacy"))
        if not files:
            raise InputError(f"{path} holds no .spacy file. Make one with `eventcoref convert`.")
        return [doc for file in files for doc in read_docs(file, vocab)]
    register_extensions()
    data = read_bytes(path)
    try:
        docs = list(DocBin(store_user_data=True).from_bytes(data).get_docs(vocab))
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise InputError(
            f"{path} is not a .spacy corpus, or is damaged. Make it with `eventcoref convert`."
        ) from error
    try:
        for doc in docs:
            read_state(doc)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return docs


def write_docs(path: Path, docs: Iterable["Doc"]) -> None:
    """Write a .spacy file whole or not at all."""
    from spacy.tokens import DocBin

    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(DocBin(docs=docs).to_bytes())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
