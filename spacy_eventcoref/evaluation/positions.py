"""Places in a text, whatever its tokenisation: offsets that count all but white space."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import TypeAlias

from spacy.tokens import Doc

Extent: TypeAlias = tuple[tuple[int, int], ...]
"""The (start, end) stretches that a mention covers."""


def without_space(text: str) -> str:
    return "".join(text.split())


class Positions:
    """Converts between one Doc's tokens and places."""

    def __init__(self, doc: Doc) -> None:
        words = [without_space(token.text) for token in doc]
        self.text = "".join(words)
        self._starts = list(accumulate(map(len, words), initial=0))

    def extent(self, parts: Iterable[tuple[int, int]]) -> Extent:
        """The place of some runs of tokens. Runs with only white space between them are one."""
        stretches: list[tuple[int, int]] = []
        for first, stop in parts:
            start, end = self._starts[first], self._starts[stop]
            if stretches and stretches[-1][1] == start:
                start = stretches.pop()[0]
            stretches.append((start, end))
        return tuple(stretches)

    def tokens(self, start: int, end: int) -> tuple[int, int]:
        """The run of tokens that covers a stretch."""
        return bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)


def places_of_characters(text: str) -> list[int]:
    """The place of each character offset, the text's end included."""
    return list(accumulate((not character.isspace() for character in text), initial=0))
