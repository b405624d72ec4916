"""Counts that add up over documents. A corpus's score divides the sums; it is never a mean."""

from dataclasses import dataclass
from operator import add
from typing import Any, Literal, TypeAlias, TypeVar

PRF: TypeAlias = dict[str, float]
"""Precision, recall and F1 under "p", "r" and "f", as fractions of 1."""

AnyCounts = TypeVar("AnyCounts", bound="Counts")


def divide(numerator: float, denominator: float) -> float:
    """Division where x / 0 is 0, as in the official scorers."""
    return numerator / denominator if denominator else 0.0


def prf(precision: float, recall: float) -> PRF:
    return {"p": precision, "r": recall, "f": divide(2 * precision * recall, precision + recall)}


@dataclass(frozen=True)
class Counts:
    """A row of numbers that works with `+` and `sum`."""

    values: tuple[float, ...]

    def __add__(self: AnyCounts, other: AnyCounts) -> AnyCounts:
        if type(other) is not type(self):
            return NotImplemented
        return type(self)(tuple(map(add, self.values, other.values)))

    def __radd__(self: AnyCounts, zero: Literal[0]) -> AnyCounts:
        return self if zero == 0 else NotImplemented

    @property
    def gold(self) -> float:
        """How many items there were to find."""
        raise NotImplementedError

    def scores(self) -> dict[str, Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class MatchCounts(Counts):
    """Correct, predicted and gold items. With no arguments, the counts of nothing."""

    values: tuple[float, ...] = (0, 0, 0)

    @property
    def predicted(self) -> float:
        return self.values[1]

    @property
    def gold(self) -> float:
        return self.values[2]

    def scores(self) -> PRF:
        correct, predicted, gold = self.values
        return prf(divide(correct, predicted), divide(correct, gold))


@dataclass(frozen=True)
class FactCounts(Counts):
    """Right and shown facts; found and gold ones. Two shown facts can be one gold fact."""

    values: tuple[float, ...] = (0, 0, 0, 0)

    @property
    def gold(self) -> float:
        return self.values[3]

    def scores(self) -> dict[str, float]:
        """Also "weighted_f", in which a false fact counts as two missed ones."""
        right, found = divide(*self.values[:2]), divide(*self.values[2:])
        return prf(right, found) | {"weighted_f": divide(3 * right * found, right + 2 * found)}


def count_matches(*, correct: float, predicted: int, gold: int) -> MatchCounts:
    return MatchCounts((correct, predicted, gold))
