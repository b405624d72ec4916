"""What the scores of arguments and entity links say, taken as evidence and not as atoms.

Given a clash between atoms, the solver could drop an argument or merge two entities where it should
split an event. Evidence leaves it no such way out.
"""

from functools import cached_property
from typing import Final, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..mln.indexing import best_of_groups, matches, positions
from .aligned import JointInputs

_LIKELY: Final = 0.45
SURELY_APART: Final = 0.2
SURELY_TOGETHER: Final = 0.7
"""Between these two, an entity link is doubtful."""


class Comparisons(NamedTuple):
    pairs: Ints
    earlier: Ints
    later: Ints
    """These two are rows of `Fillers`."""


class Fillers:
    """The likely arguments, a row each."""

    def __init__(self, inputs: JointInputs, entity_chains: Ints) -> None:
        self._inputs, self._chains = inputs, entity_chains
        table = inputs.arguments
        rows, roles = (table.probabilities[:, 1:] > _LIKELY).nonzero()
        self.triggers, self.entities, self.roles = (
            table.triggers[rows],
            table.entities[rows],
            roles + 1,
        )
        self.probabilities = table.probabilities[rows, self.roles].astype(np.float64)

    def together(self, first: Ints, second: Ints) -> Floats:
        """How likely two entity mentions corefer. Of a pair with no score, their chains decide."""
        chained: Floats = (self._chains[first] == self._chains[second]).astype(np.float64)
        if (table := self._inputs.links.get("entity_coref")) is None or not len(table.first):
            return chained
        rows = positions(self._keys, (np.maximum(first, second) << 32) + np.minimum(first, second))
        return np.where(rows >= 0, table.probabilities[rows], chained)

    def in_chain_with(self, marked: Bools) -> Bools:
        """The entity mentions whose chain holds a marked one."""
        return np.isin(self._chains, self._chains[marked])

    def compare(self, first: Ints, second: Ints) -> Comparisons:
        """Each filler of the first trigger of a pair with each filler of its second."""
        pairs, earlier = matches(first, self.triggers)
        rows, later = matches(second[pairs], self.triggers)
        return Comparisons(pairs[rows], earlier[rows], later)

    def shared(self, found: Comparisons) -> tuple[Comparisons, Floats]:
        """For each pair and two roles, the surest sign that one entity fills both."""
        together = self.together(self.entities[found.earlier], self.entities[found.later])
        rows = np.flatnonzero(together >= SURELY_TOGETHER)
        pairs, earlier, later = (column[rows] for column in found)
        strengths = together[rows] * self.probabilities[earlier] * self.probabilities[later]
        keys = (pairs << 32) + (self.roles[earlier] << 16) + self.roles[later]
        best = best_of_groups(keys, strengths)
        return Comparisons(pairs[best], earlier[best], later[best]), strengths[best]

    @cached_property
    def _keys(self) -> Ints:
        table = self._inputs.links["entity_coref"]
        return (table.second << 32) + table.first
