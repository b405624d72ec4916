"""Held-out documents on which to try formula weights, with the solver in the loop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final, TypeAlias

import numpy as np

from ..doc.gold import TrainingDoc
from ..doc.layers import Layer
from ..evaluation.key import Key
from ..joint.aligned import JointInputs
from ..joint.decisions import Decision, greedy_decision, to_annotation
from ..joint.evidence import DECIDED
from ..joint.inference import Model
from ..joint.plausible import Candidates
from ..joint.problem import Problem
from ..joint.rules import Rule, Weight
from ..metrics.counts import Counts
from ..mln.network import join
from ..mln.solver import solve
from .thresholds import can_judge, key_of

Weights: TypeAlias = dict[str, Weight]
LayerCounts: TypeAlias = dict[Layer, Counts]

_AT_ONCE: Final = 32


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

    def __init__(
        self,
        documents: Sequence[tuple[TrainingDoc, JointInputs]],
        model: Model,
        *,
        tuned: Sequence[str] | None = None,
    ) -> None:
        """Name the `tuned` formulas, and entity chains are left out unless those can move them."""
        self._work_limit = model.work_limit
        if tuned is not None and not any(_moves_entities(rule, tuned) for rule in model.rules):
            documents = [(item, _without_entity_links(inputs)) for item, inputs in documents]
        trials = (
            Trial(
                item.source,
                key_of(item, inputs.triggers.labels),
                Problem(Candidates(inputs, model.floors), model.rules, model.roles),
                layers,
                {},
            )
            for item, inputs in documents
            if (layers := judged_layers(item, inputs))
        )
        self.trials = list(trials)
        self.greedy = [x.count(greedy_decision(x.problem.inputs)) for x in self.trials]

    def counts(self, weights: Weights) -> list[LayerCounts]:
        return self.run([(trial, weights) for trial in self.trials])

    def run(self, tasks: Sequence[tuple[Trial, Weights]]) -> list[LayerCounts]:
        """Solve each document with weights of its own. Solving many as one network is faster."""
        counts = []
        for start in range(0, len(tasks), _AT_ONCE):
            batch = tasks[start : start + _AT_ONCE]
            whole, places = join([trial.problem.network(weights) for trial, weights in batch])
            values = solve(whole, self._work_limit).values
            counts += [
                trial.count(trial.problem.atoms.decision(values[atoms]))
                for (trial, _), atoms in zip(batch, places, strict=True)
            ]
        return counts

    def totals(self, counts: Sequence[LayerCounts]) -> dict[tuple[str, Layer], Counts]:
        """By corpus and layer."""
        sums: dict[tuple[str, Layer], Counts] = {}
        for trial, by_layer in zip(self.trials, counts, strict=True):
            for layer, found in by_layer.items():
                key = trial.source, layer
                sums[key] = sums[key] + found if key in sums else found
        return sums


def _moves_entities(rule: Rule, tuned: Sequence[str]) -> bool:
    decided = {literal.predicate for literal in rule.formula.literals} & DECIDED.keys()
    return "EntityCoref" in decided and (rule.name in tuned or len(decided) > 1)


def _without_entity_links(inputs: JointInputs) -> JointInputs:
    links = dict(inputs.links)
    links.pop("entity_coref", None)
    singletons = np.arange(len(inputs.entities))
    return replace(
        inputs, links=links, given_chains={"entity_coref": singletons, **inputs.given_chains}
    )


def judged_layers(item: TrainingDoc, inputs: JointInputs) -> list[Layer]:
    """The layers that the model decides and the corpus annotates in full, with the same labels."""
    layers: list[Layer] = list(inputs.links)
    if not inputs.triggers_given:
        layers.append("event_triggers")
    if not inputs.arguments_given:
        layers.append("event_arguments")
    return [x for x in layers if x in item.layers and can_judge(item, x, inputs.arguments.roles)]
