"""Make each head's probabilities as sure as it is right, on lessons that it never saw."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from ...arrays import Bools, Floats
from ...doc.gold import TrainingDoc
from ...scorers.network.head import Head
from ...scorers.network.scorer import NetworkScorer
from .preparing import Ontology, prepare_lesson

_Answered = tuple[Floats, Bools, Bools]
"""Logits, the known options and the correct ones."""


def calibrate(scorer: NetworkScorer, dev: Iterable[TrainingDoc]) -> dict[str, tuple[float, float]]:
    """Gives each head's factor on its logits, and what was added to all but that of "none"."""
    ontology = Ontology(scorer.labels, scorer.subtype_roles)
    answered: dict[str, list[_Answered]] = {}
    for item in dev:
        for name, exercise in prepare_lesson(item, ontology, scorer).exercises.items():
            logits = scorer.heads[name].scores(scorer.encoder(item.doc), exercise.question)
            rows = (exercise.known != exercise.correct).any(axis=1)
            found = logits[rows], exercise.known[rows], exercise.correct[rows]
            answered.setdefault(name, []).append(found)
    changes = {name: fit_scaling(found) for name, found in answered.items()}
    for name, (factor, shift) in changes.items():
        scorer.heads[name] = _scaled(scorer.heads[name], factor, shift)
    return changes


def fit_scaling(answered: list[_Answered]) -> tuple[float, float]:
    width = max(logits.shape[1] for logits, _, _ in answered)
    logits, known, correct = (
        np.vstack([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in parts])
        for parts in zip(*answered, strict=True)
    )
    logits, is_something = np.where(known, logits, 0).astype(float), np.arange(width) > 0

    def loss(values: Floats) -> float:
        scaled = logits * values[0] + values[1] * is_something
        return float((logsumexp(scaled, 1, known) - logsumexp(scaled, 1, correct)).mean())

    factor, shift = minimize(loss, [1, 0], bounds=[(0.25, 2), (-3, 3)], tol=1e-8).x
    return float(factor), float(shift)


def _scaled(head: Head, factor: float, shift: float) -> Head:
    weights = dict(head.state["weights"])
    for name in ("output", "direct", "bias"):
        weights[name] = weights[name].astype(np.float32) * np.float32(factor)
    # A ranker's one output is that of an option; a classifier's first is that of "none".
    weights["bias"][min(len(weights["bias"]) - 1, 1) :] += shift
    return Head(head.state | {"weights": weights})
