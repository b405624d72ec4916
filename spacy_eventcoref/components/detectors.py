"""Find and label mentions: the task behind `entity_mentions` and `event_triggers`."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc

from ..annotations.groups import mention_ids
from ..annotations.layers import REALIS_VALUES, Layer, MentionLayer
from ..annotations.scores import MentionScores
from ..arrays import Bools, Floats, Ints
from ..features.base import SpanCandidates, SpanFeatures, Spans
from ..features.columns import behind_best
from ..features.tokens import token_table
from ..features.words import ModalityFeatures, boundary_candidates, boundary_features
from ..learners.base import Learner, Rows, Sample, group_starts, one_hot
from ..training.documents import TrainingDoc
from .task import Task


class Detector(Task):
    @property
    def mention_layer(self) -> MentionLayer:
        return cast(MentionLayer, self.layer)

    @abstractmethod
    def detect(self, doc: Doc) -> MentionScores:
        """Candidates in text order, with ids from `mention_ids`."""

    @abstractmethod
    def relabel(self, doc: Doc, given: MentionScores) -> MentionScores:
        """The same spans with predicted labels; "none" gets probability 0."""


class SpanDetector(Detector):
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
            for name in ("realis", "negated")
            if any(getattr(mention, name) is not None for mention in mentions)
        ]
        # With no exhaustive corpus, unmarked words are the only negatives that there are.
        self._all_partial = all(item.is_partial(layer) for item in train)

    def samples(self, item: TrainingDoc) -> Iterator[tuple[str, Sample]]:
        gold = self._gold_spans(item)
        yield "labels", self._label_sample(item)
        if len(gold) and "boundaries" in self.learners:
            groups, words, rows = self._boundary_rows(item.doc, gold.heads)
            wanted = np.column_stack([gold.starts, gold.ends - 1]).ravel()
            is_right = words == wanted[groups]
            reachable = np.isin(groups, groups[is_right])
            yield "boundaries", Sample(rows, one_hot(is_right, 2)).take(reachable)
        if len(gold) and "modality" in self.learners:
            correct = self._gold_modalities(item)
            sample = Sample(ModalityFeatures()(item.doc, gold), correct)
            yield "modality", sample.take(np.flatnonzero(~correct.all(axis=1)))

    def refit(self, train: Sequence[TrainingDoc]) -> None:
        # Later components go by heads, so boundaries need no cross-validation.
        samples = [sample for item in train if len(sample := self._label_sample(item))]
        if samples:
            self.learners["labels"].fit(samples, [])

    def detect(self, doc: Doc) -> MentionScores:
        spans = self.candidates(doc)
        classes = self.learners["labels"].predict(self.features(doc, spans))
        likely = np.flatnonzero(1 - classes[:, 0] > self.floor)
        spans, classes = self._extend(doc, spans.take(likely)), classes[likely]
        order = np.lexsort((classes[:, 0], -spans.ends, spans.starts))
        # Two heads may grow into one phrase; the likelier one stands for it.
        order = order[group_starts(spans.starts[order] * (len(doc) + 1) + spans.ends[order])]
        rows, probabilities = self._split_label_sets(classes[order])
        spans = spans.take(order[rows])
        offsets = zip(spans.starts.tolist(), spans.ends.tolist(), strict=True)
        scores = MentionScores(
            mention_ids(self.mention_layer, offsets),
            spans.starts.astype(np.int32),
            spans.ends.astype(np.int32),
            spans.heads.astype(np.int32),
            self.labels,
            probabilities,
        )
        return self._with_modality(doc, scores)

    def relabel(self, doc: Doc, given: MentionScores) -> MentionScores:
        spans = Spans(given.starts, given.ends, given.heads)
        classes = self.learners["labels"].predict(self.features(doc, spans))
        probabilities = (classes + np.float32(1e-9)) @ self._slot_matrix(0)
        probabilities[:, 0] = 0
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        scores = replace(given, labels=self.labels, probabilities=probabilities)
        return self._with_modality(doc, scores)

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

    def _label_sample(self, item: TrainingDoc) -> Sample:
        spans = self.candidates.for_training(item.doc)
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
        return Sample(self.features(item.doc, spans), correct)

    def _gold_modalities(self, item: TrainingDoc) -> Bools:
        """The six classes are realis by negation; what is not annotated stays open."""
        return np.array(
            [
                [
                    mention.realis in (None, realis) and mention.negated in (None, negated)
                    for realis in REALIS_VALUES
                    for negated in (False, True)
                ]
                for mention in item.gold.mentions(self.mention_layer)
            ]
        )

    def _with_modality(self, doc: Doc, scores: MentionScores) -> MentionScores:
        if "modality" not in self.fitted:
            return scores
        rows = ModalityFeatures()(doc, Spans(scores.starts, scores.ends, scores.heads))
        joint = self.learners["modality"].predict(rows).reshape(len(scores), len(REALIS_VALUES), 2)
        realis, negated = joint.sum(axis=2).argmax(axis=1), joint.sum(axis=1).argmax(axis=1)
        if "negated" in self.modalities:
            realis = np.where(negated, joint[:, :, 1].argmax(axis=1), realis)
        return replace(
            scores,
            realis=realis.astype(np.int8) if "realis" in self.modalities else None,
            negated=negated.astype(np.int8) if "negated" in self.modalities else None,
        )

    def _boundary_rows(self, doc: Doc, heads: Ints) -> tuple[Ints, Ints, Rows]:
        table = token_table(doc)
        groups, words = boundary_candidates(table, heads, self.reach)
        return groups, words, boundary_features(table, heads, groups, words)

    def _extend(self, doc: Doc, spans: Spans) -> Spans:
        if "boundaries" not in self.fitted or not len(spans):
            return spans
        groups, words, rows = self._boundary_rows(doc, spans.heads)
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
