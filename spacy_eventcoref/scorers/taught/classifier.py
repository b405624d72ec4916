"""Logistic regression whose probabilities were corrected by cross-validation."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import expit, logsumexp, softmax

from ...arrays import Bools, Floats, Hashes
from ..classic.learners.rows import Rows, Vocabulary, indicator_matrix

RULED_OUT = -50.0

_NEARBY_WORDS = 200
_USUAL_SHARE = 0.01
_SMOOTHING = 0.1
_SUPPORT = 0.4


@dataclass(frozen=True)
class Classifier:
    """The weights have a column for each class but "none", whose score is 0."""

    features: Hashes
    sparse: Floats
    dense: Floats
    bias: Floats
    correction: Floats = field(default_factory=lambda: np.array([1.0, 0.0]))
    """The slope and the shift of the log odds against "none"."""

    def scores(self, rows: Rows, offered: Bools | None = None) -> Floats:
        present = indicator_matrix(self._vocabulary.columns(rows.sparse), len(self.features))
        scores = present @ self.sparse + rows.dense @ self.dense + self.bias
        return np.asarray(scores if offered is None else np.where(offered, scores, RULED_OUT))

    def __call__(self, rows: Rows, offered: Bools | None = None) -> Floats:
        chances = corrected(self.scores(rows, offered), self.correction)
        chances[:, 1:] *= True if offered is None else offered
        return chances

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.features)


def with_support(scores: Floats) -> Floats:
    """The scores of one text's words, raised for the subtypes that its other words have too."""
    chances = softmax(np.pad(scores, ((0, 0), (1, 0))), axis=1)[:, 1:].astype(np.float64)
    totals, rows = np.pad(chances.cumsum(axis=0), ((1, 0), (0, 0))), np.arange(len(scores))
    first, last = (rows - _NEARBY_WORDS).clip(min=0), (rows + _NEARBY_WORDS).clip(max=len(rows))
    others, usual = totals[last] - totals[first] - chances, _USUAL_SHARE * (last - first)[:, None]
    return np.asarray(scores + _SUPPORT * np.log((others + _SMOOTHING) / (usual + _SMOOTHING)))


def log_odds(scores: Floats) -> Floats:
    return np.asarray(logsumexp(scores, axis=1) if len(scores) else scores[:, 0])


def corrected(scores: Floats, correction: Floats) -> Floats:
    """Probabilities, with "none" first. It is never ruled out."""
    slope, shift = correction
    chance = expit(slope * log_odds(scores) + shift).clip(max=1 - 1e-4)[:, None]
    return np.hstack([1 - chance, chance * softmax(slope * scores, axis=1)]).astype(np.float32)
