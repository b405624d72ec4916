"""Choose formula weights by the scores that the solver's answers get."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Final

import numpy as np
from spacy.language import Language

from ..arrays import Floats
from ..doc.layers import Layer
from ..joint.joint_mln import JointMLN
from ..joint.library import LIBRARY
from ..metrics.counts import Counts
from ..pipeline.component import Reader
from .session import training_docs
from .thresholds import measure
from .trials import LayerCounts, Trials, Weights

logger = logging.getLogger("spacy")

_BATCH_SIZE: Final = 64
_RATE: Final = 0.12
_PULL_TO_START: Final = 0.1
_OTHER_LAYERS: Final = 0.25
_CHECKS: Final = 4


def tune_weights(
    joint: JointMLN,
    nlp: Language,
    dev: Reader,
    grid: Mapping[str, Sequence[float]],
    steps: Mapping[str, float],
    max_solves: int,
) -> None:
    items = training_docs(nlp, joint, dev(nlp), lambda item: bool(item.layers))
    names = [*grid, *steps]
    joint.weights.update({name: joint.configured.get(name, 0.0) for name in names})
    model = replace(joint.model(including=names), time_limit=None)
    trials = Trials([(item, joint.read(item.doc)) for item in items], model, tuned=names)
    if not trials.trials:
        logger.warning("No dev document annotates what %s decides: not tuned.", joint.name)
        return
    weights = dict(model.weights)
    if grid:
        weights = search_grid(trials, weights, grid)
    if steps:
        weights = learn_weights(trials, weights, steps, max_solves)
    tuned = {name: weights[name] for name in names}
    joint.weights.update(tuned)
    logger.info("Tuned %s on %d documents: %s", joint.name, len(trials.trials), tuned)


def search_grid(trials: Trials, weights: Weights, grid: Mapping[str, Sequence[float]]) -> Weights:
    """The combination with the best event coreference score, as in the paper."""

    def quality(option: Weights) -> float:
        totals = trials.totals(trials.counts(option)).items()
        return sum(measure(layer, total) for (_, layer), total in totals if layer == "event_coref")

    rows = product(*grid.values())
    return max((weights | dict(zip(grid, row, strict=True)) for row in rows), key=quality)


def learn_weights(
    trials: Trials, weights: Weights, steps: Mapping[str, float], max_solves: int, seed: int = 0
) -> Weights:
    """Climb the corpus's own metrics by an evolution strategy.

    Each document is solved with its own random shift of the weights, and with the opposite shift;
    the weights move towards the shifts that scored better. That climbs the score averaged over
    nearby weights, so a lucky spike on a few documents does not attract it.
    """
    rng = np.random.default_rng(seed)
    start = np.array([float(weights[name]) for name in steps])
    sizes = np.array(list(steps.values()))
    rules = [LIBRARY.get(name) for name in steps]
    lowest = np.array([0 if rule and not rule.signed else -np.inf for rule in rules])
    # A bias makes up for a threshold, which differs from fit to fit, so its start means little.
    pull = np.array([0 if rule and rule.signed else _PULL_TO_START for rule in rules])

    def at(position: Floats) -> Weights:
        values = np.maximum(start + sizes * position, lowest).round(4).tolist()
        return weights | dict(zip(steps, values, strict=True))

    judge = _Judge(trials)
    count = len(trials.trials)
    rounds = max(max_solves - _CHECKS * count, 0) // (2 * _BATCH_SIZE)
    position, path, spread = np.zeros(len(steps)), [np.zeros(len(steps))], 0.0
    for number in range(rounds):
        if number and not number % (1 + rounds // _CHECKS):
            judge.protect_harmed_layers(at(position))
        batch = [trials.trials[row] for row in rng.choice(count, _BATCH_SIZE, count < _BATCH_SIZE)]
        shifts = rng.standard_normal((_BATCH_SIZE, len(steps)))
        ahead, behind = (
            trials.run(
                [(x, at(position + sign * shift)) for x, shift in zip(batch, shifts, strict=True)]
            )
            for sign in (1, -1)
        )
        gains = np.array(
            [judge.gain(x.source, *pair) for x, *pair in zip(batch, ahead, behind, strict=True)]
        )
        spread += (gains @ gains - spread) / min(number + 1, 10)
        if spread:
            position = position + _RATE * (gains @ shifts / spread**0.5 - pull * position)
            position = np.maximum(position, (lowest - start) / sizes)
        path.append(position)
    return at(np.mean(path[len(path) // 2 :], axis=0))


class _Judge:
    """Values event coreference most, and any layer more once it falls below greedy decoding."""

    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        self._greedy = trials.totals(trials.greedy)
        self._importance = {
            key: 1.0 if key[1] == "event_coref" else _OTHER_LAYERS for key in self._greedy
        }
        # A small corpus says less, so its score counts for less.
        sources = [trial.source for trial in trials.trials]
        self._sizes = {source: sources.count(source) for source in set(sources)}

    def gain(self, source: str, ahead: LayerCounts, behind: LayerCounts) -> float:
        """How much the corpus's scores rise if one document's counts change."""
        changed = [layer for layer in ahead if ahead[layer] != behind[layer]]
        return self._sizes[source] * sum(
            self._importance[source, layer]
            * (self._with(source, layer, ahead[layer]) - self._with(source, layer, behind[layer]))
            for layer in changed
        )

    def protect_harmed_layers(self, weights: Weights) -> None:
        for key, total in self._trials.totals(self._trials.counts(weights)).items():
            if key[1] != "event_coref" and measure(key[1], total) < measure(
                key[1], self._greedy[key]
            ):
                self._importance[key] *= 2

    def _with(self, source: str, layer: Layer, counts: Counts) -> float:
        return measure(layer, self._greedy[source, layer] + counts)
