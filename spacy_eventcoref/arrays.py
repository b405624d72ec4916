"""Names for the array types used throughout, and the routines that several packages need."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Hashes: TypeAlias = NDArray[np.uint64]

_ALL_PAIRS_LIMIT = 500
_PAIRS_AT_ONCE = 4096


def group_starts(groups: Ints) -> Ints:
    """The first row of each run of equal values."""
    return np.flatnonzero(np.diff(groups, prepend=groups[:1] - 1))


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every value of every half-open range, after the number of its range."""
    sizes = np.maximum(ends - starts, 0)
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (starts - sizes.cumsum() + sizes)[owners]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-6))
    return scaled


def pair_dot(vectors: Floats, first: Ints, second: Ints) -> Floats:
    """The dot product of each pair, in memory that stays linear in a long text."""
    if len(vectors) <= _ALL_PAIRS_LIMIT:
        products: Floats = (vectors @ vectors.T).take(first * len(vectors) + second)
        return products
    products = np.empty(len(first), dtype=np.float32)
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        left, left_rows = np.unique(first[part], return_inverse=True)
        right, right_rows = np.unique(second[part], return_inverse=True)
        products[part] = (vectors[left] @ vectors[right].T)[left_rows, right_rows]
    return products
