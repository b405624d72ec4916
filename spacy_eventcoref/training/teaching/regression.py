"""Fit a classifier, and correct its probabilities by cross-validation."""

from dataclasses import dataclass, replace
from typing import Any, Final, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, softmax

from ...arrays import Bools, Floats, Ints
from ...scorers.classic.learners.rows import Rows, Vocabulary, indicator_matrix
from ...scorers.taught.classifier import RULED_OUT, Classifier, corrected, log_odds, with_support

FOLDS: Final = 5
ALWAYS_TRAINING: Final = -1

_STEPS: Final = 50
_SPARSE_SCALE: Final = 0.2
_PRIOR_STRENGTH: Final = 4.0
_HEAVIEST: Final = 8.0


class Recipe(NamedTuple):
    penalty: float
    usual: tuple[float, float]
    """The correction that stands where the examples are too few to tell."""
    balanced: bool = False
    """Whether the classes weigh alike. A few articles say little of how common each one is."""


@dataclass(frozen=True)
class Choices:
    rows: Rows
    answers: Ints
    """0 is "none"."""
    offered: Bools
    """Shape (rows, classes but "none"). A class is not offered where nobody looked for it."""
    weights: Floats
    folds: Ints

    def take(self, index: Bools) -> "Choices":
        arrays: tuple[Any, ...] = self.answers, self.offered, self.weights, self.folds
        return Choices(self.rows.take(index), *(array[index] for array in arrays))


def cross_validated(
    choices: Choices, recipe: Recipe, texts: Ints | None = None
) -> tuple[Classifier, Floats]:
    """Also gives each row's probabilities from a classifier that did not see its fold.

    `texts` has the first row of each text, if the rows are words that support each other.
    """
    scores = np.full(choices.offered.shape, RULED_OUT)
    is_judged = np.zeros(len(scores), dtype=bool)
    for fold in np.unique(choices.folds[choices.folds != ALWAYS_TRAINING]):
        held = choices.folds == fold
        seen = np.isin(np.arange(1, 1 + choices.offered.shape[1]), choices.answers[~held])
        if seen.any():
            classifier = fit(choices.take(~held), recipe)
            scores[held] = classifier.scores(choices.rows.take(held), choices.offered[held] & seen)
            # A class that the other folds lack says nothing of how sure the classifier should be.
            is_judged[held] = np.append(True, seen)[choices.answers[held]]
    if texts is not None:
        scores = np.vstack([with_support(own) for own in np.split(scores, texts[1:])])
    features = np.column_stack([log_odds(scores), np.ones(len(scores))])[is_judged]
    correction = fit_near(features, choices.answers[is_judged] > 0, np.array(recipe.usual))
    classifier = replace(fit(choices, recipe), correction=correction)
    return classifier, corrected(scores, correction)


def fit(choices: Choices, recipe: Recipe) -> Classifier:
    """Multinomial logistic regression. scikit-learn's cannot leave out a class row by row."""
    answers, classes = choices.answers, choices.offered.shape[1]
    known = Vocabulary(np.setdiff1d(choices.rows.sparse[answers > 0], np.zeros(1, np.uint64)))
    sparse = indicator_matrix(known.columns(choices.rows.sparse), len(known)) * _SPARSE_SCALE
    mean = choices.rows.dense.mean(axis=0)
    dense, weights = choices.rows.dense - mean, choices.weights.astype(np.float32)
    truth = answers[:, None] == np.arange(1, 1 + classes)
    counts, penalty = truth.sum(axis=0), recipe.penalty
    if recipe.balanced and counts.any():
        shares = (counts[counts > 0].mean() / counts.clip(min=1)).clip(max=_HEAVIEST)
        weights *= np.append(1, shares)[answers]
    prior = np.log((weights @ truth + 0.5) / (weights @ choices.offered + 1)).astype(np.float32)
    offsets = np.where(choices.offered, prior, np.float32(RULED_OUT))

    def parts(flat: Floats) -> list[Floats]:
        matrix = flat.reshape(-1, classes).astype(np.float32)
        return np.split(matrix, [len(known), -1])

    def loss(flat: Floats) -> tuple[float, Floats]:
        of_sparse, of_dense, bias = parts(flat)
        scores = sparse @ of_sparse + dense @ of_dense + bias * _SPARSE_SCALE + offsets
        chances = softmax(np.pad(scores, ((0, 0), (1, 0))), axis=1)
        errors = (chances[:, 1:] - truth) * weights[:, None]
        slopes = np.vstack([sparse.T @ errors, dense.T @ errors, errors.sum(0) * _SPARSE_SCALE])
        surprise = -np.log(chances[np.arange(len(answers)), answers].astype(float) + 1e-12)
        shrunk = np.append(flat[:-classes], np.zeros(classes))
        return weights @ surprise + penalty * shrunk @ shrunk / 2, slopes.ravel() + penalty * shrunk

    start = np.zeros((len(known) + dense.shape[1] + 1) * classes)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    of_sparse, of_dense, bias = parts(best)
    bias = bias[0] * _SPARSE_SCALE + prior - mean @ of_dense
    return Classifier(known.hashes, of_sparse * _SPARSE_SCALE, of_dense, bias)


def fit_near(features: Floats, answers: Bools, usual: Floats) -> Floats:
    """A few logistic weights, which leave the usual ones only as far as the answers demand."""
    signs = np.where(answers, 1, -1)

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins, change = signs * (features @ weights), weights - usual
        slopes = _PRIOR_STRENGTH * change - (signs * expit(-margins)) @ features
        return _PRIOR_STRENGTH * change @ change / 2 - log_expit(margins).sum(), slopes

    # The first feature is a classifier's own opinion, which must not be turned round.
    bounds = [(usual[0] / 5, None), *[(None, None)] * (len(usual) - 1)]
    return np.asarray(minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds).x)
