"""Potential mentions: the words and constituents whose tags were seen on mentions."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any, Final, cast

import numpy as np

from ...doc.gold import TrainingDoc
from ...doc.layers import Layer, MentionLayer
from ...doc.reading import Reading
from ...errors import MissingAnnotationError
from ..classic.features.trees import trees_of
from ..classic.parts import SpanCandidates, Spans

BOUNDARIES_KEY: Final = "mention_boundaries"
"""Spans in this group are candidates too, whether or not they are constituents."""


class ConstituentCandidates(SpanCandidates):
    """Tags seen on fewer than `min_count` mentions are dropped."""

    def __init__(self, *, min_count: int = 2) -> None:
        self.min_count = min_count
        self.tags: set[str] = set()

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        if not any(_has_phrases(Reading(item.doc)) for item in train):
            warnings.warn(
                "The training documents have neither trees nor a dependency parse, so only single "
                "words and whole sentences can become mentions. Fill in the corpus's parse "
                "column, or put a parser first in the pipeline.",
                stacklevel=2,
            )
        counts: Counter[str] = Counter()
        for item in train:
            trees = trees_of(Reading(item.doc))
            mentions = item.gold.mentions(cast(MentionLayer, layer))
            nodes = (trees.find(mention.start, mention.end) for mention in mentions)
            counts.update(trees.labels[node] for node in nodes if node is not None)
        self.tags = {tag for tag, count in counts.items() if count >= self.min_count}

    def __call__(self, reading: Reading) -> Spans:
        doc, trees = reading.doc, trees_of(reading)
        has_syntax = _has_phrases(reading) or any(trees.labels[: len(doc)])
        if len(trees.tokens.words) and not has_syntax and "" not in self.tags:
            raise MissingAnnotationError(
                "Constituent candidates need tags and trees, which this Doc lacks. Read it from "
                "CoNLL-2012 columns, or put a tagger and a parser first in the pipeline."
            )
        spans = {
            (start, end)
            for node, (start, end) in enumerate(zip(trees.starts, trees.ends, strict=True))
            if trees.labels[node] in self.tags
            and trees.find(start, end) == node
            and not trees.tokens.is_space[start:end].all()
        }
        spans.update((s.start, s.end) for s in doc.spans.get(BOUNDARIES_KEY, ()) if len(s))
        rows = [(*span, trees.span_head(*span)) for span in sorted(spans)]
        return Spans(*np.array(rows, dtype=np.int64).reshape(-1, 3).T)

    def get_state(self) -> dict[str, Any]:
        return {"tags": sorted(self.tags)}

    def set_state(self, state: dict[str, Any]) -> None:
        self.tags = set(state["tags"])


def _has_phrases(reading: Reading) -> bool:
    return bool(reading.meta.get("trees")) or reading.doc.has_annotation("DEP")
