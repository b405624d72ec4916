"""The seam between components and models.

Each method takes a batch, and gives one table for each Doc, in order. One object may have all
three, and so serve all five components.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ..arrays import Floats
from ..doc.gold import TrainingDoc
from ..doc.layers import ChainLayer, Layer, MentionLayer
from ..doc.reading import Reading
from ..doc.scores import ArgumentScores, LinkScores, MentionScores
from ..errors import EventCorefError


class MentionScorer(Protocol):
    def score_mentions(
        self, readings: Sequence[Reading], layer: MentionLayer
    ) -> Iterable[MentionScores]: ...


class LinkScorer(Protocol):
    def score_links(self, readings: Sequence[Reading], layer: ChainLayer) -> Iterable[LinkScores]:
        """The probability that two candidates corefer, supposing that both are mentions."""


class ArgumentScorer(Protocol):
    def score_arguments(self, readings: Sequence[Reading]) -> Iterable[ArgumentScores]: ...


class Scorer:
    """A subclass has one or more of the three methods. As it stands, it has nothing to learn."""

    requires: Collection[str] = ()
    """Token attributes that the Doc must have, such as "DEP"."""
    is_frozen = False
    """Whether it is trained outside `initialize`, which then fits the classic scorer instead."""

    def get_labels(self, layer: Layer) -> Sequence[str]:
        """The layer's subtypes, entity types or roles."""
        return ()

    def label_mentions(self, reading: Reading, given: MentionScores, layer: Layer) -> MentionScores:
        """The same spans with predicted labels; "none" gets probability 0."""
        raise EventCorefError(
            f"{type(self).__name__} cannot label given spans for '{layer}'. Give it a method "
            "label_mentions, or turn keep_spans off."
        )

    def is_fitted(self, layer: Layer) -> bool:
        return True

    def fit(self, train: Sequence[TrainingDoc], dev: Sequence[TrainingDoc], layer: Layer) -> None:
        """Learn the layer. `dev` may be empty."""

    def refit(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        """Fit again on a part of the data, for cross-validation."""
        self.fit(train, [], layer)

    def take_layer(self, path: Path, layer: Layer) -> None:
        """Take the layer's weights from the file of a trained network."""
        raise EventCorefError(
            f"{type(self).__name__} cannot take '{layer}' from {path}. Give the component the "
            "scorer eventcoref.network_scorer.v1, or leave `network` out."
        )

    def get_state(self) -> dict[str, Any]:
        """Arrays, bytes and JSON-like values only."""
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        """Restore what `get_state` gave."""


class SharedEncoder(Protocol):
    """An encoder that was trained together with the scorers that read it."""

    @classmethod
    def of_network(cls, path: Path) -> "SharedEncoder": ...

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "SharedEncoder": ...

    def get_state(self) -> dict[str, Any]: ...

    def runner(self, threads: int = 1, *, offline: bool = False) -> object:
        """Open the model, and download what it needs."""

    def __call__(self, doc: Doc, threads: int = 1) -> Floats:
        """A vector for each token, and a last row of zeros."""


class FineTuner(Protocol):
    """Trains a scorer further in the updates of `spacy train`."""

    model: Any
    """The layer that the pipeline's transformer feeds."""

    def update(self, examples: Iterable[Example]) -> float:
        """Add to the gradients, and give the loss."""

    def finish_update(self, sgd: Optimizer) -> None: ...
