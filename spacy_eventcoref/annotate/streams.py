"""Decode a file or pipe a line at a time, so that its size does not matter."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Final

from xopen import xopen

from ..errors import InputError
from ..formats.decoding import decode, is_wide, text_encoding, unzipping
from .documents import MAX_CHARACTERS, too_long

MAX_LINE: Final = 32 * MAX_CHARACTERS
"""Room for the longest text in JSON escapes, and for other fields."""
UNDECODED: Final = re.compile("[\udc80-\udcff]")
"""What stands in a line for bytes that could not be decoded."""

_HEAD_BYTES = 1 << 16


class Stream:
    """The bytes of one input, unzipped."""

    def __init__(self, source: io.RawIOBase, name: str, encoding: str | None) -> None:
        self.name, self._named_encoding = name, encoding
        self._has_warned = False
        with self._reading():
            self._bytes = io.BufferedReader(source, _HEAD_BYTES)
            unzipped: Any = xopen(self._bytes, "rb", threads=0)
            # A second buffer on a plain pipe would wait until it was full.
            if unzipped is not self._bytes:
                self._bytes = io.BufferedReader(unzipped, _HEAD_BYTES)
            self._head = self._bytes.peek()
        guess = text_encoding(self._head, name, encoding)
        # Narrow text is judged line by line, since its head says little of the rest.
        self._encoding = guess if encoding or is_wide(guess) else None

    def first_lines(self) -> list[str]:
        """Those that have come so far, with their ends. The last may be only the start of one."""
        head = self._head.decode(self._encoding or "utf-8", errors="replace")
        return list(io.StringIO(head.removeprefix("\ufeff"), newline=""))

    def text(self, limit: int = MAX_CHARACTERS) -> str:
        """All of it, as one document."""
        most_bytes = 4 * (limit + 1)
        with self._reading():
            data = self._bytes.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise too_long(self.name)
        text = decode(data, self.name, self._named_encoding)
        if len(text) > limit:
            raise too_long(self.name)
        return text

    def lines(self) -> Iterator[str]:
        """Each line with its end, cut at MAX_LINE. One that cannot be decoded spoils no other."""
        if self._encoding is None:
            self._refuse_unknown_encoding()
        encoding = self._encoding or "utf-8"
        text = io.TextIOWrapper(self._bytes, encoding, "surrogateescape", newline="")
        with self._reading():
            while line := text.readline(MAX_LINE):
                rest = line
                while len(rest) == MAX_LINE and not rest.endswith(("\n", "\r")):
                    rest = text.readline(MAX_LINE)
                # Files that were joined with `cat` have a byte order mark further down too.
                yield (line if self._encoding else self._mended(line)).removeprefix("\ufeff")

    def _refuse_unknown_encoding(self) -> None:
        """One message for a file in another encoding, not one for each of its records."""
        lines = [line.decode(errors="surrogateescape") for line in self._head.splitlines()]
        spoilt = sum(bool(UNDECODED.search(self._mended(x, warn=False))) for x in lines)
        if spoilt > max(1, len(lines) / 2):
            decode(self._head, self.name, warn=False)

    def _mended(self, line: str, *, warn: bool = True) -> str:
        if UNDECODED.search(line):
            with suppress(InputError):
                data = line.encode(errors="surrogateescape")
                line = decode(data, self.name, warn=warn and not self._has_warned)
                self._has_warned |= warn
        return line

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with unzipping(self.name):
                yield
        except UnicodeError as error:
            raise InputError(
                f"{self.name} was not read to its end: {error}. Name its encoding with --encoding."
            ) from None
