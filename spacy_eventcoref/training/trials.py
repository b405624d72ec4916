"""Held-out documents on which to try thresholds and formula weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, Final, TypeAlias

from ..doc.gold import TrainingDoc
from ..doc.layers import Layer
from ..doc.views import Entity, Event, read_entities, read_events
from ..evaluation.facts import FactKey
from ..joint.aligned import JointInputs
from ..joint.decisions import Decision, greedy_decision, to_annotation, write_decision
from ..joint.inference import Model
from ..joint.plausible import Candidates
from ..joint.problem import Problem
from ..joint.rules import Weight
from ..metrics.counts import Counts
from ..mln.network import join
from ..mln.solver import solve
from .thresholds import Judged, can_judge, has_subtypes, key_of

Weights: TypeAlias = dict[str, Weight]
Settings: TypeAlias = Mapping[Layer, Mapping[str, Any]]
"""The greedy decoder's, by layer."""
LayerCounts: TypeAlias = dict[Judged, Counts]

_AT_ONCE: Final = 32


@dataclass(eq=False)
class Trial:
    """Counting facts writes the decision on the item's Doc, to read it as users do."""

    item: TrainingDoc
    inputs: JointInputs
    model: Model
    layers: list[Judged]
    _counted: dict[tuple[Judged, bytes, float], Counts] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._key = key_of(self.item, self.inputs.triggers.labels)
        self._written: bytes | None = None
        self._entities: list[Entity] = []

    @cached_property
    def problem(self) -> Problem:
        return Problem(
            Candidates(self.inputs, self.model.floors), self.model.rules, self.model.roles
        )

    def grounds(self, name: str) -> bool:
        return any(len(x.terms) for x in self.problem.grounded if x.rule.name == name)

    def count(self, decision: Decision, inputs: JointInputs | None = None) -> LayerCounts:
        """Most steps leave most of a document as it was, so counts are remembered."""
        inputs = inputs or self.inputs
        counts, annotation = {}, None
        for layer in self.layers:
            # The threshold also decides the fillers that are no entity mention.
            key = layer, _fingerprint(decision, layer), inputs.arguments.threshold
            if key not in self._counted:
                if layer == "facts":
                    self._counted[key] = self._facts.count(self._as_shown(decision, inputs))
                else:
                    annotation = annotation or to_annotation(inputs, decision)
                    self._counted[key] = self._key.count(annotation, layer)
            counts[layer] = self._counted[key]
        return counts

    def count_greedy(self, settings: Settings) -> LayerCounts:
        inputs = with_settings(self.inputs, settings)
        return self.count(greedy_decision(inputs), inputs)

    def _as_shown(self, decision: Decision, inputs: JointInputs) -> list[Event]:
        """Entities take half of the time to write and read, and most steps leave them alone."""
        groups, fingerprint = inputs.reading.groups, _fingerprint(decision, "entity_coref")
        if fingerprint == self._written:
            links = dict(inputs.links)
            links.pop("entity_coref", None)
            write_decision(replace(inputs, links=links), decision)
        else:
            write_decision(inputs, decision)
            self._written, self._entities = fingerprint, read_entities(groups)
        return read_events(groups, self._entities)

    @cached_property
    def _facts(self) -> FactKey:
        return FactKey(self.item.doc, self.item.gold, partial=False)


class Trials:
    """The documents that annotate something which the model decides. Each is grounded once."""

    def __init__(self, documents: Sequence[tuple[TrainingDoc, JointInputs]], model: Model) -> None:
        self.model = model
        self.trials = [
            Trial(item, inputs, model, layers)
            for item, inputs in documents
            if (layers := judged_layers(item, inputs))
        ]

    @cached_property
    def greedy(self) -> list[LayerCounts]:
        return self.greedy_with({})

    def greedy_with(self, settings: Settings) -> list[LayerCounts]:
        return [trial.count_greedy(settings) for trial in self.trials]

    def counts(self, weights: Weights, some: Sequence[Trial] | None = None) -> list[LayerCounts]:
        """Of all the trials, or of some. Solving many as one network is faster."""
        trials, counts = self.trials if some is None else some, []
        for start in range(0, len(trials), _AT_ONCE):
            batch = trials[start : start + _AT_ONCE]
            whole, places = join([trial.problem.network(weights) for trial in batch])
            values = solve(whole, self.model.work_limit).values
            counts += [
                trial.count(trial.problem.atoms.decision(values[atoms]))
                for trial, atoms in zip(batch, places, strict=True)
            ]
        return counts

    def totals(self, counts: Sequence[LayerCounts]) -> dict[tuple[str, Judged], Counts]:
        """By corpus and layer."""
        sums: dict[tuple[str, Judged], Counts] = {}
        for trial, by_layer in zip(self.trials, counts, strict=True):
            for layer, found in by_layer.items():
                key = trial.item.source, layer
                sums[key] = sums[key] + found if key in sums else found
        return sums


def with_settings(inputs: JointInputs, settings: Settings) -> JointInputs:
    return replace(
        inputs,
        triggers=replace(inputs.triggers, **settings.get("event_triggers", {})),
        arguments=replace(inputs.arguments, **settings.get("event_arguments", {})),
        links={x: replace(table, **settings.get(x, {})) for x, table in inputs.links.items()},
    )


def judged_layers(item: TrainingDoc, inputs: JointInputs) -> list[Judged]:
    """The layers that the model decides and the corpus annotates in full, with the same labels."""
    decided: list[Layer] = list(inputs.links)
    if not inputs.triggers_given:
        decided.append("event_triggers")
    if not inputs.arguments_given:
        decided.append("event_arguments")
    layers: list[Judged] = [
        x for x in decided if x in item.layers and can_judge(item, x, inputs.arguments.roles)
    ]
    is_whole = {"event_triggers", "event_arguments"} <= {*layers} and item.annotated.all()
    if is_whole and has_subtypes(item, inputs.triggers.labels):
        layers.append("facts")
    return layers


def _fingerprint(decision: Decision, layer: Judged) -> bytes:
    """Equal for two decisions on one Doc if the layer would get the same score."""
    parts = [] if layer == "entity_coref" else [decision.subtypes]
    if layer in ("event_arguments", "facts"):
        parts.append(decision.roles)
    parts += [chains for own, chains in decision.chains.items() if layer in (own, "facts")]
    return blake2b(b"".join(part.tobytes() for part in parts), digest_size=16).digest()
