"""What the linker knows of words: their lemmas, how common they are, and their vectors."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Final

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..chinese import has_chinese, spelled

TERMS: Final = 2**22
"""A term is a lemma's row or, for an unknown word, a hash above the rows. Term 0 is no word."""

_KIND_OF_PLACE: Final = re.compile("(?<=..)[省市县区镇乡村州]$")


@dataclass(frozen=True, eq=False)
class Lexicon:
    words: list[str]
    """In lower case. The first is empty."""
    lemmas: Ints
    """The row of each word's lemma."""
    shares: Floats
    """The share of news articles that have each lemma."""
    is_plain: Bools
    """Whether a word is mostly written in lower case, or is a month or a weekday.

    In Chinese, whether it is mostly no proper noun.
    """
    vectors: Ints

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def look_up(self, words: Sequence[str]) -> Ints:
        """Each word's row or hash."""
        rows, size = self._rows, len(self.words)
        found = [rows.get(word) or _hashed(word, size) for word in map(folded, words)]
        return np.array(found, dtype=np.int32)

    def terms(self, rows: Ints) -> Ints:
        return np.where(rows < len(self.words), self.lemmas[self.known(rows)], rows)

    def may_be_name(self, rows: Ints) -> Bools:
        return (rows >= len(self.words)) | ~self.is_plain[self.known(rows)]

    def known(self, rows: Ints) -> Ints:
        return np.where(rows < len(self.words), rows, 0)


@lru_cache(maxsize=2**16)
def folded(word: str) -> str:
    """Without case, accents or full stops. Empty if it is no word. 芦山县 is 芦山."""
    if has_chinese(word):
        word = _KIND_OF_PLACE.sub("", spelled(word))
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(filter(str.isalnum, letters))


def _hashed(word: str, size: int) -> int:
    return size + zlib.crc32(word.encode()) % (TERMS - size) if word else 0
