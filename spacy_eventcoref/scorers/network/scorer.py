"""Turns the heads' answers into score tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import numpy as np
from scipy.special import softmax

from ...arrays import Floats, Ints, group_starts
from ...doc.heads import span_head
from ...doc.layers import MENTIONS_OF, ChainLayer, Layer, MentionLayer
from ...doc.reading import Reading
from ...doc.scores import ArgumentScores, LinkScores, MentionScores
from ...doc.tokens import is_among
from ..classic.modality import with_modality
from ..classic.pair_scorer import in_parts
from ..protocols import Scorer
from . import questions
from .chinese import balanced
from .encoder import FineTunedEncoder, read_network
from .fillers import argument_table
from .head import Head, Question
from .marginals import coreference_probabilities
from .speakers import Speakers
from .words import NetworkReading

HEADS: Final[dict[Layer, tuple[str, ...]]] = {
    "entity_mentions": ("entity_mentions", "entity_mentions_bounds"),
    "entity_coref": ("entity_coref",),
    "event_triggers": ("event_triggers", "event_triggers_bounds", "modality"),
    "event_arguments": ("event_arguments",),
    "event_coref": ("event_coref",),
}
_FLOORS: Final[dict[Layer, float]] = {
    "entity_mentions": 0.2,
    "event_triggers": 0.1,
    "event_arguments": 0.05,
}
"""Less likely candidates are not stored."""


class NetworkScorer(Scorer):
    """Scores the layers whose heads it has. They are trained together, by `training.network`."""

    requires = ("DEP",)
    is_frozen = True

    def __init__(self) -> None:
        self.heads: dict[str, Head] = {}
        self.labels: dict[str, list[str]] = {}
        self.subtype_roles: dict[str, list[str]] = {}
        self.encoder: FineTunedEncoder

    @classmethod
    def read(cls, path: Path) -> "NetworkScorer":
        """The file that training wrote, with all the heads."""
        scorer = cls()
        scorer.set_state(read_network(path))
        return scorer

    def take_layer(self, path: Path, layer: Layer) -> None:
        whole = self.read(path)
        self.encoder, self.labels = whole.encoder, whole.labels
        self.heads = {name: whole.heads[name] for name in HEADS[layer]}
        self.subtype_roles = whole.subtype_roles

    def is_fitted(self, layer: Layer) -> bool:
        return layer in self.heads

    def get_labels(self, layer: Layer) -> Sequence[str]:
        return self.labels.get(layer, ())

    def get_state(self) -> dict[str, Any]:
        return {
            "encoder": self.encoder.get_state(),
            "heads": {name: head.state for name, head in self.heads.items()},
            "labels": self.labels,
            "subtype_roles": self.subtype_roles,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self.encoder = FineTunedEncoder.from_state(state["encoder"])
        self.heads = {name: Head(head) for name, head in state["heads"].items()}
        self.labels = {layer: list(labels) for layer, labels in state["labels"].items()}
        self.subtype_roles = {key: list(roles) for key, roles in state["subtype_roles"].items()}

    def answer(self, head: str, reading: Reading, question: Question) -> Floats:
        return self.heads[head](self.encoder(reading.doc), question)

    def score_mentions(
        self, readings: Sequence[Reading], layer: MentionLayer
    ) -> Iterator[MentionScores]:
        for reading in map(NetworkReading, readings):
            yield reading.restore_mentions(self._detect(reading, layer), layer)

    def label_mentions(self, reading: Reading, given: MentionScores, layer: Layer) -> MentionScores:
        plain = NetworkReading(reading)
        scores = self._label(plain, plain.plain.placed(given), layer)
        return replace(scores, starts=given.starts, ends=given.ends, heads=given.heads)

    def score_links(self, readings: Sequence[Reading], layer: ChainLayer) -> Iterator[LinkScores]:
        return (self._link(NetworkReading(reading), layer) for reading in readings)

    def score_arguments(self, readings: Sequence[Reading]) -> Iterator[ArgumentScores]:
        for reading in map(NetworkReading, readings):
            yield reading.restore_arguments(self._fill_roles(reading))

    def _label(self, reading: Reading, given: MentionScores, layer: Layer) -> MentionScores:
        labels = self.labels[layer]
        question = questions.ask_labels(reading, given.heads, len(labels))
        question.offered[:, 0] = False
        scores = replace(given, labels=labels, probabilities=self.answer(layer, reading, question))
        return self._with_modality(reading, scores) if layer == "event_triggers" else scores

    def _detect(self, reading: Reading, layer: MentionLayer) -> MentionScores:
        table, labels = reading.tokens, self.labels[layer]
        anchors = questions.candidate_words(reading).heads
        classes = self.answer(layer, reading, questions.ask_labels(reading, anchors, len(labels)))
        likely = 1 - classes[:, 0] > _FLOORS[layer]
        anchors, classes = anchors[likely], classes[likely]
        starts, ends = self._extend(reading, layer, anchors)
        heads = anchors.copy()
        for row in np.flatnonzero(is_among(table.dep, "cc")[anchors]).tolist():
            heads[row] = span_head(reading.doc, starts[row], ends[row])
        # Two anchors may grow into one phrase, which is a mention if either says so.
        order = np.lexsort((classes[:, 0], -ends, starts))
        firsts = group_starts(starts[order] * (table.size + 1) + ends[order])
        pooled = np.add.reduceat(classes[order], firsts) if len(order) else classes
        pooled[:, 1:] /= pooled[:, 1:].sum(axis=1, keepdims=True).clip(min=1)
        pooled[:, 0] = (1 - pooled[:, 1:].sum(axis=1)).clip(min=1e-6)
        kept = order[firsts]
        scores = MentionScores.of_spans(
            layer, starts[kept], ends[kept], heads[kept], labels, pooled
        )
        return self._with_modality(reading, scores) if layer == "event_triggers" else scores

    def _extend(self, reading: Reading, layer: MentionLayer, anchors: Ints) -> tuple[Ints, Ints]:
        question, words = questions.ask_bounds(reading, layer, anchors)
        best = self.answer(f"{layer}_bounds", reading, question).argmax(axis=1)
        chosen = words[np.arange(len(words)), best]
        starts, ends = np.minimum(chosen[0::2], anchors), np.maximum(chosen[1::2], anchors) + 1
        for row in np.flatnonzero(ends - starts > 1).tolist() if reading.doc.lang_ == "zh" else ():
            starts[row], ends[row] = balanced(reading.doc, starts[row], anchors[row], ends[row])
        return starts, ends

    def _with_modality(self, reading: Reading, scores: MentionScores) -> MentionScores:
        question = questions.ask_modality(reading, scores.heads)
        return with_modality(scores, self.answer("modality", reading, question))

    def _link(self, reading: Reading, layer: ChainLayer) -> LinkScores:
        mentions = reading.mentions(MENTIONS_OF[layer])
        first, second = questions.antecedents(reading, mentions)
        speakers = Speakers(reading) if layer == "entity_coref" else None
        if speakers:
            first, second = speakers.with_pairs(first, second)
        # A doubtful candidate is the less likely as an antecedent. The last entry is for "none".
        presence = np.log(np.append(1 - mentions.probabilities[:, 0], 1).clip(min=1e-6))
        chosen = np.zeros(len(first), dtype=np.float32)
        for part in in_parts(second):
            question, options = questions.ask_links(reading, layer, first[part], second[part])
            scores = self.heads[layer].scores(self.encoder(reading.doc), question)
            chosen[part] = softmax(scores + presence[options], axis=1)[options >= 0]
        chosen = speakers.choose(first, second, chosen) if speakers else chosen
        together = coreference_probabilities(first, second, chosen)
        together = speakers.settle(first, second, together) if speakers else together
        return LinkScores(mentions.ids, first.astype(np.int32), second.astype(np.int32), together)

    def _fill_roles(self, reading: Reading) -> ArgumentScores:
        roles = self.labels["event_arguments"], self.subtype_roles
        question, triggers, words = questions.ask_roles(reading, reading.triggers, *roles)
        answers = self.answer("event_arguments", reading, question)
        likely = 1 - answers[:, 0] > _FLOORS["event_arguments"]
        return argument_table(reading, triggers[likely], words[likely], answers[likely], *roles)
