"""When and where a report says that its event happened."""

import calendar
import datetime as dt
from collections.abc import Callable
from typing import Final, NamedTuple

from ..doc.roles import is_place, is_time
from ..values.dates import read_date
from .reports import Fact, Report

EARLIEST, LATEST = dt.date.min.toordinal(), dt.date.max.toordinal()
ANY_WEEKDAY: Final = 0b1111111

_TIME_ZONES: Final = 1


class When(NamedTuple):
    """The days on which it may lie. A report that gives two days allows those between them."""

    first: int = EARLIEST
    last: int = LATEST
    weekdays: int = ANY_WEEKDAY
    """A bit for each. An undated article's "Monday" still clashes with "Thursday"."""


def times_of(report: Report) -> list[Fact]:
    return _own_or_causes(report, is_time)


def places_of(report: Report) -> list[Fact]:
    return _own_or_causes(report, is_place)


def _own_or_causes(report: Report, is_wanted: Callable[[str], bool]) -> list[Fact]:
    """In "the blast killed nine", the deaths have the time and the place of the blast.

    A cause that follows, as in "died of injuries from the crash", may lie long before.
    """
    if own := [fact for fact in report.facts if is_wanted(fact.role)]:
        return own
    for fact in report.facts:
        is_first = fact.role == "Cause" and fact.evidence[0] == fact.extent
        if is_first and (cause := report.article.report_at(fact.extent)):
            return [fact for fact in cause.facts if is_wanted(fact.role)]
    return []


def dates_in(times: list[Fact]) -> list[str]:
    """The dates on which it happened: "since 2011" gives none."""
    values = [fact.value for fact in times if fact.value]
    return [value["date"] for value in values if "qualifier" not in value]


def days_of(date: str) -> tuple[int, int]:
    year, *rest = map(int, date.split("-"))
    months = rest[:1] * 2 or [1, 12]
    days = rest[1:] * 2 or [1, calendar.monthrange(year, months[1])[1]]
    first, last = (dt.date(year, *pair).toordinal() for pair in zip(months, days, strict=True))
    return first, last


def when_of(report: Report) -> When:
    times, written = times_of(report), report.article.day
    if spans := [days_of(date) for date in dates_in(times)]:
        first, last = min(first for first, _ in spans), max(last for _, last in spans)
        days = range(first, min(last + 1, first + 7))
        return When(first, last, sum(1 << dt.date.fromordinal(day).weekday() for day in days))
    stated = [read_date(fact.text) for fact in times if fact.value is None]
    weekdays = sum({1 << date.weekday for date in stated if date and date.weekday is not None})
    last = written.toordinal() + _TIME_ZONES if written and report.realis == "actual" else LATEST
    return When(EARLIEST, last, weekdays or ANY_WEEKDAY)
