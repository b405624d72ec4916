"""What tuning maximises, for the greedy decoder and for joint inference alike."""

from collections.abc import Sequence
from typing import Final

from ..metrics.counts import Counts
from .thresholds import Judged, measure
from .trials import LayerCounts, Trials

_READ_BY_USERS: Final = ("facts", "event_coref")
_OTHER_LAYERS: Final = 0.25
_MODEL_LABELLED: Final = 0.5


class Objective:
    """The facts' weighted F plus event AVG-F, and a quarter of each other layer's score.

    Each is a mean over the corpora that annotate it. A corpus counts by the square root of its
    size: a small one says less, and a large one must not drown the others. Labels that a model
    made count half, since they share the habits of those that the scorers learned from.
    """

    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        self._greedy = trials.totals(trials.greedy)
        made = {x.item.source for x in trials.trials if x.item.is_model_labelled}
        sizes = {
            (source, layer): total.gold**0.5 * (_MODEL_LABELLED if source in made else 1)
            for (source, layer), total in self._greedy.items()
        }
        self._shares: dict[tuple[str, Judged], float] = {
            (source, layer): size / sum(x for (_, own), x in sizes.items() if own == layer)
            for (source, layer), size in sizes.items()
            if size
        }

    def __call__(self, counts: Sequence[LayerCounts]) -> float:
        return sum(self._worth(*key, total) for key, total in self._trials.totals(counts).items())

    def gain(self, source: str, ahead: LayerCounts, behind: LayerCounts) -> float:
        """How much it rises if one document's counts change."""
        return sum(
            sign * self._worth(source, layer, self._greedy[source, layer] + counts[layer])
            for layer in ahead
            if ahead[layer] != behind[layer]
            for sign, counts in ((1, ahead), (-1, behind))
        )

    def _worth(self, source: str, layer: Judged, total: Counts) -> float:
        importance = 1 if layer in _READ_BY_USERS else _OTHER_LAYERS
        return importance * self._shares.get((source, layer), 0) * measure(layer, total)
