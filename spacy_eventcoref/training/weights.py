"""Choose the greedy decoder's settings and the formula weights by the scores that they get."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any, Final
from uuid import uuid4

import numpy as np
from spacy.language import Language

from ..doc.layers import Layer
from ..joint.joint_mln import JointMLN
from ..pipeline.component import Reader
from ..pipeline.layer import LayerComponent
from .objective import Objective
from .session import training_docs
from .thresholds import OPTIONS, measure
from .trials import Trials, Weights

logger = logging.getLogger("spacy")

_PATIENCE: Final = 3
_NOISE: Final = 1e-12


def tune_weights(
    joint: JointMLN,
    nlp: Language,
    dev: Reader,
    grid: Mapping[str, Sequence[float]],
    steps: Mapping[str, float],
    max_solves: int,
    seed: int,
) -> None:
    names = [*grid, *steps]
    joint.weights.update({name: joint.configured.get(name, 0.0) for name in names})
    model = replace(joint.model(including=names), time_limit=None)

    def read_trials() -> Trials:
        items = training_docs(nlp, joint, dev(nlp), lambda item: bool(item.layers))
        return Trials([(item, joint.read(item.doc)) for item in items], model)

    trials = read_trials()
    if not trials.trials:
        logger.warning("No dev document annotates what %s decides: not tuned.", joint.name)
        return
    weights = dict(model.weights)
    if grid:
        weights = search_grid(trials, weights, grid)
    if steps:
        if retune_components(nlp, trials):
            trials = read_trials()
        weights = learn_weights(trials, weights, steps, max_solves, seed)
    tuned = {name: weights[name] for name in names}
    joint.weights.update(tuned)
    logger.info("Tuned %s on %d documents: %s", joint.name, len(trials.trials), tuned)


def retune_components(nlp: Language, trials: Trials) -> bool:
    """Each chose its settings for its own layer. Choose them together, and say if any changed."""
    components: dict[Layer, LayerComponent] = {
        pipe.layer: pipe
        for _, pipe in nlp.pipeline
        if isinstance(pipe, LayerComponent) and pipe.layer != "entity_mentions"
    }
    start = {
        layer: {name: x for name, x in pipe.tuned.items() if pipe.settings.get(name) is None}
        for layer, pipe in components.items()
    }
    best = search_settings(trials, start)
    for layer, pipe in components.items():
        if best[layer] != start[layer]:
            pipe.fit_stamp, pipe.tuned = uuid4().hex, pipe.tuned | best[layer]
            logger.info("Tuned %s again: %s", pipe.name, pipe.tuned)
    return best != start


def search_settings(
    trials: Trials, start: Mapping[Layer, Mapping[str, Any]]
) -> dict[Layer, dict[str, Any]]:
    """Move one setting at a time, by up to two places, until no such move is better."""
    objective = Objective(trials)
    names = [(layer, name) for layer in start for name in start[layer]]

    def settings(places: Sequence[int]) -> dict[Layer, dict[str, Any]]:
        found: dict[Layer, dict[str, Any]] = {layer: {} for layer in start}
        for (layer, name), place in zip(names, places, strict=True):
            found[layer][name] = OPTIONS[name][place]
        return found

    @cache
    def quality(places: tuple[int, ...]) -> float:
        return objective(trials.greedy_with(settings(places)))

    best, settled = tuple(OPTIONS[name].index(start[layer][name]) for layer, name in names), None
    while best != settled:
        settled = best
        for own, (_, name) in enumerate(names):
            near = [best[own] + step for step in (0, 1, -1, 2, -2)]
            moves = [
                (*best[:own], x, *best[own + 1 :]) for x in near if 0 <= x < len(OPTIONS[name])
            ]
            best = max(moves, key=quality)
    return settings(best)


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
    """Move one weight at a time, in random order and by about its step, while that pays."""
    rng, search = np.random.default_rng(seed), _Search(trials, weights)
    idle_rounds = 0
    while idle_rounds < _PATIENCE:
        before = search.weights
        for name in rng.permutation(list(steps)).tolist():
            # After a round with no move, longer strides may get off the plateau.
            size = steps[name] * 2 ** (idle_rounds + rng.uniform(-1, 1))
            stride = size * int(rng.choice([-1, 1]))
            for change in (stride, -stride):
                moves = 0
                while search.solves < max_solves and search.try_move(name, change):
                    moves += 1
                if moves:
                    break
        idle_rounds = idle_rounds + 1 if search.weights == before else 0
    return search.weights


class _Search:
    def __init__(self, trials: Trials, weights: Weights) -> None:
        self._trials, self._objective = trials, Objective(trials)
        self._signed = {x.name for x in trials.model.rules if x.signed or x.is_users}
        self.weights, self.solves = weights, len(trials.trials)
        self._counts = dict(zip(trials.trials, trials.counts(weights), strict=True))

    def try_move(self, name: str, change: float) -> bool:
        """Keep it if the documents' gains exceed their standard error: one alone never does."""
        value = round(float(self.weights[name]) + change, 4)
        weights = self.weights | {name: value if name in self._signed else max(value, 0.0)}
        if weights == self.weights:
            return False
        touched = [trial for trial in self._counts if trial.grounds(name)]
        counts = dict(zip(touched, self._trials.counts(weights, touched), strict=True))
        gains = [self._objective.gain(x.item.source, counts[x], self._counts[x]) for x in touched]
        self.solves += len(touched)
        if sum(gains) <= math.hypot(*gains) + _NOISE:
            return False
        self.weights = weights
        self._counts |= counts
        return True
