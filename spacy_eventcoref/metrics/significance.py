"""Whether one system beats another on the same documents."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from .counts import AnyCounts


class Interval(NamedTuple):
    """A difference in corpus scores and its confidence interval."""

    difference: float
    low: float
    high: float


class TTest(NamedTuple):
    """The mean per-document difference and its two-sided p-value."""

    mean_difference: float
    p_value: float


def paired_bootstrap(
    system: Sequence[AnyCounts],
    baseline: Sequence[AnyCounts],
    score: Callable[[AnyCounts], float],
    *,
    confidence: float = 0.95,
    samples: int = 2000,
    seed: int = 0,
) -> Interval:
    """The percentile interval of system minus baseline, resampling whole documents."""
    _check_paired(system, baseline)
    size, kind = len(system), type(system[0])
    draws = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), samples)
    weights = np.vstack([np.ones(size), draws])

    def scores(documents: Sequence[AnyCounts]) -> list[float]:
        totals = weights @ np.array([counts.values for counts in documents], dtype=float)
        return [score(kind(tuple(row))) for row in totals.tolist()]

    observed, *resampled = np.subtract(scores(system), scores(baseline))
    low, high = np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(float(observed), float(low), float(high))


def paired_t_test(
    system: Sequence[AnyCounts],
    baseline: Sequence[AnyCounts],
    score: Callable[[AnyCounts], float],
) -> TTest:
    """Student's paired test on per-document scores. One document is no evidence: p is 1."""
    _check_paired(system, baseline)
    differences = np.subtract([score(c) for c in system], [score(c) for c in baseline])
    mean, size = float(differences.mean()), len(differences)
    if size < 2 or not differences.any():
        return TTest(mean, 1.0)
    standard_error = float(differences.std(ddof=1)) / size**0.5
    if not standard_error:
        return TTest(mean, 0.0)
    return TTest(mean, float(2 * stdtr(size - 1, -abs(mean) / standard_error)))


def _check_paired(system: Sequence[object], baseline: Sequence[object]) -> None:
    if not system or len(system) != len(baseline):
        raise ValueError(
            "A paired test needs the same documents from both systems, and at least one; "
            f"got {len(system)} and {len(baseline)}."
        )
