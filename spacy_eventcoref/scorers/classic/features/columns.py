"""Build a feature matrix one column at a time."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ....arrays import Floats, Hashes, Ints, group_starts
from ..learners.rows import Rows, indicator_matrix

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(29)
_BAG_WIDTH = 512


def mix(first: NDArray[Any], *others: NDArray[Any]) -> Hashes:
    """Hash integer or boolean arrays together, element by element."""
    mixed = first.astype(np.uint64) * _MULTIPLIER
    for values in others:
        mixed = ((mixed ^ (mixed >> _SHIFT)) + values.astype(np.uint64)) * _MULTIPLIER
    return mixed


def hash_strings(strings: Iterable[str]) -> Hashes:
    return np.array([hash_string(string) for string in strings], dtype=np.uint64)


def bucket(values: Ints) -> Ints:
    """0 to 4 stand for themselves; larger values share ever wider buckets."""
    return np.digitize(values, [1, 2, 3, 4, 5, 7, 10, 15, 25, 40, 70, 150])


class Columns:
    """The features of `size` instances."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._sparse: list[Hashes] = []
        self._dense: list[NDArray[Any]] = []

    def category(self, name: str, *values: NDArray[Any]) -> None:
        """One feature per row: the conjunction of the values."""
        self._sparse.append((mix(*values) + np.uint64(hash_string(name)))[:, None])

    def bag(self, name: str, present: NDArray[Any], *values: NDArray[Any]) -> None:
        """Several features per row, from matrices; cells that are not `present` are left out."""
        self._sparse.append((mix(*values) + np.uint64(hash_string(name))) * present)

    def strings(self, rows: Sequence[Sequence[str]]) -> None:
        """Any number of spelled-out features per row."""
        matrix = np.zeros((self.size, max(map(len, rows), default=0)), dtype=np.uint64)
        for row, features in enumerate(rows):
            matrix[row, : len(features)] = [hash_string(feature) for feature in features]
        self._sparse.append(matrix)

    def number(self, *values: NDArray[Any]) -> None:
        """Real or boolean values of about unit size, as vectors or matrices."""
        self._dense.extend(value.T if value.ndim == 2 else value[None] for value in values)

    def rows(
        self,
        *,
        pointers: Sequence[Ints] = (),
        vectors: Floats | None = None,
        groups: Ints | None = None,
    ) -> Rows:
        no_columns = np.zeros((self.size, 0), dtype=np.uint64)
        dense = np.concatenate([no_columns.T, *self._dense], dtype=np.float32, casting="unsafe")
        return Rows(
            np.hstack([no_columns, *self._sparse]),
            np.ascontiguousarray(dense.T),
            np.stack(pointers, axis=1) if pointers else no_columns.astype(np.int64),
            np.zeros((0, 0), dtype=np.float32) if vectors is None else vectors,
            groups,
        )


def sum_vectors(vectors: Floats, tokens: Ints) -> Floats:
    """The sum of the vectors of each row of tokens; -1 is no token."""
    return np.asarray(indicator_matrix(tokens, len(vectors)) @ vectors)


def hashed_bags(values: Hashes, weights: NDArray[Any]) -> Floats:
    """Turn each row of hashes into a vector, so that overlaps become dot products."""
    rows, cells = np.nonzero(weights)
    return grouped_bags(rows, values[rows, cells], len(values), weights[rows, cells])


def grouped_bags(
    groups: Ints, values: Hashes | Ints, count: int, weights: NDArray[Any] | float = 1.0
) -> Floats:
    """One such vector for each of `count` groups of values."""
    bags = np.zeros((count, _BAG_WIDTH), dtype=np.float32)
    slots = (mix(values) >> _SHIFT) % np.uint64(_BAG_WIDTH)
    bags[groups, slots.astype(np.int64)] = weights
    return bags


def behind_best(values: Floats, groups: Ints) -> Floats:
    """How far each value is below the largest of its group; groups are contiguous."""
    if not len(values):
        return values
    starts = group_starts(groups)
    best = np.maximum.reduceat(values, starts)
    return np.asarray(np.repeat(best, np.diff(starts, append=len(values))) - values)


def matches_after(matches: NDArray[Any], groups: Ints) -> Ints:
    """How many later rows of the same group match; groups are ascending."""
    totals = np.cumsum(matches)
    later: Ints = totals[np.searchsorted(groups, groups, side="right") - 1] - totals
    return later
