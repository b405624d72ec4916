"""What every learner takes and offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.sparse import csr_matrix

from ....arrays import Bools, Floats, Hashes, Ints


@dataclass(frozen=True, slots=True)
class Rows:
    """The features of the instances of one document."""

    sparse: Hashes
    """Shape (rows, templates): one hashed feature per cell, 0 for none."""
    dense: Floats
    pointers: Ints
    """Shape (rows, slots): indices into `vectors`, -1 for none. Only neural learners read them."""
    vectors: Floats
    groups: Ints | None = None
    """Ascending. Rows of a group are rivals (for a ranker) or a sequence (for a CRF)."""

    def __len__(self) -> int:
        return len(self.sparse)

    def take(self, index: Ints | Bools | slice) -> "Rows":
        groups = None if self.groups is None else self.groups[index]
        return Rows(
            self.sparse[index], self.dense[index], self.pointers[index], self.vectors, groups
        )


@dataclass(frozen=True, slots=True)
class Sample:
    """Rows with their answers. Class 0 is "none"."""

    rows: Rows
    correct: Bools
    """Shape (rows, classes). Several are true where the annotation leaves the class open."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, index: Ints | Bools | slice) -> "Sample":
        return Sample(self.rows.take(index), self.correct[index])


class Learner(Protocol):
    def fit(self, train: Sequence[Sample], dev: Sequence[Sample]) -> None:
        """Learn from `train`, whose samples are not empty. `dev` may be empty."""

    def predict(self, rows: Rows) -> Floats:
        """Probabilities, shape (rows, classes)."""

    def get_state(self) -> dict[str, Any]:
        """Arrays, bytes and JSON-like values only."""

    def set_state(self, state: dict[str, Any]) -> None: ...


def one_hot(classes: Ints, count: int) -> Bools:
    correct: Bools = classes[:, None] == np.arange(count)
    return correct


class Vocabulary:
    """Numbers the hashed features that a learner knows."""

    def __init__(self, hashes: Hashes | None = None) -> None:
        self.hashes = np.zeros(0, dtype=np.uint64) if hashes is None else hashes
        """Sorted."""
        # Hashes are spread evenly, so their top bits lead close to their place: this is several
        # times quicker than a binary search.
        bits = len(self.hashes).bit_length() + 2
        self._shift = np.uint64(64 - bits)
        floors = np.arange(2**bits, dtype=np.uint64) << self._shift
        self._first = np.searchsorted(self.hashes, floors).astype(np.int32)
        self._padded = np.append(self.hashes, ~np.uint64(0))

    @classmethod
    def of(cls, samples: Sequence[Sample], min_count: int) -> "Vocabulary":
        """The features that occur at least `min_count` times."""
        counted = [np.unique(sample.rows.sparse, return_counts=True) for sample in samples]
        hashes, inverse = np.unique(np.concatenate([h for h, _ in counted]), return_inverse=True)
        totals = np.bincount(inverse, np.concatenate([counts for _, counts in counted]))
        return cls(hashes[(totals >= min_count) & (hashes != 0)])

    def __len__(self) -> int:
        return len(self.hashes)

    def columns(self, sparse: Hashes) -> Ints:
        """Each cell's number, or -1."""
        keys = sparse.ravel()
        positions = self._first.take((keys >> self._shift).view(np.int64))
        found = self._padded.take(positions)
        early = np.flatnonzero(found < keys)
        positions[early] = np.searchsorted(self.hashes, keys[early])
        found[early] = self._padded.take(positions[early])
        known = (found == keys) & (positions < len(self))
        return np.where(known, positions, -1).reshape(sparse.shape)


def indicator_matrix(columns: Ints, width: int) -> Any:
    """A sparse matrix with a 1 for each entry of `columns` that is not -1."""
    present = columns >= 0
    offsets = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
    ones = np.ones(offsets[-1], dtype=np.float32)
    return csr_matrix((ones, columns[present], offsets), shape=(len(columns), width))
