"""The classic scorer of `event_arguments`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...arrays import Bools, Ints
from ...doc.gold import TrainingDoc
from ...doc.heads import span_head
from ...doc.layers import Argument, Layer
from ...doc.reading import Reading
from ...doc.scores import ArgumentScores, MentionScores, certain_scores
from .learners.rows import Learner, Sample
from .parts import ArgumentCandidates, ArgumentFeatures
from .task import Task


class RoleScorer(Task):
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

    def score_arguments(self, readings: Sequence[Reading]) -> Iterator[ArgumentScores]:
        return map(self._score, readings)

    def _score(self, reading: Reading) -> ArgumentScores:
        triggers, entities = reading.triggers, reading.entities
        trigger_rows, entity_rows = self.candidates(reading, triggers, entities)
        probabilities = np.zeros((0, 1 + len(self.labels)), dtype=np.float32)
        if len(trigger_rows):
            rows = self.features(reading, triggers, entities, trigger_rows, entity_rows)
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
        doc, reading, gold = item.doc, Reading(item.doc), item.gold
        triggers = certain_scores(doc, gold.triggers)
        entities = reading.entities
        if not len(entities):
            entities = certain_scores(doc, gold.entities)
        trigger_rows, entity_rows = self.candidates(reading, triggers, entities)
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
        rows = self.features(reading, triggers, entities, trigger_rows, entity_rows)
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
