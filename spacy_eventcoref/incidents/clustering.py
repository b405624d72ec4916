"""From weighed pairs to groups, by the solver that decides the chains of one document."""

from collections.abc import Callable
from typing import Final

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..mln.indexing import components, members, positions
from ..mln.network import build_network
from ..mln.solver import solve
from .candidates import distinct, pair_codes, pairs_within

_SAMPLE: Final = 6
_WORK_LIMIT: Final = 3_000
_NODES_AT_ONCE: Final = 2_000
_ROUNDS_OF_SAMPLING: Final = 3


def cluster(
    size: int,
    candidates: Ints,
    weigh: Callable[[Ints], Floats],
    forbidden_within: Callable[[Ints], Ints] | None = None,
    weights: Floats | None = None,
) -> Ints:
    """A label for each node. `weigh` gives what a pair earns by lying in one group; `weights`
    are the candidates', if they are known already.

    The candidates are the likely pairs, so by them alone one false link would join two large
    groups. Each round therefore also weighs pairs from within the groups of the round before, the
    forbidden ones among them, and solves again the groups that have gained a reason to part.
    """
    pairs, weights = candidates, weigh(candidates) if weights is None else weights
    groups = components(size, *pairs[weights > 0].T)
    is_open = np.ones(size, dtype=bool)
    rounds = 0
    while is_open.any():
        # Alone in a group of its own, a settled node is in no pair.
        open_groups = np.where(is_open, groups, size + np.arange(size))
        added = forbidden_within(open_groups) if rounds and forbidden_within else pairs[:0]
        if rounds < _ROUNDS_OF_SAMPLING:
            added = np.concatenate([added, pairs_within(open_groups, _SAMPLE)])
        is_inside = open_groups[pairs[:, 0]] == open_groups[pairs[:, 1]]
        pairs, weights, added = pairs[is_inside], weights[is_inside], distinct(added)
        added = added[positions(np.sort(pair_codes(pairs)), pair_codes(added)) < 0]
        added_weights = weigh(added)
        pairs, weights = np.concatenate([pairs, added]), np.concatenate([weights, added_weights])
        if rounds:
            is_open = np.isin(groups, groups[added[added_weights < 0, 0]])
        is_used = is_open[pairs[:, 0]]
        groups = np.where(is_open, _solved(groups, pairs[is_used], weights[is_used]), groups)
        rounds += 1
    return groups


def _solved(groups: Ints, pairs: Ints, weights: Floats) -> Ints:
    """The best partition, as the lowest member of each part. No pair lies across `groups`."""
    sizes = np.bincount(groups)
    batches = (np.where(sizes > 1, sizes, 0).cumsum() // _NODES_AT_ONCE)[groups[pairs[:, 0]]]
    holds: Bools = np.zeros(len(pairs), dtype=bool)
    for rows in filter(len, members(batches, int(batches.max(initial=-1)) + 1)):
        ends = np.unique(pairs[rows].ravel(), return_inverse=True)[1].reshape(-1, 2)
        literals = 2 * np.arange(1, len(rows) + 1)[:, None]
        network = build_network(np.zeros(0, dtype=np.int64), ends, literals, weights[rows])
        holds[rows] = solve(network, _WORK_LIMIT).values[network.links]
    return components(len(groups), *pairs[holds].T)
