"""The kinds of candidate generator and feature set that a config can choose."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from spacy.tokens import Doc

from ..annotations.scores import MentionScores
from ..arrays import Bools, Ints
from ..learners.base import Rows
from ..parts import Part
from .upstream import Upstream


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
    def __call__(self, doc: Doc) -> Spans: ...

    def for_training(self, doc: Doc) -> Spans:
        """Override this where a filter that was learned from the corpus would flatter it."""
        return self(doc)


class SpanFeatures(Part, ABC):
    @abstractmethod
    def __call__(self, doc: Doc, spans: Spans) -> Rows: ...


class PairCandidates(Part, ABC):
    @abstractmethod
    def __call__(self, doc: Doc, mentions: MentionScores) -> tuple[Ints, Ints]:
        """Rows (first, second) of `mentions` with first < second, sorted by second, then first."""


class PairFeatures(Part, ABC):
    @abstractmethod
    def __call__(
        self, upstream: Upstream, mentions: MentionScores, first: Ints, second: Ints
    ) -> Rows: ...


class ArgumentCandidates(Part, ABC):
    @abstractmethod
    def __call__(
        self, doc: Doc, triggers: MentionScores, entities: MentionScores
    ) -> tuple[Ints, Ints]:
        """Rows of the two tables, sorted by trigger."""


class ArgumentFeatures(Part, ABC):
    @abstractmethod
    def __call__(
        self,
        doc: Doc,
        triggers: MentionScores,
        entities: MentionScores,
        trigger_rows: Ints,
        entity_rows: Ints,
    ) -> Rows: ...
