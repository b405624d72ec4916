"""The part that a classic scorer plays in the updates of `spacy train`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.training import Example
from thinc.api import Optimizer, to_numpy

from ...arrays import Floats
from ...doc.gold import TrainingDoc
from ..classic.task import Task
from ..protocols import FineTuner, Scorer
from .learner import ListeningLearner


def fine_tuner(scorer: Scorer) -> FineTuner | None:
    """None unless one of the scorer's learners listens to the pipeline's transformer."""
    if not isinstance(scorer, Task):
        return None
    learners = {name: x for name, x in scorer.learners.items() if isinstance(x, ListeningLearner)}
    return _Listener(scorer, learners) if learners else None


class _Listener:
    def __init__(self, task: Task, learners: dict[str, ListeningLearner]) -> None:
        from .vectors import build_listener

        self.model: Any = build_listener()
        self._task, self._learners = task, learners

    def update(self, examples: Iterable[Example]) -> float:
        items = [TrainingDoc(example.predicted, example.reference) for example in examples]
        tokens = sum(len(item.doc) for item in items)
        if not tokens:
            return 0.0
        vectors, backprop = self.model.begin_update([item.doc for item in items])
        total, gradients = 0.0, []
        for item, tensor in zip(items, vectors, strict=True):
            # Annotating components then read the same vectors, and need no second pass.
            item.doc.tensor = to_numpy(tensor)  # type: ignore[no-untyped-call]
            loss, gradient = self._learn(item, 1 / tokens)
            total += loss
            gradients.append(self.model.ops.asarray(gradient))
        backprop(gradients)
        return total

    def finish_update(self, sgd: Optimizer) -> None:
        for learner in self._learners.values():
            learner.finish_update(sgd)

    def _learn(self, item: TrainingDoc, scale: float) -> tuple[float, Floats]:
        total, d_tensor = 0.0, np.zeros(item.doc.tensor.shape, dtype=np.float32)
        for name, sample in self._task.samples(item) if self._task.layer in item.layers else ():
            if len(sample) and name in self._learners and name in self._task.fitted:
                loss, d_vectors = self._learners[name].update(sample, scale)
                total += loss
                if d_vectors.size:
                    d_tensor += d_vectors
        return total, d_tensor
