"""Decode a file or pipe a line at a time, so that its size does not matter."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from ..errors import InputError
from ..formats.files import decode, detect_encoding
from .documents import MAX_CHARACTERS, too_long

MAX_LINE: Final = 32 * MAX_CHARACTERS
"""Room for the longest text in JSON escapes, and for other fields."""
UNDECODED: Final = re.compile("[\udc80-\udcff]")
"""What stands in a line for bytes that could not be decoded."""

_HEAD_BYTES = 1 << 16
_MAX_TEXT_BYTES = 4 * (MAX_CHARACTERS + 1)


class Stream:
    """The bytes of one input, unzipped."""

    def __init__(self, source: Any, name: str, encoding: str | None) -> None:
        self.name, self._named_encoding = name, encoding
        self._bytes = io.BufferedReader(source, _HEAD_BYTES)
        with self._reading():
            if self._bytes.peek().startswith(b"\x1f\x8b"):
                self._bytes = io.BufferedReader(gzip.GzipFile(fileobj=self._bytes), _HEAD_BYTES)
            self._head = self._bytes.peek()

    def first_line(self) -> str:
        """The first line that is not blank. Without a line end, it may be only the start."""
        try:
            encoding = self._named_encoding or _marked_encoding(self._head) or "utf-8"
            head = self._head.decode(encoding, errors="replace")
        except UnicodeError:
            return ""
        line, line_end, _ = head.lstrip("\ufeff \t\r\n").partition("\n")
        return line + line_end

    def text(self) -> str:
        """All of it, as one document."""
        with self._reading():
            data = self._bytes.read(_MAX_TEXT_BYTES + 1)
        if len(data) > _MAX_TEXT_BYTES:
            self._refuse_other_than_text()
            raise too_long(self.name)
        text = decode(data, self.name, self._named_encoding)
        if len(text) > MAX_CHARACTERS:
            raise too_long(self.name)
        return text

    def lines(self) -> Iterator[str]:
        """Each line with its end, cut at MAX_LINE. One that cannot be decoded spoils no other."""
        self._refuse_other_than_text()
        encoding = self._named_encoding or _marked_encoding(self._head)
        if encoding is None:
            self._refuse_unknown_encoding()
        text = io.TextIOWrapper(self._bytes, encoding or "utf-8", "surrogateescape", newline="")
        with self._reading():
            while line := text.readline(MAX_LINE):
                rest = line
                while len(rest) == MAX_LINE and not rest.endswith(("\n", "\r")):
                    rest = text.readline(MAX_LINE)
                if encoding is None and UNDECODED.search(line):
                    line = _decoded_alone(line.encode("utf-8", "surrogateescape")) or line
                # Files that were joined with `cat` have a byte order mark further down too.
                yield line.removeprefix("\ufeff")

    def _refuse_other_than_text(self) -> None:
        encoding = self._named_encoding or _marked_encoding(self._head) or "latin-1"
        with self._reading():
            sample = codecs.getincrementaldecoder(encoding)("replace").decode(self._head)
        decode(self._head if encoding == "latin-1" else sample.encode(), self.name, "latin-1")

    def _refuse_unknown_encoding(self) -> None:
        """One message for a file in another encoding, not one for each of its records."""
        lines = self._head.splitlines()
        if sum(_decoded_alone(line) is None for line in lines) > max(1, len(lines) / 2):
            detect_encoding(self._head, self.name)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(
                f"{self.name} is a damaged gzip file ({error}), and was not read to its end. "
                "Copy it again."
            ) from None
        except UnicodeError as error:
            raise InputError(
                f"{self.name} was not read to its end: {error}. Name its encoding with --encoding."
            ) from None


def _marked_encoding(head: bytes) -> str | None:
    """An encoding that the first bytes give away: a byte order mark, or the zeros of UTF-16."""
    try:
        encoding = detect_encoding(head, "")
    except InputError:
        return None
    return None if encoding in ("utf-8", "cp1252") else encoding


def _decoded_alone(line: bytes) -> str | None:
    try:
        return line.decode(detect_encoding(line, ""))
    except (InputError, UnicodeError):
        return None
