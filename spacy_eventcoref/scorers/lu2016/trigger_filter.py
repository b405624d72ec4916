"""The Chinese words that may be triggers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Token

from ...doc.gold import TrainingDoc
from ...doc.layers import Layer
from ...doc.reading import Reading
from ..classic.features.nearby import WordCandidates
from ..classic.parts import SpanCandidates, Spans


class ChineseTriggerCandidates(SpanCandidates):
    """The words that were triggers in training, and new words built on one of their characters.

    A new word must be a verb, or a noun of several characters. A word that training showed only
    as a non-trigger is not new. The classifier is still trained on every word.
    """

    def __init__(self) -> None:
        self._remember(set(), set())

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        triggers = {item.doc[m.start : m.end].text for item in train for m in item.gold.triggers}
        # Where a corpus marks only some events, an unmarked word may still be a trigger.
        complete = [item for item in train if not item.is_partial(layer)]
        seen = {token.text for item in complete for token in item.doc if item.annotated[token.i]}
        self._remember(triggers, seen - triggers)

    def __call__(self, reading: Reading) -> Spans:
        spans = self.for_training(reading)
        passes = [self._passes(reading.doc[word]) for word in spans.heads.tolist()]
        return spans.take(np.array(passes, dtype=bool))

    def for_training(self, reading: Reading) -> Spans:
        return WordCandidates(skip=[])(reading)

    def get_state(self) -> dict[str, Any]:
        return {"triggers": sorted(self.triggers), "non_triggers": sorted(self.non_triggers)}

    def set_state(self, state: dict[str, Any]) -> None:
        self._remember(set(state["triggers"]), set(state["non_triggers"]))

    def _remember(self, triggers: set[str], non_triggers: set[str]) -> None:
        self.triggers, self.non_triggers = triggers, non_triggers
        self._characters = set("".join(triggers))

    def _passes(self, token: Token) -> bool:
        if token.text in self.triggers:
            return True
        if token.text in self.non_triggers or self._characters.isdisjoint(token.text):
            return False
        return token.pos_ == "VERB" or (token.pos_ == "NOUN" and len(token) > 1)
