"""Offsets that another program counted in other units than characters."""

from collections.abc import Iterator
from contextlib import suppress
from unicodedata import east_asian_width

from .drafts import Range

_UNITS = {"UTF-16 units, as browsers do": ("utf-16-le", 2), "UTF-8 bytes": ("utf-8", 1)}


def is_whole_words(text: str, extent: Range) -> bool:
    """Whether a span neither cuts a word nor has white space at an edge."""
    piece = text[slice(*extent)]
    return 0 < len(piece.strip()) == extent[1] - extent[0] and not cuts_a_word(text, extent)


def cuts_a_word(text: str, extent: Range) -> bool:
    """Chinese and Japanese show no word edges, so they may be cut anywhere."""
    pairs = (text[edge - 1 : edge + 1] for edge in extent if 0 < edge < len(text))
    return any(x.isalnum() and "W" not in map(east_asian_width, x) for x in pairs)


def recounted(text: str, extent: Range) -> Iterator[tuple[str, Range]]:
    """Each other unit in which the offsets would mean other characters, and those characters."""
    for unit, (encoding, size) in () if text.isascii() else _UNITS.items():
        with suppress(UnicodeError):
            data = text.encode(encoding)
            start, end = (len(data[: edge * size].decode(encoding)) for edge in extent)
            if (start, end) != extent and 0 <= extent[0] < extent[1] <= len(data) // size:
                yield unit, (start, end)
