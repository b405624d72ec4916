"""Weights for the candidate pairs of a layer.

Summed pair scores grow with the square of a chain's length and would overrule everything else.
Here the pairs of any one mention weigh about 1 in all.
"""

from functools import cached_property
from typing import Final

import numpy as np

from ..arrays import Floats, pair_dot
from ..doc.layers import ChainLayer
from ..mln.indexing import totals
from .aligned import JointInputs
from .plausible import Pairs

_EVENT_SHARPNESS: Final = 4
_ENTITY_SHARPNESS: Final = 16
_TYPICAL_PRESENCE: Final = 0.6


class LinkEvidence:
    """Sums run over all scored pairs, so that pruning and pins change no weight."""

    def __init__(self, inputs: JointInputs, layer: ChainLayer, pairs: Pairs) -> None:
        self.pairs = pairs
        self._table, self._mentions = inputs.links[layer], inputs.mentions(layer)
        self._is_event = layer == "event_coref"
        self._chances = np.ones(len(self._mentions))
        if self._is_event:
            self._chances -= self._mentions.probabilities[:, 0]
        self.leads = pairs.probabilities - self._table.threshold

    @cached_property
    def presence(self) -> Floats:
        """How much likelier than usual it is that both are mentions."""
        both: Floats = self._chances[self.pairs.first] * self._chances[self.pairs.second]
        return both - _TYPICAL_PRESENCE

    @cached_property
    def shares(self) -> Floats:
        """One over the geometric mean of the two mentions' expected numbers of partners."""
        table, size = self._table, len(self._mentions)
        linked = table.probabilities * self._agreement
        partners = totals(table.first, linked * self._chances[table.second], size)
        partners += totals(table.second, linked * self._chances[table.first], size)
        partners = partners.clip(min=1)
        return np.asarray((partners[self.pairs.first] * partners[self.pairs.second]) ** -0.5)

    @cached_property
    def antecedents(self) -> Floats:
        """Each mention's vote for its best antecedent, shared where rivals come close."""
        table = self._table
        sharpness = _EVENT_SHARPNESS if self._is_event else _ENTITY_SHARPNESS
        votes = table.probabilities.astype(np.float64) ** sharpness
        votes *= self._agreement * self._chances[table.first]
        votes /= totals(table.second, votes, len(self._mentions))[table.second] + 1e-12
        return np.append(votes, 0)[self.pairs.rows]

    @cached_property
    def _agreement(self) -> Floats:
        """The probability of one subtype, where the pair scores suppose it."""
        table = self._table
        if not (self._is_event and table.same_label):
            return np.ones(len(table.first))
        return pair_dot(self._mentions.label_shares(), table.first, table.second)
