"""Linear classifiers over sparse and dense features: a support vector machine and max-ent."""

import logging
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack, vstack
from scipy.special import expit, softmax

from ....arrays import Bools, Floats, Ints
from ....errors import EventCorefError
from .rows import Rows, Sample, Vocabulary, indicator_matrix

logger = logging.getLogger("spacy")

_UNSEEN_CLASS_SCORE = -8.0


class LinearLearner(ABC):
    """`c` is the inverse strength of regularisation.

    Of several values, the best on the development data is taken; without any, the middle one.
    Features seen fewer than `min_count` times are ignored.
    """

    def __init__(self, *, c: float | list[float] = 1.0, min_count: int = 1) -> None:
        self.choices = sorted(c) if isinstance(c, Sequence) else [c]
        if not self.choices or self.choices[0] <= 0:
            raise EventCorefError(f"`c` cannot be {c!r}. Give a positive number or a list of them.")
        self.c = self.choices[len(self.choices) // 2]
        self.min_count = min_count
        self.vocabulary = Vocabulary()
        self.weights: Floats = np.zeros((0, 0), dtype=np.float32)
        self.bias: Floats = np.zeros(0, dtype=np.float32)

    def fit(self, train: Sequence[Sample], dev: Sequence[Sample]) -> None:
        self.vocabulary = Vocabulary.of(train, self.min_count)
        features, correct = self._stack(train)
        if not dev or len(self.choices) == 1:
            self.weights, self.bias = self._solve(features, correct, self.c)
            return
        dev_features, dev_correct = self._stack(dev)
        best = -np.inf
        for c in self.choices:
            weights, bias = self._solve(features, correct, c)
            quality = self._quality(self._probabilities(dev_features @ weights + bias), dev_correct)
            if quality > best:
                best, self.c, self.weights, self.bias = quality, c, weights, bias
        logger.info("Chose C = %g", self.c)

    def predict(self, rows: Rows) -> Floats:
        if not len(rows):
            return np.zeros((0, len(self.bias)), dtype=np.float32)
        scores = self._matrix(rows) @ self.weights + self.bias
        return self._probabilities(scores).astype(np.float32)

    def get_state(self) -> dict[str, Any]:
        arrays = {"vocabulary": self.vocabulary.hashes, "weights": self.weights, "bias": self.bias}
        return {"c": self.c, **arrays}

    def set_state(self, state: dict[str, Any]) -> None:
        self.c, self.vocabulary = state["c"], Vocabulary(state["vocabulary"])
        self.weights, self.bias = state["weights"], state["bias"]

    @abstractmethod
    def _estimator(self, c: float) -> Any:
        """An unfitted scikit-learn classifier."""

    @abstractmethod
    def _probabilities(self, scores: Floats) -> Floats: ...

    @abstractmethod
    def _quality(self, probabilities: Floats, correct: Bools) -> float: ...

    def _matrix(self, rows: Rows) -> Any:
        columns = self.vocabulary.columns(rows.sparse)
        indicators = indicator_matrix(columns, len(self.vocabulary))
        return hstack([indicators, csr_matrix(rows.dense)], format="csr")

    def _stack(self, samples: Sequence[Sample]) -> tuple[Any, Bools]:
        features = vstack([self._matrix(sample.rows) for sample in samples], format="csr")
        features.sum_duplicates()
        return features, np.concatenate([sample.correct for sample in samples])

    def _solve(self, features: Any, correct: Bools, c: float) -> tuple[Floats, Floats]:
        from sklearn.exceptions import ConvergenceWarning

        rows, classes, shares = _single_answers(correct)
        seen = np.unique(classes)
        weights = np.zeros((features.shape[1], correct.shape[1]), dtype=np.float32)
        bias = np.full(correct.shape[1], _UNSEEN_CLASS_SCORE, dtype=np.float32)
        if len(seen) == 1 or not features.shape[1]:
            bias[seen] = np.log(np.bincount(classes, shares)[seen] / shares.sum())
            return weights, bias
        with warnings.catch_warnings():
            # The iteration limit is a budget; the development data judges the result.
            warnings.simplefilter("ignore", ConvergenceWarning)
            fitted = self._estimator(c).fit(features[rows], classes, sample_weight=shares)
        sides = self._binary_sides if len(seen) == 2 else 1
        weights[:, seen], bias[seen] = fitted.coef_.T * sides, fitted.intercept_ * sides
        return weights, bias

    _binary_sides: Floats
    """Turns the one score of a two-class estimator into a score for each class."""


class SvmLearner(LinearLearner):
    """One linear SVM per class, with the hinge loss. C is chosen by F1 on the classes but "none".

    The margin between the best other class and "none" is squashed into [-1, 1] by tanh, which
    keeps its sign and its order. The other classes share the result by their own margins.
    """

    _binary_sides = np.array([-1.0, 1.0])

    def __init__(self, *, c: float | list[float] | None = None, min_count: int = 1) -> None:
        super().__init__(c=[0.01, 0.1, 1.0] if c is None else c, min_count=min_count)

    def _estimator(self, c: float) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=c, loss="hinge", dual=True, tol=0.01, max_iter=300, random_state=0)

    def _probabilities(self, scores: Floats) -> Floats:
        others = scores[:, 1:]
        # For two classes the scores are -m and m, and (tanh(m) + 1) / 2 is expit(2m).
        gap = others.max(axis=1, keepdims=True) - scores[:, :1]
        return np.hstack([expit(-gap), expit(gap) * softmax(2 * others, axis=1)])

    def _quality(self, probabilities: Floats, correct: Bools) -> float:
        found = probabilities[:, 0] < 0.5
        right = correct[np.arange(len(correct)), 1 + probabilities[:, 1:].argmax(axis=1)]
        return float(2 * (found & right).sum() / max(1, found.sum() + (~correct[:, 0]).sum()))


class MaxentLearner(LinearLearner):
    """Multinomial logistic regression with a Gaussian prior. C is chosen by log-likelihood."""

    _binary_sides = np.array([-0.5, 0.5])

    def _estimator(self, c: float) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=c, solver="newton-cg", tol=1e-5, max_iter=50)

    def _probabilities(self, scores: Floats) -> Floats:
        return np.asarray(softmax(scores, axis=1))

    def _quality(self, probabilities: Floats, correct: Bools) -> float:
        return float(np.log((probabilities * correct).sum(axis=1) + 1e-12).mean())


def _single_answers(correct: Bools) -> tuple[Ints, Ints, Floats]:
    """Rows, classes and weights. A row that may be "none" is; other open rows are shared out."""
    answers = correct.copy()
    answers[correct[:, 0], 1:] = False
    rows, classes = np.nonzero(answers)
    return rows, classes, 1 / answers.sum(axis=1)[rows]
