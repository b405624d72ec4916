"""Choose formula weights by the scores that the solver's answers get on held-out documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Final, TypeAlias

from ..annotations.layers import Layer
from ..evaluation.key import Key
from ..metrics.counts import Counts
from ..mln.solver import solve
from ..training.documents import TrainingDoc
from .candidates import Candidates
from .decisions import Decision, greedy_decision, to_annotation
from .inference import Model
from .inputs import Inputs
from .problem import Problem
from .rules import Weight

Weights: TypeAlias = dict[str, Weight]

MEASURES: Final[dict[Layer, str]] = {
    "event_coref": "avg",
    "event_triggers": "f",
    "event_arguments": "f",
    "entity_coref": "conll",
}
_SHARE_OF_OTHER_LAYERS: Final = 0.2
_COST_OF_HARM: Final = 2.0


@dataclass(slots=True)
class Trial:
    source: str
    key: Key
    problem: Problem
    layers: list[Layer]
    counted: dict[tuple[Layer, bytes], Counts]

    def count(self, decision: Decision) -> dict[Layer, Counts]:
        """Most steps leave most of a document as it was, so counts are remembered."""
        counts, annotation = {}, None
        for layer in self.layers:
            key = layer, decision.fingerprint(layer)
            if key not in self.counted:
                annotation = annotation or to_annotation(self.problem.inputs, decision)
                self.counted[key] = self.key.count(annotation, layer)
            counts[layer] = self.counted[key]
        return counts


class Trials:
    """Held-out documents, grounded once."""

    def __init__(self, documents: Sequence[tuple[TrainingDoc, Inputs]], model: Model) -> None:
        self._work_limit = model.work_limit
        self.trials = [
            Trial(
                item.source,
                item.key(inputs.triggers.labels),
                Problem(Candidates(inputs, model.floors), model.rules, model.roles),
                _judged_layers(item, inputs),
                {},
            )
            for item, inputs in documents
        ]
        self.baseline = self.scores(
            [x.count(greedy_decision(x.problem.inputs)) for x in self.trials]
        )

    def counts(self, weights: Mapping[str, Weight]) -> list[dict[Layer, Counts]]:
        solutions = (solve(x.problem.network(weights), self._work_limit) for x in self.trials)
        return [
            trial.count(trial.problem.atoms.decision(solution.values))
            for trial, solution in zip(self.trials, solutions, strict=True)
        ]

    def scores(self, counts: Sequence[Mapping[Layer, Counts]]) -> dict[tuple[str, Layer], float]:
        """By corpus and layer."""
        sums: dict[tuple[str, Layer], Counts] = {}
        for trial, by_layer in zip(self.trials, counts, strict=True):
            for layer, found in by_layer.items():
                key = trial.source, layer
                sums[key] = sums[key] + found if key in sums else found
        return {key: total.scores()[MEASURES[key[1]]] for key, total in sums.items()}

    def quality(self, weights: Mapping[str, Weight]) -> float:
        """The gain over greedy decoding: mostly in event coreference, and at no layer's expense."""
        quality = 0.0
        for key, score in self.scores(self.counts(weights)).items():
            gain = score - self.baseline[key]
            if key[1] == "event_coref":
                quality += gain
            else:
                quality += _SHARE_OF_OTHER_LAYERS * gain + _COST_OF_HARM * min(gain, 0)
        return quality


def _judged_layers(item: TrainingDoc, inputs: Inputs) -> list[Layer]:
    """The layers that the model decides and the corpus annotates in full, with the same labels."""
    layers: list[Layer] = list(inputs.links)
    if not inputs.triggers_given and not item.is_partial("event_triggers"):
        layers.append("event_triggers")
    roles = {argument.role for argument in item.gold.arguments}
    comparable = roles <= set(inputs.arguments.roles) and not item.is_partial("event_arguments")
    if comparable and not inputs.arguments_given:
        layers.append("event_arguments")
    return [layer for layer in layers if layer in item.layers]


def search_grid(trials: Trials, weights: Weights, grid: Mapping[str, Sequence[float]]) -> Weights:
    """The combination with the best event coreference score, as in the paper."""

    def quality(option: Weights) -> float:
        scores = trials.scores(trials.counts(option))
        return sum(score for (_, layer), score in scores.items() if layer == "event_coref")

    rows = product(*grid.values())
    return max((weights | dict(zip(grid, row, strict=True)) for row in rows), key=quality)


def search_steps(
    trials: Trials, weights: Weights, steps: Mapping[str, float], max_solves: int
) -> Weights:
    """Move one weight at a time for as long as that pays."""
    left = max_solves // len(trials.trials)
    best = trials.quality(weights)
    for scale in (1.0, 1.0, 0.5):
        for name, step in steps.items():
            for direction in (1, -1):
                moved = False
                while left > 0:
                    left -= 1
                    option = weights | {
                        name: round(float(weights[name]) + direction * scale * step, 6)
                    }
                    if (quality := trials.quality(option)) <= best:
                        break
                    weights, best, moved = option, quality, True
                if moved:
                    break
    return weights
