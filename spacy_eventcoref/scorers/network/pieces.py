"""Cut a text's words into an encoder's pieces, and those into windows of whole sentences."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import ceil

import numpy as np

from ...arrays import Ints, group_starts
from ...chinese import HAN
from .words import Words

_REMEMBERED_WORDS = 30_000
_LONGEST_WORD = 12
# Spacing is told from the words, so that a pretokenized text reads like a raw one.
_JOINS_THE_LAST = re.compile(r"[.,;:!?%)\]-]+|'(s|re|ve|ll|d|m)?|n't", re.IGNORECASE)
_JOINS_THE_NEXT = frozenset("([$£€-")
_UNSPACED = re.compile(f"[{HAN}\u3000-\u303f\uff00-\uffef]")


@dataclass(frozen=True)
class Pieces:
    """The windows, end to end. Each has its own opening and closing marker."""

    ids: Ints
    tokens: Ints
    """Each piece's token; -1 for a marker."""
    lengths: list[int]
    first: Ints
    """Each token's first piece; -1 if it has none."""


class Splitter:
    def __init__(self, tokenizer: bytes, window: int) -> None:
        from tokenizers import Tokenizer
        from tokenizers.models import Unigram
        from tokenizers.pre_tokenizers import Metaspace

        self._tokenizer, self._window = Tokenizer.from_buffer(tokenizer), window
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        if isinstance(self._tokenizer.model, Unigram):
            # It would take every word to follow a space.
            self._tokenizer.pre_tokenizer = Metaspace(prepend_scheme="never")
        # A text that spells out a marker is still text.
        self._tokenizer.encode_special_tokens = True
        self._opener, self._closer = self._tokenizer.encode("").ids
        self._split = lru_cache(maxsize=_REMEMBERED_WORDS)(self._split_word)

    def __call__(self, words: Words) -> Pieces:
        ids, tokens = self._stream(words)
        bounds = self._bounds(words.sentences[tokens])
        places = np.repeat(bounds, 2)[1:-1]
        markers = np.tile([self._opener, self._closer], len(bounds) - 1)
        is_break = ids == self._closer
        ids, tokens = np.insert(ids, places, markers), np.where(is_break, -1, tokens)
        tokens = np.insert(tokens, places, -1)
        first = np.full(len(words.texts) + 1, -1)
        starts = group_starts(tokens)
        first[tokens[starts]] = starts
        return Pieces(ids, tokens, [end - start + 2 for start, end in pairwise(bounds)], first[:-1])

    def _split_word(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word, add_special_tokens=False).ids[:_LONGEST_WORD])

    def _stream(self, words: Words) -> tuple[Ints, Ints]:
        ids: list[int] = []
        tokens: list[int] = []
        last, sentences = "", words.sentences.tolist()
        for token, text in enumerate(words.texts):
            if text:
                if tokens and sentences[token] != sentences[tokens[-1]] and last[-1].isalnum():
                    # A headline has no full stop to end it.
                    ids.append(self._closer)
                    tokens.append(tokens[-1])
                ending = last + text if last == "'" and text.isalpha() else text
                joins = last in _JOINS_THE_NEXT or _JOINS_THE_LAST.fullmatch(ending)
                joins = joins or _UNSPACED.search(last[-1:] + text[0])
                pieces = self._split(text if joins else f" {text}")
                ids += pieces
                tokens += [token] * len(pieces)
                last = text
        return np.array(ids, dtype=np.int64), np.array(tokens, dtype=np.int64)

    def _bounds(self, sentences: Ints) -> list[int]:
        """Windows of about equal length. Only a sentence that fills one is cut."""
        total, starts, bounds = len(sentences), group_starts(sentences), [0]
        while (rest := total - bounds[-1]) > self._window:
            even = bounds[-1] + rest // ceil(rest / self._window)
            low, high = np.searchsorted(starts, [bounds[-1], bounds[-1] + self._window], "right")
            near = starts[low:high]
            bounds.append(int(near[np.abs(near - even).argmin()]) if len(near) else even)
        return [*bounds, total] if total else bounds
