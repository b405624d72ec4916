"""The part that a component plays in the updates of `spacy train`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.training import Example
from thinc.api import Optimizer, to_numpy

from ..arrays import Floats
from ..errors import ModelError
from ..learners.listening import ListeningLearner
from ..training.documents import TrainingDoc
from .base import Component, Scorer
from .task import Task


class ListeningComponent(Component):
    """Trainable if a learner of its task listens to the pipeline's transformer."""

    def __init__(self, name: str, scorer: Scorer, task: Task) -> None:
        super().__init__(name, scorer)
        self.task = task
        self.model: Any = None
        """The layer that the transformer feeds in training. spaCy looks for it by this name."""
        if self._listening_learners():
            from ..transformer.vectors import build_listener

            self.model = build_listener()

    @property
    def is_trainable(self) -> bool:
        return self.model is not None

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. `drop` is ignored, since each learner has its own `dropout`."""
        losses = {} if losses is None else losses
        if not self.is_trainable:
            return losses
        if not self.task.fitted:
            raise ModelError(f"'{self.name}' cannot be updated before `nlp.initialize`.")
        losses.setdefault(self.name, 0.0)
        items = [TrainingDoc(example.predicted, example.reference) for example in examples]
        tokens = sum(len(item.doc) for item in items)
        if not tokens:
            return losses
        vectors, backprop = self.model.begin_update([item.doc for item in items])
        gradients = []
        for item, tensor in zip(items, vectors, strict=True):
            # Annotating components then read the same vectors, and need no second pass.
            item.doc.tensor = to_numpy(tensor)  # type: ignore[no-untyped-call]
            loss, gradient = self._learn(item, 1 / tokens)
            losses[self.name] += loss
            gradients.append(self.model.ops.asarray(gradient))
        backprop(gradients)
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        for learner in self._listening_learners().values():
            learner.finish_update(sgd)

    def _learn(self, item: TrainingDoc, scale: float) -> tuple[float, Floats]:
        total, d_tensor = 0.0, np.zeros(item.doc.tensor.shape, dtype=np.float32)
        learners = self._listening_learners()
        for name, sample in self.task.samples(item) if self.task.layer in item.layers else ():
            if len(sample) and name in learners and name in self.task.fitted:
                loss, d_vectors = learners[name].update(sample, scale)
                total += loss
                if d_vectors.size:
                    d_tensor += d_vectors
        return total, d_tensor

    def _listening_learners(self) -> dict[str, ListeningLearner]:
        learners = self.task.learners.items()
        return {name: x for name, x in learners if isinstance(x, ListeningLearner)}
