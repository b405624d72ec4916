"""What the columns of CoNLL-2012 say about each span, as arrays. An absent column gives blanks."""

from functools import cached_property

import numpy as np

from ...arrays import Bools, Hashes, Ints
from ...doc.reading import Reading
from ..classic.features.columns import hash_strings, mix
from ..classic.features.trees import trees_of

_WORDS_AT_EACH_END = 3
_MAX_ROLES = 3


class Profiles:
    """Arrays named `node_…` are by tree node, with a blank last entry; the others are by span."""

    def __init__(self, reading: Reading, starts: Ints, ends: Ints) -> None:
        self.doc, self.meta = reading.doc, reading.meta
        self.trees = trees = trees_of(reading)
        self.tokens = trees.tokens
        self.starts, self.ends = starts.astype(np.int64), ends.astype(np.int64)
        self.spans: list[tuple[int, int]] = list(zip(starts.tolist(), ends.tolist(), strict=True))
        self.nodes: Ints = np.array([trees.closest(*span) for span in self.spans], dtype=np.int64)
        self.heads: Ints = np.array([trees.span_head(*span) for span in self.spans], dtype=np.int64)
        self.node_tag = _with_blank(hash_strings(trees.labels))
        self.node_parent: Ints = np.array([*trees.parents, -1])
        self.node_depth: Ints = np.array([*trees.depths, -1])
        self.tag: Hashes = self.node_tag[self.nodes]
        self.is_leaf: Bools = self.nodes < len(self.doc)
        numbers = self.tokens.word_number
        self.length: Ints = numbers[self.ends - 1] - numbers[self.starts] + 1

    def of_document(self, field: str) -> Hashes:
        """The document's source or genre."""
        return hash_strings([str(self.meta.get(field, ""))]).repeat(len(self.spans))

    @cached_property
    def speaker(self) -> Hashes:
        offsets = self.doc.to_array("IDX")
        speakers = np.zeros(len(self.doc), dtype=np.uint64)
        for turn in self.meta.get("speakers", ()):
            start, end = np.searchsorted(offsets, [turn["start"], turn["end"]])
            speakers[start:end] = hash_strings([turn["speaker"]])
        return speakers[self.starts]

    @cached_property
    def path(self) -> Hashes:
        """The tags from the node up to the root."""
        paths = self.node_tag.copy()
        for depth in range(1, self.node_depth.max() + 1):
            level = np.flatnonzero(self.node_depth == depth)
            paths[level] = mix(paths[self.node_parent[level]], self.node_tag[level])
        return paths[self.nodes]

    @cached_property
    def _names(self) -> dict[tuple[int, int], int]:
        return {(name.start, name.end): name.label for name in self.doc.ents}

    @cached_property
    def name(self) -> Hashes:
        """The named entity tag of a span that is a name."""
        return np.array([self._names.get(span, 0) for span in self.spans], dtype=np.uint64)

    @cached_property
    def node_name(self) -> Hashes:
        spans = zip(self.trees.starts, self.trees.ends, strict=True)
        return _with_blank(np.array([self._names.get(span, 0) for span in spans], dtype=np.uint64))

    @cached_property
    def head_name(self) -> Hashes:
        """The tag of the name that holds the head."""
        return self.doc.to_array("ENT_TYPE").astype(np.uint64)[self.heads]

    @cached_property
    def in_name(self) -> Bools:
        """Whether the span is a proper part of a name."""
        return self._within(list(self._names))

    @cached_property
    def in_argument(self) -> Bools:
        return self._within(list(self._roles))

    @cached_property
    def _roles(self) -> dict[tuple[int, int], list[tuple[str, str]]]:
        roles: dict[tuple[int, int], list[tuple[str, str]]] = {}
        for predicate in self.meta.get("predicates", ()):
            for role, start, end in predicate.get("arguments", ()):
                roles.setdefault((start, end), []).append((predicate.get("lemma", ""), role))
        return roles

    @cached_property
    def predicates_and_roles(self) -> tuple[Hashes, Hashes]:
        """Two matrices: the predicates whose argument the span is, and its role for each."""
        cells = np.zeros((2, len(self.spans), _MAX_ROLES if self._roles else 0), dtype=np.uint64)
        for row, span in enumerate(self.spans):
            for column, pair in enumerate(self._roles.get(span, [])[:_MAX_ROLES]):
                cells[:, row, column] = hash_strings(pair)
        return cells[0], cells[1]

    @cached_property
    def token_senses(self) -> dict[str, Hashes]:
        """By token, with a blank last entry: the frameset and the word sense of the predicates."""
        predicates = self.meta.get("predicates", ())
        tokens = [predicate["token"] for predicate in predicates]
        senses = {}
        for field in ("frameset", "sense") if predicates else ():
            senses[field] = np.zeros(len(self.doc) + 1, dtype=np.uint64)
            senses[field][tokens] = hash_strings(
                f"{predicate.get('lemma')}.{predicate.get(field)}" for predicate in predicates
            )
        return senses

    @cached_property
    def is_predicate(self) -> Bools:
        tokens = [predicate["token"] for predicate in self.meta.get("predicates", ())]
        found: Bools = np.isin(self.starts, tokens) & (self.length == 1)
        return found

    @cached_property
    def words(self) -> Ints:
        """A matrix of the span's tokens, padded with -1. A long span gives its two ends."""
        steps = np.arange(_WORDS_AT_EACH_END)
        starts, ends = self.starts[:, None], self.ends[:, None]
        opening, closing = starts + steps, ends - _WORDS_AT_EACH_END + steps
        closing = np.where(closing > opening[:, -1:], closing, -1)
        words = np.hstack([np.where(opening < ends, opening, -1), closing])
        return np.where(self.tokens.is_space[words], -1, words)

    @cached_property
    def text(self) -> Hashes:
        """All the span's words, in lower case."""
        lower, is_space = self.tokens.lower, self.tokens.is_space
        return hash_strings(
            lower[start:end][~is_space[start:end]].tobytes().hex() for start, end in self.spans
        )

    def neighbours(self, reach: int) -> Ints:
        """A matrix of the `reach` words before the span and after it, or -1."""
        before = [self.tokens.neighbour(self.starts, step) for step in range(-reach, 0)]
        after = [self.tokens.neighbour(self.ends - 1, step + 1) for step in range(reach)]
        return np.stack([*before, *after], axis=1)

    def _within(self, outer: list[tuple[int, int]]) -> Bools:
        """Whether each span lies in a longer one of `outer`."""
        furthest = np.zeros(len(self.doc) + 1, dtype=np.int64)
        for start, end in outer:
            furthest[start] = max(furthest[start], end)
        from_earlier = np.append(0, np.maximum.accumulate(furthest))[self.starts]
        within: Bools = (furthest[self.starts] > self.ends) | (from_earlier >= self.ends)
        return within


def _with_blank(values: Hashes) -> Hashes:
    return np.append(values, np.uint64(0))
