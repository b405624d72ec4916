"""A network's scorer that also knows what it was taught."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from ...arrays import Ints
from ...doc.layers import ChainLayer, Layer, MentionLayer
from ...doc.reading import Reading
from ...doc.scores import ArgumentScores, LinkScores, MentionScores
from ..network.scorer import NetworkScorer
from .arguments import with_taught_roles
from .course import Course, Courses, link_features
from .features import OTHER, Text
from .general import GeneralEncoder
from .triggers import widened, with_taught_triggers


class TaughtScorer(NetworkScorer):
    """For triggers, arguments or event links. The network's own weights are as they were."""

    def __init__(self) -> None:
        super().__init__()
        self.general: GeneralEncoder
        self.taught: Courses

    @property
    def courses(self) -> list[Course]:
        return self.taught.read()

    def get_labels(self, layer: Layer) -> Sequence[str]:
        if layer not in self.labels:
            return ()
        is_role = layer == "event_arguments"
        taught = (x for c in self.courses for x in (c.roles if is_role else c.subtypes))
        return list(dict.fromkeys([*self.labels[layer], *taught]))

    def get_state(self) -> dict[str, Any]:
        parts = {"general": self.general.get_state(), "taught": self.taught.get_state()}
        return super().get_state() | parts

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.general = GeneralEncoder.from_state(state["general"])
        self.taught = Courses.from_state(state["taught"])
        self.taught.read()

    def text(self, reading: Reading) -> Text:
        return Text(reading, self, self.general)

    def _detect(self, reading: Reading, layer: MentionLayer) -> MentionScores:
        courses, labels = [x for x in self.courses if x.subtypes], list(self.get_labels(layer))
        built_in = super()._detect(reading, layer)
        table = with_taught_triggers(self.text(reading), built_in, courses, labels)
        return self._with_modality(reading, table)

    def _label(self, reading: Reading, given: MentionScores, layer: Layer) -> MentionScores:
        table = widened(super()._label(reading, given, layer), list(self.get_labels(layer)))
        for course in self.courses:
            if course.triggers and len(given):
                rows = self.text(reading).word_rows(given.heads)
                chances = np.vstack([course.triggers(part) for part in rows])
                columns = [1 + table.labels.index(subtype) for subtype in course.subtypes]
                table.probabilities *= chances[:, :1]
                table.probabilities[:, columns] = chances[:, 1:]
        return table

    def _fill_roles(self, reading: Reading) -> ArgumentScores:
        """To the network, a taught event is one of no listed type."""
        triggers, taught = reading.triggers, self._taught_subtypes()
        labels = [OTHER if label in taught else label for label in triggers.labels]
        built_in = super()._fill_roles(_with_triggers(reading, replace(triggers, labels=labels)))
        roles = list(self.get_labels("event_arguments"))
        return with_taught_roles(self.text(reading), built_in, self.courses, roles)

    def _link(self, reading: Reading, layer: ChainLayer) -> LinkScores:
        """Each taught subtype is linked apart, so that it takes no antecedent from another."""
        triggers, taught = reading.triggers, self._taught_subtypes()
        kinds = np.array([x if x in taught else "" for x in triggers.best_labels()], dtype=str)
        parts = []
        for kind in sorted({"", *kinds.tolist()}):
            rows = np.flatnonzero(kinds == kind)
            links = link_among(self, reading, rows)
            chances = links.probabilities
            if kind and (weights := taught[kind].links) is not None:
                chances = expit(link_features(reading.tokens, triggers.take(rows), links) @ weights)
            parts.append((rows[links.first], rows[links.second], chances))
        first, second, chances = map(np.concatenate, zip(*parts, strict=True))
        order = np.lexsort((first, second))
        first, second = (rows[order].astype(np.int32) for rows in (first, second))
        return LinkScores(triggers.ids, first, second, chances[order].astype(np.float32))

    def _taught_subtypes(self) -> dict[str, Course]:
        return {subtype: course for course in self.courses for subtype in course.subtypes}


def link_among(network: NetworkScorer, reading: Reading, rows: Ints) -> LinkScores:
    """The network's links between some of the triggers, as if there were no others."""
    part, table = _with_triggers(reading, reading.triggers.take(rows)), reading.arguments
    own = np.isin(table.triggers, rows)
    part.arguments = replace(
        table,
        trigger_ids=part.triggers.ids,
        triggers=rows.searchsorted(table.triggers[own]),
        entities=table.entities[own],
        probabilities=table.probabilities[own],
    )
    return NetworkScorer._link(network, part, "event_coref")


def _with_triggers(reading: Reading, triggers: MentionScores) -> Reading:
    reading = copy(reading)
    reading.triggers = triggers
    return reading
