"""What earlier components, the caller or the gold annotation say about a Doc, as score tables."""

from functools import cached_property

import numpy as np
from spacy.tokens import Doc

from ..annotations.groups import read_arguments, read_chains, read_mentions
from ..annotations.layers import Annotation, Argument, MentionLayer
from ..annotations.scores import (
    ArgumentScores,
    MentionScores,
    certain_scores,
    read_argument_scores,
    read_mention_scores,
)
from ..arrays import Ints


class Upstream:
    """Reads lazily from the Doc or, for training on gold input, from `gold`."""

    def __init__(self, doc: Doc, gold: Annotation | None = None) -> None:
        self.doc = doc
        self._gold = gold

    def mentions(self, layer: MentionLayer) -> MentionScores:
        return self.entities if layer == "entity_mentions" else self.triggers

    @cached_property
    def entities(self) -> MentionScores:
        """The accepted entity mentions: joint inference does not revise them."""
        if self._gold is not None:
            return certain_scores(self.doc, self._gold.entities)
        scores = read_mention_scores(self.doc, "entity_mentions")
        return scores.take(scores.accepted())

    @cached_property
    def triggers(self) -> MentionScores:
        """All trigger candidates, rejected ones too."""
        if self._gold is not None:
            return certain_scores(self.doc, self._gold.triggers)
        return read_mention_scores(self.doc, "event_triggers")

    @cached_property
    def entity_of(self) -> Ints:
        """For each entity mention, the row of the first mention of its chain."""
        row_of = {mention_id: row for row, mention_id in enumerate(self.entities.ids)}
        gold = self._gold
        first = np.arange(len(row_of))
        for chain in read_chains(self.doc, "entity_coref") if gold is None else gold.entity_chains:
            rows = [row_of[member] for member in chain if member in row_of]
            first[rows] = min(rows, default=0)
        return first

    @cached_property
    def arguments(self) -> ArgumentScores:
        """Argument scores whose indices are the rows of `triggers` and `entities`."""
        if self._gold is not None:
            return self._certain(self._gold.arguments)
        table = read_argument_scores(self.doc)
        if table and (table.trigger_ids, table.entity_ids) == (
            self.triggers.ids,
            self.entities.ids,
        ):
            return table
        return self._certain(read_arguments(self.doc, read_mentions(self.doc, "event_triggers")))

    def _certain(self, arguments: list[Argument]) -> ArgumentScores:
        trigger_row = {mention_id: row for row, mention_id in enumerate(self.triggers.ids)}
        offsets = zip(self.entities.starts.tolist(), self.entities.ends.tolist(), strict=True)
        entity_row = {span: row for row, span in enumerate(offsets)}
        found = sorted(
            (trigger_row[a.trigger_id], entity_row[a.start, a.end], a.role)
            for a in arguments
            if a.trigger_id in trigger_row and (a.start, a.end) in entity_row
        )
        roles = sorted({role for _, _, role in found})
        probabilities = np.zeros((len(found), 1 + len(roles)), dtype=np.float32)
        probabilities[np.arange(len(found)), [1 + roles.index(role) for _, _, role in found]] = 1
        return ArgumentScores(
            self.triggers.ids,
            self.entities.ids,
            np.array([trigger for trigger, _, _ in found], dtype=np.int32),
            np.array([entity for _, entity, _ in found], dtype=np.int32),
            roles,
            probabilities,
            {},
        )
