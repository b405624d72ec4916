"""A task joins candidates, features and learners into a scorer."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, cast

from ...doc.gold import TrainingDoc
from ...doc.layers import MENTIONS_OF, ChainLayer, Layer, MentionLayer
from ..protocols import Scorer
from .learners.rows import Learner, Sample
from .parts import Part

logger = logging.getLogger("spacy")


class Task(Scorer, ABC):
    def __init__(self, parts: dict[str, Part], learners: dict[str, Learner]) -> None:
        self.parts = parts
        self.learners = learners
        self.layer: Layer | None = None
        self.labels: list[str] = []
        self.fitted: list[str] = []
        """The learners that had something to learn from."""
        self.requires = {attribute for part in parts.values() for attribute in part.requires}

    @property
    def mention_layer(self) -> MentionLayer:
        """The layer whose mentions the task finds or links."""
        return cast(MentionLayer, MENTIONS_OF.get(cast(ChainLayer, self.layer), self.layer))

    def get_labels(self, layer: Layer) -> Sequence[str]:
        return self.labels

    def is_fitted(self, layer: Layer) -> bool:
        return bool(self.fitted)

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        """Collect the labels and whatever else must be known before samples are made."""
        self.layer = layer
        for part in self.parts.values():
            part.prepare(train, layer)

    @abstractmethod
    def samples(self, item: TrainingDoc) -> Iterator[tuple[str, Sample]]:
        """What the document teaches, by the name of the learner."""

    def collect(self, items: Sequence[TrainingDoc]) -> dict[str, list[Sample]]:
        samples: dict[str, list[Sample]] = {name: [] for name in self.learners}
        for item in items:
            for name, sample in self.samples(item):
                if len(sample):
                    samples[name].append(sample)
        return samples

    def fit(self, train: Sequence[TrainingDoc], dev: Sequence[TrainingDoc], layer: Layer) -> None:
        self.prepare(train, layer)
        self._fit_learners(train, dev)

    def refit(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        self._fit_learners(train, [])

    def _fit_learners(self, train: Sequence[TrainingDoc], dev: Sequence[TrainingDoc]) -> None:
        train_samples, dev_samples = self.collect(train), self.collect(dev)
        self.fitted = [name for name in self.learners if train_samples[name]]
        for name in self.fitted:
            count = sum(map(len, train_samples[name]))
            logger.info("Fitting %s (%s) on %d instances", self.layer, name, count)
            self.learners[name].fit(train_samples[name], dev_samples[name])

    def get_state(self) -> dict[str, Any]:
        return {
            "layer": self.layer,
            "labels": self.labels,
            "parts": {name: part.get_state() for name, part in self.parts.items()},
            "learners": {name: self.learners[name].get_state() for name in self.fitted},
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self.layer = state["layer"]
        self.labels = list(state["labels"])
        self.fitted = list(state["learners"])
        for name, part in self.parts.items():
            part.set_state(state["parts"][name])
        for name in self.fitted:
            self.learners[name].set_state(state["learners"][name])
