"""A student learns to give its teacher's vectors too, which say more than the answers do."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch

from ...errors import ModelError
from .lessons import Lesson

_SAMPLE_EVERY = 16


class Imitation:
    """The loss is on a linear map of the student's vectors, which is not saved."""

    def __init__(self, lessons: Iterable[Lesson], width: int, device: str) -> None:
        sample = [x.vectors[::_SAMPLE_EVERY] for x in lessons if x.vectors is not None]
        if not sample:
            raise ModelError("No lesson has a teacher's vectors. Write them again with --distil.")
        vectors = torch.tensor(np.vstack(sample), dtype=torch.float32, device=device)
        # A few of a transformer's columns are far larger than the rest.
        self._mean, self._spread = vectors.mean(0), vectors.std(0) + 1e-3
        self.weights = torch.zeros(width, vectors.shape[1], device=device)

    def loss(self, vectors: Any, lesson: Lesson) -> Any:
        """`vectors` ends with zeros."""
        if lesson.vectors is None:
            return 0
        wanted = torch.tensor(lesson.vectors, device=vectors.device).float()
        errors = vectors[:-1] @ self.weights - (wanted - self._mean) / self._spread
        is_word = torch.tensor([bool(text) for text in lesson.words.texts], device=vectors.device)
        return errors.square().mean(1)[is_word].sum()
