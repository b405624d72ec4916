"""The `entity_mentions` and `event_triggers` components."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc

from ..annotations.groups import read_mentions
from ..annotations.layers import Annotation, Mention, MentionLayer
from ..annotations.scores import (
    MentionScores,
    certain_scores,
    write_predicted_mentions,
    write_scores,
)
from ..annotations.state import set_span_key
from ..errors import MissingAnnotationError
from ..metrics.counts import MatchCounts
from ..training.documents import TrainingDoc
from .detectors import Detector
from .greedy import choose_mentions
from .scoring import THRESHOLDS, ScoringComponent, best_setting


class MentionFinder(ScoringComponent[Detector]):
    """Finds and labels mentions. With `keep_spans`, it only labels the spans already there."""

    layer: MentionLayer

    def __init__(
        self,
        name: str,
        *,
        layer: MentionLayer,
        detector: Detector,
        spans_key: str,
        threshold: float | None,
        keep_spans: bool,
    ) -> None:
        settings = {"threshold": threshold}
        super().__init__(name, layer=layer, task=detector, key=spans_key, settings=settings)
        self.keep_spans = keep_spans

    def __call__(self, doc: Doc) -> Doc:
        set_span_key(doc, self.layer, self.key)
        return super().__call__(doc)

    def predict(self, doc: Doc) -> MentionScores:
        self.check(doc)
        if not self.keep_spans:
            return replace(self.task.detect(doc), threshold=self.threshold)
        if self.key not in doc.spans:
            raise MissingAnnotationError(
                f"'{self.name}' is set to keep your spans, but doc.spans[{self.key!r}] is missing. "
                "Put them there, or turn keep_spans off."
            )
        return self.task.relabel(doc, certain_scores(doc, read_mentions(doc, self.layer)))

    def set_annotations(self, doc: Doc, prediction: MentionScores) -> None:
        set_span_key(doc, self.layer, self.key)
        write_scores(doc, self.layer, prediction)
        write_predicted_mentions(doc, self.layer, self._choose(prediction))

    def tune(self, dev: Sequence[TrainingDoc]) -> dict[str, Any]:
        complete = [item for item in dev if not item.is_partial(self.layer)]
        if not complete:
            return {}
        scored = [(item.key(self.labels), self.task.detect(item.doc)) for item in complete]

        def f_score(threshold: float) -> float:
            total = MatchCounts()
            for key, scores in scored:
                mentions = self._choose(replace(scores, threshold=threshold))
                total += key.count_mentions(Annotation(mentions, [], mentions), self.layer)
            return total.scores()["f"]

        return {"threshold": best_setting(THRESHOLDS, f_score)}

    def _choose(self, scores: MentionScores) -> list[Mention]:
        return choose_mentions(scores, nested=self.layer == "entity_mentions")
