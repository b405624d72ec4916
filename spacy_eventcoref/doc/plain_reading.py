"""A reading of a Doc's plain twin."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Ints
from .layers import MentionLayer
from .plain import Plain
from .reading import Reading
from .scores import ArgumentScores, MentionScores
from .state import Meta
from .turns import read_turns


class PlainReading(Reading):
    """Its tables have the rows and ids of the original's, and the offsets of the twin."""

    def __init__(self, original: Reading) -> None:
        self._original, self.plain = original, Plain.of(original.doc)
        super().__init__(self.plain.doc)

    @property
    def meta(self) -> Meta:
        """Only who speaks where."""
        offset, meta = self.plain.offset, self._original.meta
        return {
            "speakers": [
                {"start": offset(start), "end": offset(end), "speaker": speaker}
                for start, end, speaker in read_turns(meta)
            ],
            "posts": [{**post, "start": offset(post["start"])} for post in meta.get("posts", ())],
        }

    @cached_property
    def entities(self) -> MentionScores:
        return self.plain.placed(self._original.entities)

    @cached_property
    def triggers(self) -> MentionScores:
        return self.plain.placed(self._original.triggers)

    @cached_property
    def entity_of(self) -> Ints:
        return self._original.entity_of

    @cached_property
    def arguments(self) -> ArgumentScores:
        """Without the fillers that are no entity mention."""
        return replace(self._original.arguments, other_fillers=None, other_probabilities=None)

    def restore_mentions(self, table: MentionScores, layer: MentionLayer) -> MentionScores:
        """New candidates on the twin, which are in text order, as those of the original."""
        if self.plain.is_same:
            return table
        starts, ends = self.plain.restored(table.starts, table.ends)
        heads = self.plain.sources[table.heads]
        moved = MentionScores.of_spans(
            layer, starts, ends, heads, table.labels, table.probabilities
        )
        return replace(moved, realis=table.realis, negated=table.negated)

    def restore_arguments(self, table: ArgumentScores) -> ArgumentScores:
        if table.other_fillers is None:
            return table
        triggers, starts, ends = table.other_fillers.T
        fillers = np.column_stack([triggers, *self.plain.restored(starts, ends)])
        return replace(table, other_fillers=fillers.astype(np.int32))
