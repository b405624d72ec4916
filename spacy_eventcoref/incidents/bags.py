"""Rows of weighted terms, compared pair by pair."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, ranges
from ..mln.indexing import positions, totals
from .lexicon import TERMS

_ROWS_AT_ONCE = 20_000


class Bags:
    """Each row has the length 1, or is empty."""

    def __init__(self, weights: csr_array) -> None:
        weights.sort_indices()
        rows = np.arange(weights.shape[0]).repeat(np.diff(weights.indptr))
        weights.data /= np.sqrt(totals(rows, weights.data**2, weights.shape[0]))[rows] + 1e-6
        self.matrix = weights
        self.is_filled: Bools = np.diff(weights.indptr) > 0

    @cached_property
    def kinds(self) -> Ints:
        """The same number for rows with the same terms; -1 for an empty one."""
        numbers = {b"": -1}
        indices, ends = self.matrix.indices, self.matrix.indptr.tolist()
        rows = (indices[start:end].tobytes() for start, end in pairwise(ends))
        return np.array([numbers.setdefault(row, len(numbers) - 1) for row in rows])

    def cosines(self, first: Ints, second: Ints) -> Floats:
        return np.asarray(self.matrix[first].multiply(self.matrix[second]).sum(axis=1))

    def cosines_with_long(self, short: Ints, long: Ints) -> Floats:
        """The same, in a time that hardly depends on the length of the second rows."""
        pairs, weights, places = self._look_up(short, self, long)
        return totals(pairs, weights * self.matrix.data[places] * (places >= 0), len(short))

    def missing(self, rows: Ints, other: "Bags", other_rows: Ints) -> Floats:
        """The share of each row's weight that lies on terms which its partner lacks."""
        if len(rows) > _ROWS_AT_ONCE:
            parts = (np.array_split(x, len(rows) // _ROWS_AT_ONCE + 1) for x in (rows, other_rows))
            return np.concatenate([self.missing(a, other, b) for a, b in zip(*parts, strict=True)])
        pairs, weights, places = self._look_up(rows, other, other_rows)
        return totals(pairs, weights**2 * (places < 0), len(rows))

    def _look_up(self, rows: Ints, other: "Bags", other_rows: Ints) -> tuple[Ints, Floats, Ints]:
        """For each term of these rows: its pair, its weight, and its place in `other` or -1."""
        pairs, entries = ranges(self.matrix.indptr[rows], self.matrix.indptr[rows + 1])
        keys = other_rows[pairs].astype(np.int64) * TERMS + self.matrix.indices[entries]
        return pairs, self.matrix.data[entries], positions(other._keys, keys)

    @cached_property
    def _keys(self) -> Ints:
        rows = np.arange(len(self.is_filled)).repeat(np.diff(self.matrix.indptr))
        return np.asarray(rows * TERMS + self.matrix.indices)
