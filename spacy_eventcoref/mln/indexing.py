"""Small array routines shared by the grounder and the solver."""

import numpy as np

from ..arrays import Floats, Ints, ranges


def components(size: int, first: Ints, second: Ints) -> Ints:
    """Label each node with the lowest node connected to it.

    SciPy's routine spends longer checking its input than this takes on a document's graphs.
    """
    labels = np.arange(size)
    while True:
        left, right = labels[first], labels[second]
        apart = left != right
        if not apart.any():
            return labels
        first, second = np.minimum(left, right)[apart], np.maximum(left, right)[apart]
        np.minimum.at(labels, second, first)
        while not np.array_equal(roots := labels[labels], labels):
            labels = roots


def best_of_groups(groups: Ints, scores: Floats | Ints) -> Ints:
    """The position of each group's highest score, in group order. The earliest wins a tie."""
    order = np.lexsort((-scores, groups))
    leads = np.ones(len(order), dtype=bool)
    leads[1:] = groups[order[1:]] != groups[order[:-1]]
    return order[leads]


def matches(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Every pair of positions at which the two arrays hold the same key."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    starts = ordered.searchsorted(left)
    rows, places = ranges(starts, ordered.searchsorted(left, side="right"))
    return rows, order[places]


def positions(ordered: Ints, keys: Ints) -> Ints:
    """Where each key stands in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    found = np.minimum(ordered.searchsorted(keys), len(ordered) - 1)
    return np.where(ordered[found] == keys, found, -1)


def totals(groups: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def members(groups: Ints, size: int) -> list[Ints]:
    """The positions that belong to each of the groups 0 to size - 1."""
    order = np.argsort(groups, kind="stable")
    edges = groups[order].searchsorted(np.arange(size + 1)).tolist()
    return [order[edges[group] : edges[group + 1]] for group in range(size)]
