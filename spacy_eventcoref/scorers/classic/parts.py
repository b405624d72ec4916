"""The kinds of candidate generator and feature set that a config can choose."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...arrays import Bools, Ints
from ...doc.gold import TrainingDoc
from ...doc.layers import Layer
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from .learners.rows import Rows


class Part:
    """Override `prepare` and the state methods only if the part learns from the corpus."""

    requires: tuple[str, ...] = ()
    """Token attributes that the Doc must have, such as "DEP"."""

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        """Look at the training data for `layer` before any learner does."""

    def get_state(self) -> dict[str, Any]:
        """Arrays, bytes and JSON-like values only."""
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        """Restore what `get_state` gave."""


@dataclass(frozen=True, slots=True)
class Spans:
    """Candidate mentions, in token offsets."""

    starts: Ints
    ends: Ints
    heads: Ints

    def __len__(self) -> int:
        return len(self.heads)

    def take(self, index: Ints | Bools) -> "Spans":
        return Spans(self.starts[index], self.ends[index], self.heads[index])


class SpanCandidates(Part, ABC):
    @abstractmethod
    def __call__(self, reading: Reading) -> Spans: ...

    def for_training(self, reading: Reading) -> Spans:
        """Override this where a filter that was learned from the corpus would flatter it."""
        return self(reading)


class SpanFeatures(Part, ABC):
    @abstractmethod
    def __call__(self, reading: Reading, spans: Spans) -> Rows: ...


class PairCandidates(Part, ABC):
    @abstractmethod
    def __call__(self, reading: Reading, mentions: MentionScores) -> tuple[Ints, Ints]:
        """Rows (first, second) of `mentions` with first < second, sorted by second, then first."""


class PairFeatures(Part, ABC):
    @abstractmethod
    def __call__(
        self, reading: Reading, mentions: MentionScores, first: Ints, second: Ints
    ) -> Rows: ...


class ArgumentCandidates(Part, ABC):
    @abstractmethod
    def __call__(
        self, reading: Reading, triggers: MentionScores, entities: MentionScores
    ) -> tuple[Ints, Ints]:
        """Rows of the two tables, sorted by trigger."""


class ArgumentFeatures(Part, ABC):
    @abstractmethod
    def __call__(
        self,
        reading: Reading,
        triggers: MentionScores,
        entities: MentionScores,
        trigger_rows: Ints,
        entity_rows: Ints,
    ) -> Rows: ...
