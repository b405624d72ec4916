"""What the scores of arguments and entity links say, taken as evidence and not as atoms.

Given a clash between atoms, the solver could drop an argument or merge two entities where it should
split an event. Evidence leaves it no such way out.
"""

from functools import cached_property
from typing import Final

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..mln.indexing import best_of_groups, matches, positions
from .aligned import JointInputs

_LIKELY: Final = 0.45
SURELY_APART: Final = 0.2
SURELY_TOGETHER: Final = 0.7
"""Between these two, an entity link is doubtful."""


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

    def shared(self, first: Ints, second: Ints) -> tuple[Ints, Ints, Floats]:
        """The pairs of triggers that have one entity in a role, that role, and the surest sign."""
        pairs, earlier = matches(first, self.triggers)
        rows, later = self.of_roles(second[pairs], self.roles[earlier])
        pairs, earlier = pairs[rows], earlier[rows]
        together = self.together(self.entities[earlier], self.entities[later])
        strengths = together * self.probabilities[earlier] * self.probabilities[later]
        sure = np.flatnonzero(together >= SURELY_TOGETHER)
        best = sure[best_of_groups((pairs[sure] << 32) + self.roles[later[sure]], strengths[sure])]
        return pairs[best], self.roles[later[best]], strengths[best]

    def of_roles(self, triggers: Ints, roles: Ints) -> tuple[Ints, Ints]:
        """Each position in the two columns, with each filler of that trigger and role."""
        return matches((triggers << 32) + roles, (self.triggers << 32) + self.roles)

    @cached_property
    def _keys(self) -> Ints:
        table = self._inputs.links["entity_coref"]
        return (table.second << 32) + table.first
