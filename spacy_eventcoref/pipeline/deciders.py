"""What differs between mentions, links and arguments: how to ask, and what to write."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from ..doc.layers import MENTIONS_OF, Annotation, ChainLayer, Layer, MentionLayer
from ..doc.reading import Reading
from ..doc.scores import ArgumentScores, LinkScores, MentionScores
from ..doc.standing import find_standings
from ..scorers.protocols import ArgumentScorer, LinkScorer, MentionScorer
from .greedy import choose_arguments, choose_links, choose_mentions

_ROUNDING = 1e-3


class Decider(Protocol):
    method: str
    """The one that a scorer needs."""
    defaults: dict[str, Any]
    """The greedy decoder's settings, which are fields of the table."""

    @property
    def layer(self) -> Layer: ...

    def ask(self, scorer: Any, readings: Sequence[Reading]) -> Iterable[Any]: ...

    def fits(self, table: Any, reading: Reading) -> bool: ...

    def choose(self, table: Any, reading: Reading) -> Annotation:
        """The greedy decision, with the layers that scoring it needs."""

    def write(self, table: Any, reading: Reading) -> None: ...


class MentionDecider:
    method = "score_mentions"

    def __init__(self, layer: MentionLayer) -> None:
        self.layer, self.defaults = layer, {"threshold": 0.5}

    def ask(self, scorer: MentionScorer, readings: Sequence[Reading]) -> Iterable[MentionScores]:
        return scorer.score_mentions(readings, self.layer)

    def fits(self, table: object, reading: Reading) -> bool:
        return (
            isinstance(table, MentionScores)
            and _are_probabilities(table.probabilities, len(table), 1 + len(table.labels))
            and _ascend(-1, table.starts, table.ends, len(reading.doc) + 1)
            and _ascend(-1, table.heads, table.ends, len(reading.doc) + 1)
        )

    def choose(self, table: MentionScores, reading: Reading) -> Annotation:
        if self.layer == "entity_mentions":
            return Annotation(entities=choose_mentions(table, nested=True))
        return Annotation(triggers=choose_mentions(table, nested=False))

    def write(self, table: MentionScores, reading: Reading) -> None:
        reading.write_chosen(self.layer, self.choose(table, reading).mentions(self.layer))


class LinkDecider:
    method = "score_links"

    def __init__(self, layer: ChainLayer) -> None:
        self.layer, self._linked = layer, MENTIONS_OF[layer]
        self.defaults = {"strategy": "best", "same_label": layer == "event_coref", "threshold": 0.5}

    def ask(self, scorer: LinkScorer, readings: Sequence[Reading]) -> Iterable[LinkScores]:
        return scorer.score_links(readings, self.layer)

    def fits(self, table: object, reading: Reading) -> bool:
        return (
            isinstance(table, LinkScores)
            and table.ids == reading.mentions(self._linked).ids
            and _ascend(-1, table.first, table.second, len(table.ids))
            and _are_probabilities(table.probabilities, len(table.first))
        )

    def choose(self, table: LinkScores, reading: Reading) -> Annotation:
        mentions = reading.groups.mentions(self._linked)
        chains, _ = choose_links(table, mentions)
        if self.layer == "entity_coref":
            return Annotation(entities=mentions, entity_chains=chains)
        return Annotation(triggers=mentions, event_chains=chains)

    def write(self, table: LinkScores, reading: Reading) -> None:
        mentions = reading.groups.mentions(self._linked)
        chains, scores = choose_links(table, mentions)
        standings = find_standings(reading, self.layer, table, chains)
        reading.groups.write_chains(self.layer, chains, scores, standings)


class ArgumentDecider:
    method = "score_arguments"
    layer: Layer = "event_arguments"

    def __init__(self) -> None:
        self.defaults = {"threshold": 0.5}

    def ask(self, scorer: ArgumentScorer, readings: Sequence[Reading]) -> Iterable[ArgumentScores]:
        return scorer.score_arguments(readings)

    def fits(self, table: object, reading: Reading) -> bool:
        return (
            isinstance(table, ArgumentScores)
            and (table.trigger_ids, table.entity_ids)
            == (reading.triggers.ids, reading.entities.ids)
            and _ascend(-1, table.triggers, len(table.trigger_ids))
            and _ascend(-1, table.entities, len(table.entity_ids))
            and len(table.triggers) == len(table.entities)
            and _are_probabilities(table.probabilities, len(table.triggers), 1 + len(table.roles))
            and (table.other_fillers is None or _other_fillers_fit(table, len(reading.doc)))
        )

    def choose(self, table: ArgumentScores, reading: Reading) -> Annotation:
        triggers = reading.groups.mentions("event_triggers")
        entities = reading.groups.mentions("entity_mentions")
        return Annotation(entities, [], triggers, choose_arguments(table, triggers, entities))

    def write(self, table: ArgumentScores, reading: Reading) -> None:
        reading.groups.write_arguments(self.choose(table, reading).arguments)


def _other_fillers_fit(table: ArgumentScores, size: int) -> bool:
    fillers = table.other_fillers
    return (
        isinstance(fillers, np.ndarray)
        and fillers.shape[1:] == (3,)
        and _ascend(-1, fillers[:, 0], len(table.trigger_ids))
        and _ascend(-1, fillers[:, 1], fillers[:, 2], size + 1)
        and _are_probabilities(table.other_probabilities, len(fillers), 1 + len(table.roles))
    )


def _are_probabilities(values: object, *shape: int) -> bool:
    if not isinstance(values, np.ndarray) or values.shape != shape:
        return False
    return bool((np.abs(values - 0.5) <= 0.5 + _ROUNDING).all())


def _ascend(*columns: Any) -> bool:
    """Whether integer arrays of one length, between two bounds, rise strictly in every row."""
    arrays = columns[1:-1]
    return (
        all(isinstance(x, np.ndarray) and x.dtype.kind == "i" for x in arrays)
        and all(x.shape == (len(arrays[0]),) for x in arrays)
        and all((low < high).all() for low, high in pairwise(columns))
    )
