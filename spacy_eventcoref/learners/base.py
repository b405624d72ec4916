"""What every learner takes and offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import Bools, Floats, Hashes, Ints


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


def group_starts(groups: Ints) -> Ints:
    """The first row of each run of equal values."""
    return np.flatnonzero(np.diff(groups, prepend=groups[:1] - 1))


def frequent_features(samples: Sequence[Sample], min_count: int) -> Hashes:
    """The sorted hashes that occur at least `min_count` times."""
    counted = [np.unique(sample.rows.sparse, return_counts=True) for sample in samples]
    hashes, inverse = np.unique(np.concatenate([h for h, _ in counted]), return_inverse=True)
    totals = np.bincount(inverse, np.concatenate([counts for _, counts in counted]))
    frequent: Hashes = hashes[(totals >= min_count) & (hashes != 0)]
    return frequent


def feature_columns(sparse: Hashes, vocabulary: Hashes) -> Ints:
    """Each cell's position in the vocabulary, or -1."""
    if not len(vocabulary):
        return np.full(sparse.shape, -1, dtype=np.int32)
    # Template by template, neighbouring keys are often equal, which makes the search quicker.
    keys = np.ascontiguousarray(sparse.T)
    positions = np.searchsorted(vocabulary, keys).clip(max=len(vocabulary) - 1)
    return np.where(vocabulary[positions] == keys, positions, -1).T.astype(np.int32, order="C")


def indicator_matrix(columns: Ints, width: int) -> Any:
    """A sparse matrix with a 1 for each entry of `columns` that is not -1."""
    present = columns >= 0
    offsets = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
    ones = np.ones(offsets[-1], dtype=np.float32)
    return csr_matrix((ones, columns[present], offsets), shape=(len(columns), width))
