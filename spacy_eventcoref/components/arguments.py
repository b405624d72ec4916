"""The `event_arguments` component."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..annotations.groups import read_annotation, read_mentions, write_arguments
from ..annotations.heads import span_head
from ..annotations.layers import Argument, Layer
from ..annotations.scores import ArgumentScores, MentionScores, certain_scores, write_scores
from ..annotations.state import set_span_key
from ..arrays import Bools, Ints
from ..features.base import ArgumentCandidates, ArgumentFeatures
from ..features.upstream import Upstream
from ..learners.base import Learner, Sample
from ..metrics.counts import MatchCounts
from ..training.documents import TrainingDoc
from .greedy import choose_arguments
from .scoring import THRESHOLDS, ScoringComponent, best_setting
from .task import Task


class RoleTask(Task):
    """Learns from gold triggers and predicted entity mentions. Pairs below `floor` are dropped."""

    def __init__(
        self,
        *,
        candidates: ArgumentCandidates,
        features: ArgumentFeatures,
        learner: Learner,
        floor: float,
    ) -> None:
        super().__init__({"candidates": candidates, "features": features}, {"roles": learner})
        self.candidates, self.features, self.floor = candidates, features, floor
        self.subtype_roles: dict[str, list[str]] = {}
        self._corpus_roles: dict[tuple[str, str], set[str]] = {}

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        super().prepare(train, layer)
        by_subtype, by_corpus = defaultdict(set), defaultdict(set)
        for item in train:
            subtype_of = {trigger.id: trigger.label for trigger in item.gold.triggers}
            for argument in item.gold.arguments:
                by_subtype[subtype_of[argument.trigger_id]].add(argument.role)
                by_corpus[item.source, subtype_of[argument.trigger_id]].add(argument.role)
        self.labels = sorted(set().union(*by_subtype.values()))
        self.subtype_roles = {
            subtype: sorted(roles) for subtype, roles in sorted(by_subtype.items())
        }
        self._corpus_roles = dict(by_corpus)

    def score(self, doc: Doc) -> ArgumentScores:
        upstream = Upstream(doc)
        triggers, entities = upstream.triggers, upstream.entities
        trigger_rows, entity_rows = self.candidates(doc, triggers, entities)
        probabilities = np.zeros((0, 1 + len(self.labels)), dtype=np.float32)
        if len(trigger_rows):
            rows = self.features(doc, triggers, entities, trigger_rows, entity_rows)
            probabilities = self.learners["roles"].predict(rows).astype(np.float32)
            roles = [self.subtype_roles.get(label, self.labels) for label in triggers.best_labels()]
            probabilities *= self._columns(roles)[trigger_rows]
            probabilities[:, 0] += np.float32(1e-9)
            probabilities /= probabilities.sum(axis=1, keepdims=True)
        likely = 1 - probabilities[:, 0] > self.floor
        return ArgumentScores(
            triggers.ids,
            entities.ids,
            trigger_rows[likely].astype(np.int32),
            entity_rows[likely].astype(np.int32),
            self.labels,
            probabilities[likely],
            self.subtype_roles,
        )

    def samples(self, item: TrainingDoc) -> Iterator[tuple[str, Sample]]:
        doc, gold = item.doc, item.gold
        triggers = certain_scores(doc, gold.triggers)
        entities = Upstream(doc).entities
        if not len(entities):
            entities = certain_scores(doc, gold.entities)
        trigger_rows, entity_rows = self.candidates(doc, triggers, entities)
        if not len(trigger_rows) or not self.labels:
            return
        # A corpus that marks only some roles says nothing against the others.
        unmarked: list[Sequence[str]] = [
            sorted(set(self.labels) - self._corpus_roles.get((item.source, trigger.label), set()))
            if item.is_partial("event_arguments")
            else ()
            for trigger in gold.triggers
        ]
        correct = self._columns(unmarked)[trigger_rows]
        pairs = zip(trigger_rows.tolist(), entity_rows.tolist(), strict=True)
        row_of = {
            (triggers.ids[trigger], entity): row for row, (trigger, entity) in enumerate(pairs)
        }
        for argument in gold.arguments:
            row = row_of.get((argument.trigger_id, _filler(doc, argument, entities)))
            if row is not None and argument.role in self.labels:
                correct[row] &= not correct[row, 0]
                correct[row, 1 + self.labels.index(argument.role)] = True
        rows = self.features(doc, triggers, entities, trigger_rows, entity_rows)
        yield "roles", Sample(rows, correct).take(item.annotated[entities.heads[entity_rows]])

    def get_state(self) -> dict[str, Any]:
        return {**super().get_state(), "subtype_roles": self.subtype_roles}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.subtype_roles = {key: list(roles) for key, roles in state["subtype_roles"].items()}

    def _columns(self, role_lists: Sequence[Sequence[str]]) -> Bools:
        """For each list, the columns of "none" and of its roles."""
        rows = [[True, *(role in roles for role in self.labels)] for roles in role_lists]
        return np.array(rows, dtype=bool)


def _filler(doc: Doc, argument: Argument, entities: MentionScores) -> int:
    """The mention that is the argument: same span, else same head, else the shortest around it."""
    head = span_head(doc, argument.start, argument.end)
    around: Ints = np.flatnonzero((entities.starts <= head) & (head < entities.ends))
    # A long phrase that merely contains the word is another entity.
    around = around[np.abs(entities.heads[around] - head) <= 2]
    return min(
        around.tolist(),
        key=lambda row: (
            entities.starts[row] != argument.start or entities.ends[row] != argument.end,
            entities.heads[row] != head,
            entities.ends[row] - entities.starts[row],
        ),
        default=-1,
    )


class ArgumentFinder(ScoringComponent[RoleTask]):
    """Gives the entity mentions near each trigger candidate their roles."""

    def __init__(
        self, name: str, *, task: RoleTask, spans_key: str, threshold: float | None
    ) -> None:
        settings = {"threshold": threshold}
        super().__init__(name, layer="event_arguments", task=task, key=spans_key, settings=settings)

    def predict(self, doc: Doc) -> ArgumentScores:
        self.check(doc, "event_triggers", "entity_mentions")
        return replace(self.task.score(doc), threshold=self.threshold)

    def set_annotations(self, doc: Doc, prediction: ArgumentScores) -> None:
        set_span_key(doc, self.layer, self.key)
        write_scores(doc, self.layer, prediction)
        triggers = read_mentions(doc, "event_triggers")
        entities = read_mentions(doc, "entity_mentions")
        write_arguments(doc, choose_arguments(prediction, triggers, entities))

    def tune(self, dev: Sequence[TrainingDoc]) -> dict[str, Any]:
        scored = [
            (
                item.key(Upstream(item.doc).triggers.labels),
                self.predict(item.doc),
                read_annotation(item.doc),
            )
            for item in dev
            if {argument.role for argument in item.gold.arguments} <= set(self.labels)
            and not item.is_partial(self.layer)
        ]

        def f_score(threshold: float) -> float:
            total = MatchCounts()
            for key, scores, found in scored:
                at_threshold = replace(scores, threshold=threshold)
                arguments = choose_arguments(at_threshold, found.triggers, found.entities)
                total += key.count_arguments(replace(found, arguments=arguments))
            return total.scores()["f"]

        return {"threshold": best_setting(THRESHOLDS, f_score)}
