"""A training document: the pipeline's own analysis of a text, beside the gold."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints
from .groups import annotated_layers
from .heads import head_of
from .layers import Annotation, Layer, MentionLayer
from .projection import annotated_tokens, project
from .scores import MentionScores
from .state import read_meta


@dataclass(eq=False)
class TrainingDoc:
    doc: Doc
    """Parsed, and annotated by the components before the one that is being fitted."""
    reference: Doc
    applied: dict[str, object] = field(default_factory=dict)
    """The components that have annotated `doc`, each with the stamp of its fit."""

    @cached_property
    def gold(self) -> Annotation:
        """In the token offsets of `doc`."""
        return project(self.reference, self.doc)

    @cached_property
    def layers(self) -> list[Layer]:
        return annotated_layers(self.reference)

    @cached_property
    def annotated(self) -> Bools:
        """For each token of `doc`, whether the annotators looked at it."""
        return annotated_tokens(self.reference, self.doc)

    @property
    def source(self) -> str:
        return read_meta(self.reference).get("source", "")

    @property
    def is_model_labelled(self) -> bool:
        return read_meta(self.reference).get("labelled_by") == "model"

    def is_partial(self, layer: Layer) -> bool:
        return layer in read_meta(self.reference).get("partial_layers", ())

    def gold_heads(self, layer: MentionLayer) -> Ints:
        return np.array([head_of(self.doc, m) for m in self.gold.mentions(layer)], dtype=np.int64)

    def twins(self, layer: MentionLayer, candidates: MentionScores) -> Ints:
        """For each candidate, the position of the gold mention with its head, or -1."""
        gold = self.gold.mentions(layer)
        heads = self.gold_heads(layer).tolist()
        rows_at: dict[int, list[int]] = {}
        for row, head in enumerate(candidates.heads.tolist()):
            rows_at.setdefault(head, []).append(row)
        labels = candidates.best_labels()
        twins = np.full(len(candidates), -1)
        # Mentions can share a head, so the closest likenesses are paired first.
        offers = sorted(
            (
                (candidates.starts[row], candidates.ends[row]) != (mention.start, mention.end),
                labels[row] != mention.label,
                row,
                position,
            )
            for position, mention in enumerate(gold)
            for row in rows_at.get(heads[position], ())
        )
        taken = set()
        for _, _, row, position in offers:
            if twins[row] < 0 and position not in taken:
                twins[row] = position
                taken.add(position)
        return twins
