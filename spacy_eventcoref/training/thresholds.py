"""Choose the greedy decoder's settings on held-out documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from operator import add
from typing import Any, Final, Literal, TypeAlias

import numpy as np

from ..doc.gold import TrainingDoc
from ..doc.layers import MENTIONS_OF, Layer
from ..doc.reading import Reading
from ..doc.scores import MentionScores
from ..evaluation.key import Key, Rules
from ..metrics.counts import Counts
from ..pipeline.greedy import STRATEGIES
from ..pipeline.layer import LayerComponent

THRESHOLDS: Final = [round(float(threshold), 2) for threshold in np.arange(0.1, 0.91, 0.05)]
Judged: TypeAlias = Layer | Literal["facts"]
MEASURES: Final[dict[Judged, str]] = {
    "event_coref": "avg",
    "facts": "weighted_f",
    "event_triggers": "f",
    "event_arguments": "f",
    "entity_coref": "conll",
    "entity_mentions": "f",
}
OPTIONS: Final[dict[str, Sequence[Any]]] = {
    "strategy": STRATEGIES,
    "same_label": (True, False),
    "threshold": THRESHOLDS,
}


def measure(layer: Judged, counts: Counts) -> float:
    return float(counts.scores()[MEASURES[layer]])


def has_subtypes(item: TrainingDoc, trigger_labels: Sequence[str]) -> bool:
    return {trigger.label for trigger in item.gold.triggers} <= set(trigger_labels)


def key_of(item: TrainingDoc, trigger_labels: Sequence[str]) -> Key:
    """Scores by head, and by subtype too if the gold uses the model's subtypes."""
    typed = has_subtypes(item, trigger_labels)
    return Key(item.reference, item.doc, Rules(match="head", typed=typed))


def can_judge(item: TrainingDoc, layer: Layer, labels: Sequence[str]) -> bool:
    """Chains always can be; spans if all are marked and, for arguments, with the model's roles."""
    roles = {argument.role for argument in item.gold.arguments if layer == "event_arguments"}
    return layer in MENTIONS_OF or (not item.is_partial(layer) and roles <= set(labels))


def best_setting(options: Sequence[Any], quality: Callable[[Any], float]) -> Any:
    """The option of the highest quality; among equals, the middle one."""
    qualities = [quality(option) for option in options]
    best = [option for option, q in zip(options, qualities, strict=True) if q == max(qualities)]
    return best[len(best) // 2]


def tune_settings(component: LayerComponent, dev: Sequence[TrainingDoc]) -> dict[str, Any]:
    """The best values for the settings that are None."""
    layer, scored = component.layer, []
    for item in dev:
        if can_judge(item, layer, component.labels):
            reading = Reading(item.doc)
            (table,) = component.ask([reading])
            labels = table.labels if isinstance(table, MentionScores) else reading.triggers.labels
            scored.append((key_of(item, labels), table, reading))

    def quality(settings: dict[str, Any]) -> float:
        counts = (
            key.count(component.decider.choose(replace(table, **settings), reading), layer)
            for key, table, reading in scored
        )
        return measure(layer, reduce(add, counts))

    names = [name for name, value in component.settings.items() if value is None]
    grid = [dict(zip(names, row, strict=True)) for row in product(*map(OPTIONS.__getitem__, names))]
    return dict(best_setting(grid, quality)) if scored else {}
