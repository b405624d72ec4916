"""A date or a quantity as a phrase states it, in any language."""

from typing import Final, Literal, NamedTuple, TypeAlias

Bound: TypeAlias = Literal["at least", "at most", "about"]

UNITS: Final = ("day", "week", "month", "year")
# By what factor two reports of one quantity may differ.
_ROUNDING: Final = 1.1
_ESTIMATE: Final = 1.25
_TOLL: Final = 10.0
_OPEN_END: Final = 10.0


class Quantity(NamedTuple):
    number: float
    currency: str | None = None
    """An ISO 4217 code; None for a count."""
    bound: Bound | None = None

    def clashes_with(self, other: "Quantity", *, may_rise: bool = False) -> bool:
        """Amounts in two currencies cannot be compared, and so never clash."""
        low, high = sorted((self, other), key=lambda quantity: quantity.number)
        leeway = _TOLL if may_rise else _ESTIMATE if low.bound or high.bound else _ROUNDING
        if low.bound == "at least" or high.bound == "at most":
            leeway *= _OPEN_END
        return self.currency == other.currency and high.number > low.number * leeway


class StatedDate(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    """Monday is 0."""
    unit: str | None = None
    shift: int | None = None
    """In `unit`s from the day of writing: "last year" is -1 year."""

    @property
    def is_near(self) -> bool:
        """News names a day by its weekday, or as "yesterday", only within a week."""
        return (self.weekday is not None or self.unit == "day") and self.month is None

    @property
    def is_far(self) -> bool:
        """And it does not call such a day "2004", "May" or "last year"."""
        is_coarse = self.day is None and (self.year, self.month) != (None, None)
        return (is_coarse and self.weekday is None) or (self.unit in UNITS[2:] and bool(self.shift))

    def clashes_with(self, other: "StatedDate") -> bool:
        parts = [*zip(self[:4], other[:4], strict=True)]
        if self.unit == other.unit:
            parts.append((self.shift, other.shift))
        if any(None not in pair and pair[0] != pair[1] for pair in parts):
            return True
        return (self.is_near and other.is_far) or (self.is_far and other.is_near)
