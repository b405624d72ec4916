"""A Doc's tokens as arrays."""

import zlib
from functools import cached_property, lru_cache

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..arrays import Bools, Floats, Hashes, Ints

_ATTRIBUTES: list[int | str] = [
    *("LOWER", "LEMMA", "POS", "TAG", "DEP", "SHAPE", "SUFFIX", "ORTH"),
    *("IS_SPACE", "IS_PUNCT", "IS_STOP", "HEAD"),
]
_MAX_CHILDREN = 8
_MAX_CLIMB = 6


@lru_cache(maxsize=512)
def string_ids(*strings: str) -> Hashes:
    """The values that stand for these strings in a token table."""
    return np.array([get_string_id(string) for string in strings], dtype=np.uint64)


def is_among(values: Hashes, *strings: str) -> Bools:
    matches: Bools = (values[..., None] == string_ids(*strings)).any(axis=-1)
    return matches


def parse_stamp(doc: Doc) -> int:
    """Changes with the tokens, their tags and their parse."""
    columns: list[int | str] = ["ORTH", "SPACY", "LEMMA", "POS", "TAG", "DEP", "HEAD", "SENT_START"]
    return zlib.crc32(doc.to_array(columns).tobytes())


class TokenTable:
    """Columns of token attributes. Each has a blank last entry, so that index -1 means "none"."""

    def __init__(self, doc: Doc) -> None:
        self.doc, self.size = doc, len(doc)
        raw = np.asarray(doc.to_array(_ATTRIBUTES), np.uint64).reshape(len(doc), len(_ATTRIBUTES))
        columns: Hashes = np.vstack([raw, np.zeros((1, raw.shape[1]), dtype=np.uint64)]).T.copy()
        self.lower, lemma, self.pos, self.tag, self.dep, self.shape = columns[:6]
        self.suffix, self.orth = columns[6:8]
        self.is_space, self.is_punct, self.is_stop = columns[8:11].astype(bool)
        # Names keep their capitals as lemmas, which would part a headline's "Raid" from "raid".
        uninflected = (lemma == 0) | (lemma == self.orth)
        self.lemma: Hashes = np.where(uninflected, self.lower, lemma)
        offsets: Ints = columns[11].astype(np.int64)
        self.head: Ints = np.where(offsets == 0, -1, np.arange(self.size + 1) + offsets)
        """-1 for a root."""
        starts = doc.to_array("SENT_START") == 1
        starts[:1] = False
        self.sentence: Ints = np.append(np.cumsum(starts), -1)

    @cached_property
    def words(self) -> Ints:
        """The tokens that are not white space."""
        return np.flatnonzero(~self.is_space[:-1])

    @cached_property
    def is_symbol(self) -> Bools:
        """Tokens with neither a letter nor a digit."""
        shapes, which = np.unique(self.shape, return_inverse=True)
        strings = self.doc.vocab.strings
        return np.array([not any(map(str.isalnum, strings[s])) for s in shapes.tolist()])[which]

    @cached_property
    def word_number(self) -> Ints:
        """Positions that do not count white space, so that line breaks change no distance."""
        return np.asarray(np.cumsum(~self.is_space) - 1)

    def neighbour(self, tokens: Ints, offset: int) -> Ints:
        """The word `offset` places away in the same sentence, or -1."""
        if not len(self.words):
            return np.full(len(tokens), -1)
        position = self.word_number[tokens] + offset
        found = self.words[position.clip(0, len(self.words) - 1)]
        valid = (position >= 0) & (position < len(self.words))
        return np.where(valid & (self.sentence[found] == self.sentence[tokens]), found, -1)

    @cached_property
    def children(self) -> Ints:
        """Shape (tokens + 1, 8): the nearest dependents that are words, padded with -1."""
        tokens = np.flatnonzero((self.head >= 0) & ~self.is_space & ~self.is_punct)
        tokens = tokens[np.lexsort((np.abs(tokens - self.head[tokens]), self.head[tokens]))]
        heads = self.head[tokens]
        rank = np.arange(len(tokens)) - np.searchsorted(heads, heads)
        kept = rank < _MAX_CHILDREN
        children = np.full((self.size + 1, _MAX_CHILDREN), -1)
        children[heads[kept], rank[kept]] = tokens[kept]
        return children

    def child(self, tokens: Ints, *dependencies: str) -> Ints:
        """Each token's nearest dependent with one of these labels, or -1."""
        children = self.children[tokens]
        matches = is_among(self.dep, *dependencies)[children]
        nearest = children[np.arange(len(tokens)), matches.argmax(axis=1)]
        return np.where(matches.any(axis=1), nearest, -1)

    @cached_property
    def ancestors(self) -> Ints:
        """Shape (tokens + 1, 7): the token, its head, that one's head and so on, padded with -1."""
        levels = [np.append(np.arange(self.size), -1)]
        for _ in range(_MAX_CLIMB):
            levels.append(self.head[levels[-1]])
        return np.stack(levels, axis=1)

    @cached_property
    def edges(self) -> tuple[Ints, Ints]:
        """The first and last word of each token's subtree."""
        left, right = self.ancestors[:, 0].copy(), self.ancestors[:, 0].copy()
        words = self.words
        above = self.head[words]
        while len(words := words[above >= 0]):
            above = above[above >= 0]
            np.minimum.at(left, above, words)
            np.maximum.at(right, above, words)
            above = self.head[above]
        return left, right

    @cached_property
    def governor(self) -> Ints:
        """The head, looking through a preposition."""
        through = is_among(self.dep, "pobj", "pcomp")
        return np.where(through, self.head[self.head], self.head)

    @cached_property
    def in_quotes(self) -> Bools:
        straight = np.cumsum(is_among(self.lower, '"', "''", "``")) % 2 == 1
        curly = np.cumsum(is_among(self.lower, "“")) > np.cumsum(is_among(self.lower, "”"))
        quoted: Bools = straight | curly
        return quoted

    @property
    def vectors(self) -> Floats:
        """The contextual token vectors in `doc.tensor`; of width 0 if there are none."""
        tensor = self.doc.tensor
        if tensor.ndim != 2 or len(tensor) != self.size:
            return np.zeros((self.size, 0), dtype=np.float32)
        return np.asarray(tensor.get() if hasattr(tensor, "get") else tensor, dtype=np.float32)

    def static_vectors(self, tokens: Ints) -> Floats:
        """The vocabulary's vectors for the lemmas, else for the words; zeros where it has none."""
        vectors = self.doc.vocab.vectors
        if not vectors.size or vectors.mode != "default":
            return np.zeros((len(tokens), 0), dtype=np.float32)
        known = vectors.key2row
        pairs = zip(self.lemma[tokens].tolist(), self.orth[tokens].tolist(), strict=True)
        rows = np.array([known.get(lemma, known.get(word, -1)) for lemma, word in pairs], dtype=int)
        found = vectors.data[rows]
        found = found.get() if hasattr(found, "get") else found
        return np.asarray(found * (rows >= 0)[:, None], dtype=np.float32)
