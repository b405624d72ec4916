"""Find and label mentions: the classic scorer of `entity_mentions` and `event_triggers`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Floats, Ints, group_starts
from ...doc.gold import TrainingDoc
from ...doc.layers import Layer
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from .features.columns import behind_best
from .features.words import ModalityFeatures, boundary_candidates, boundary_features
from .learners.rows import Learner, Rows, Sample, one_hot
from .modality import ATTRIBUTES, allowed_modalities, with_modality
from .parts import SpanCandidates, SpanFeatures, Spans
from .task import Task


class SpanDetector(Task):
    """Classifies candidate spans.

    With a `boundary_learner`, candidates are head words, and that learner then ranks the places
    where each one's phrase may begin and end. With a `modality_learner`, mentions get realis and
    negation, if the corpus has them. Candidates less likely than `floor` are not stored.
    """

    def __init__(
        self,
        *,
        candidates: SpanCandidates,
        features: SpanFeatures,
        learner: Learner,
        boundary_learner: Learner | None = None,
        modality_learner: Learner | None = None,
        reach: int = 2,
        floor: float = 0.1,
    ) -> None:
        optional = {"boundaries": boundary_learner, "modality": modality_learner}
        super().__init__(
            {"candidates": candidates, "features": features},
            {"labels": learner, **{name: x for name, x in optional.items() if x is not None}},
        )
        self.candidates, self.features = candidates, features
        self.reach, self.floor = reach, floor
        self.classes: list[list[str]] = []
        """The label sets seen on one span. Class 0, no mention, is not listed."""
        self.modalities: list[str] = []
        """Which of "realis" and "negated" the corpus annotates."""
        self._all_partial = False

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        super().prepare(train, layer)
        seen = Counter(
            labels
            for item in train
            for labels in self._gold_labels(item).values()
            if "" not in labels
        )
        # A set keeps its commonest order, so that the main subtype of a word comes first.
        orders = {frozenset(labels): list(labels) for labels, _ in reversed(seen.most_common())}
        singles = {label for labels in seen for label in labels} or {""}
        self.labels = sorted(singles)
        self.classes = [[label] for label in self.labels]
        self.classes += sorted(labels for labels in orders.values() if len(labels) > 1)
        mentions = [m for item in train for m in item.gold.mentions(self.mention_layer)]
        self.modalities = [
            name
            for name in ATTRIBUTES
            if any(getattr(mention, name) is not None for mention in mentions)
        ]
        # With no exhaustive corpus, unmarked words are the only negatives that there are.
        self._all_partial = all(item.is_partial(layer) for item in train)

    def samples(self, item: TrainingDoc) -> Iterator[tuple[str, Sample]]:
        reading, gold = Reading(item.doc), self._gold_spans(item)
        yield "labels", self._label_sample(item, reading)
        if len(gold) and "boundaries" in self.learners:
            groups, words, rows = self._boundary_rows(reading, gold.heads)
            wanted = np.column_stack([gold.starts, gold.ends - 1]).ravel()
            is_right = words == wanted[groups]
            reachable = np.isin(groups, groups[is_right])
            yield "boundaries", Sample(rows, one_hot(is_right, 2)).take(reachable)
        if len(gold) and "modality" in self.learners:
            correct = allowed_modalities(item.gold.mentions(self.mention_layer))
            sample = Sample(ModalityFeatures()(reading, gold), correct)
            yield "modality", sample.take(np.flatnonzero(~correct.all(axis=1)))

    def refit(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        # Later components go by heads, so boundaries need no cross-validation.
        if samples := [
            x for item in train if len(x := self._label_sample(item, Reading(item.doc)))
        ]:
            self.learners["labels"].fit(samples, [])

    def score_mentions(self, readings: Sequence[Reading], layer: Layer) -> Iterator[MentionScores]:
        return map(self._detect, readings)

    def _detect(self, reading: Reading) -> MentionScores:
        spans = self.candidates(reading)
        classes = self.learners["labels"].predict(self.features(reading, spans))
        likely = np.flatnonzero(1 - classes[:, 0] > self.floor)
        spans, classes = self._extend(reading, spans.take(likely)), classes[likely]
        order = np.lexsort((classes[:, 0], -spans.ends, spans.starts))
        # Two heads may grow into one phrase; the likelier one stands for it.
        order = order[
            group_starts(spans.starts[order] * (len(reading.doc) + 1) + spans.ends[order])
        ]
        rows, probabilities = self._split_label_sets(classes[order])
        spans = spans.take(order[rows])
        scores = MentionScores.of_spans(
            self.mention_layer, spans.starts, spans.ends, spans.heads, self.labels, probabilities
        )
        return self._with_modality(reading, scores)

    def label_mentions(self, reading: Reading, given: MentionScores, layer: Layer) -> MentionScores:
        spans = Spans(given.starts, given.ends, given.heads)
        classes = self.learners["labels"].predict(self.features(reading, spans))
        probabilities = (classes + np.float32(1e-9)) @ self._slot_matrix(0)
        probabilities[:, 0] = 0
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        scores = replace(given, labels=self.labels, probabilities=probabilities)
        return self._with_modality(reading, scores)

    def get_state(self) -> dict[str, Any]:
        return {**super().get_state(), "classes": self.classes, "modalities": self.modalities}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.classes = [list(labels) for labels in state["classes"]]
        self.modalities = list(state["modalities"])

    def _gold_spans(self, item: TrainingDoc) -> Spans:
        mentions = item.gold.mentions(self.mention_layer)
        return Spans(
            np.array([mention.start for mention in mentions], dtype=np.int64),
            np.array([mention.end for mention in mentions], dtype=np.int64),
            item.gold_heads(self.mention_layer),
        )

    def _places(self, spans: Spans) -> list[tuple[int, int]]:
        """What a candidate must share with a gold mention to be that mention."""
        by_head = "boundaries" in self.learners
        starts, ends = (spans.heads, spans.heads + 1) if by_head else (spans.starts, spans.ends)
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def _gold_labels(self, item: TrainingDoc) -> dict[tuple[int, int], tuple[str, ...]]:
        """The labels at each place; where mentions share a head, those of the shortest."""
        mentions = item.gold.mentions(self.mention_layer)
        on_span: dict[tuple[int, int], dict[str, None]] = {}
        for mention in mentions:
            on_span.setdefault((mention.start, mention.end), {})[mention.label] = None
        placed = zip(self._places(self._gold_spans(item)), mentions, strict=True)
        return {
            place: tuple(on_span[mention.start, mention.end])
            for place, mention in sorted(placed, key=lambda pair: pair[1].start - pair[1].end)
        }

    def _label_sample(self, item: TrainingDoc, reading: Reading) -> Sample:
        spans = self.candidates.for_training(reading)
        gold = self._gold_labels(item)
        known = item.annotated[spans.heads]
        if item.is_partial(self.mention_layer) and not self._all_partial:
            known &= np.array([place in gold for place in self._places(spans)], dtype=bool)
        spans = spans.take(known)
        class_of = {frozenset(labels): number for number, labels in enumerate(self.classes, 1)}
        correct = np.zeros((len(spans), 1 + len(self.classes)), dtype=bool)
        for row, place in enumerate(self._places(spans)):
            # A mention of an unknown type is right under any label.
            correct[
                row, class_of.get(frozenset(gold[place]), slice(1, None)) if place in gold else 0
            ] = True
        return Sample(self.features(reading, spans), correct)

    def _with_modality(self, reading: Reading, scores: MentionScores) -> MentionScores:
        if "modality" not in self.fitted:
            return scores
        rows = ModalityFeatures()(reading, Spans(scores.starts, scores.ends, scores.heads))
        return with_modality(scores, self.learners["modality"].predict(rows), self.modalities)

    def _boundary_rows(self, reading: Reading, heads: Ints) -> tuple[Ints, Ints, Rows]:
        table = reading.tokens
        groups, words = boundary_candidates(table, heads, self.reach)
        return groups, words, boundary_features(table, heads, groups, words)

    def _extend(self, reading: Reading, spans: Spans) -> Spans:
        if "boundaries" not in self.fitted or not len(spans):
            return spans
        groups, words, rows = self._boundary_rows(reading, spans.heads)
        best = np.flatnonzero(
            behind_best(self.learners["boundaries"].predict(rows)[:, 1], groups) == 0
        )
        chosen = words[best[group_starts(groups[best])]]
        return Spans(chosen[0::2], chosen[1::2] + 1, spans.heads)

    def _slot_matrix(self, slot: int) -> Floats:
        """Maps the probabilities of label sets to those of each set's label number `slot`."""
        columns = [1 + self.labels.index(s[slot]) if slot < len(s) else 0 for s in self.classes]
        return one_hot(np.array([0, *columns]), 1 + len(self.labels)).astype(np.float32)

    def _split_label_sets(self, classes: Floats) -> tuple[Ints, Floats]:
        """A span with two subtypes is two candidates. Gives each one's span and probabilities."""
        slots = np.stack(
            [classes @ self._slot_matrix(slot) for slot in range(max(map(len, self.classes)))],
            axis=1,
        )
        rows = np.arange(len(classes))
        for slot in range(1, slots.shape[1]):
            # The mentions of one span must not end up with the same subtype.
            slots[rows, slot:, 1 + slots[:, slot - 1, 1:].argmax(axis=1)] = 0
            slots[:, slot, 0] = 1 - slots[:, slot, 1:].sum(axis=1)
        spans, kept = np.nonzero(1 - slots[:, :, 0] > self.floor)
        return spans, slots[spans, kept].astype(np.float32)
