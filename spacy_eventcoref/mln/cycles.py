"""Find the transitivity constraints that a solution breaks.

Not every pair of nodes has a link, so triangles are not enough: along any path, links that all
hold imply the link between the path's ends.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats, Ints
from .indexing import matches, positions
from .network import Network
from .program import UNBOUNDED, Row

TOLERANCE = 1e-6
_TRIANGLES_PER_LINK = 3
_CELLS_AT_ONCE = 2**21


class CycleFinder:
    def __init__(self, network: Network) -> None:
        self._network = network
        both_ways = np.concatenate([network.ends, network.ends[:, ::-1]])
        keys = (both_ways[:, 0] << 32) + both_ways[:, 1]
        order = keys.argsort()
        self._keys = keys[order]
        self._sources, self._targets = both_ways[order].T
        self._links = order % max(len(network.ends), 1)
        # Cycles through heavy links bind, where those through light ones are cheaply evaded.
        self._strengths = network.gains[network.links].clip(-1e3, 1e3)
        self._guards = _guards(network)
        self._first_link = network.links.start

    def violated(self, solution: Floats) -> list[Row]:
        """Rows that cut the solution off; none if it is transitive."""
        network = self._network
        x = solution[network.links].clip(0, 1)
        suspects = np.flatnonzero(network.closure(x > TOLERANCE) & (x < 1 - TOLERANCE))
        if not len(suspects):
            return []
        return self._triangles(solution, x, suspects) or [
            self._row(link, path) for link, *path in self._paths(x, suspects)
        ]

    def _row(self, link: int, path: list[int], guard: int = 0) -> Row:
        first = self._first_link
        entries = [(first + link, -1.0), *((first + step, 1.0) for step in path)]
        return [*entries, (guard, 1.0)] if guard else entries, -UNBOUNDED, len(path) - 1

    def _triangles(self, solution: Floats, x: Floats, suspects: Ints) -> list[Row]:
        held = np.flatnonzero(x[self._links] > TOLERANCE)
        ends = self._network.ends[suspects]
        rows, steps = matches(ends[:, 0], self._sources[held])
        apexes = self._targets[held[steps]]
        closing = positions(self._keys, (apexes << 32) + ends[rows, 1])
        guards = self._guards[apexes]
        found = np.stack(
            [suspects[rows], self._links[held[steps]], self._links[closing], guards], 1
        )
        excess = x[found[:, 1]] + x[found[:, 2]] - x[found[:, 0]] - 1
        excess += np.where(guards, solution[guards], 0)
        found = found[(closing >= 0) & (excess > TOLERANCE)]
        found = found[np.lexsort((-self._strengths[found[:, 1:3]].min(axis=1), found[:, 0]))]
        ranks = np.arange(len(found)) - found[:, 0].searchsorted(found[:, 0])
        strongest = found[ranks < _TRIANGLES_PER_LINK].tolist()
        return [self._row(link, [left, right], guard) for link, left, right, guard in strongest]

    def _paths(self, x: Floats, suspects: Ints) -> list[list[int]]:
        count = self._network.node_count
        held = x[self._links] > TOLERANCE
        lengths = 1 - x[self._links[held]] + TOLERANCE / (2 * count)
        starts = self._sources[held].searchsorted(np.arange(count + 1))
        graph = csr_array(
            (lengths, self._targets[held].astype(np.int32), starts.astype(np.int32)), (count, count)
        )
        cycles = []
        at_once = max(_CELLS_AT_ONCE // count, 1)
        for start in range(0, len(suspects), at_once):
            links = suspects[start : start + at_once]
            origins, rows = np.unique(self._network.ends[links, 0], return_inverse=True)
            goals = self._network.ends[links, 1]
            distances, previous = dijkstra(
                graph, indices=origins, return_predecessors=True, limit=1
            )
            short = distances[rows, goals] < 1 - x[links] - TOLERANCE
            cycles += self._walk_back(links[short], previous, rows[short], goals[short])
        return cycles

    def _walk_back(self, links: Ints, previous: Ints, rows: Ints, nodes: Ints) -> list[list[int]]:
        cycles = [[link] for link in links.tolist()]
        walkers = np.arange(len(links))
        while len(walkers):
            before = previous[rows[walkers], nodes].astype(np.int64)
            walkers, nodes, before = walkers[before >= 0], nodes[before >= 0], before[before >= 0]
            steps = self._links[self._keys.searchsorted((nodes << 32) + before)]
            for walker, step in zip(walkers.tolist(), steps.tolist(), strict=True):
                cycles[walker].append(step)
            nodes = before
        return cycles


def _guards(network: Network) -> Ints:
    """For each node, an option that rules out all its links, such as "no trigger"; else 0.

    Adding it to the triangles with that apex stops the LP from dodging them with half a mention.
    """
    options, links = network.exclusions()
    nodes = network.ends[links - network.links.start]
    keys, counts = np.unique((nodes << 32) + options[:, None], return_counts=True)
    complete = keys[counts == np.bincount(network.ends.ravel())[keys >> 32]]
    guards = np.zeros(network.node_count, dtype=np.int64)
    guards[complete >> 32] = complete & 0xFFFFFFFF
    return guards
