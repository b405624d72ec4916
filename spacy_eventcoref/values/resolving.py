"""From the date that a phrase states to the day, month or year that it means."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from dateutil.relativedelta import relativedelta

from .dates import StatedDate, read_date
from .tense import Tense

_CLOCK: Final = re.compile(
    r"\b\d{4} ?(gmt|utc|hrs|hours|local|[a-z]{1,2}[sd]t)\b|\b\d\d?([:.]\d\d)? ?[ap]\.?m\b"
    r"|\b((just|shortly) )?(before|after) (?=\d|noon|midnight|dawn)"
)
_FROM_ANOTHER_DAY: Final = re.compile(
    r"\b(that|same|following|previous|preceding|prior|the (last|next)|"
    r"(day|week|month|year)s? (earlier|later)|"
    r"(black|good|easter|palm|ash|bloody|super|cyber|first|second|third|final) \w+day)\b"
)
_STEP: Final = re.compile(r"\b(last|this past|next|this coming)\b")
_NEAR_DAYS: Final = 60
"""Where the tense is unknown, a month or a day of a month is taken only if it is this close."""
_TIME_ZONES: Final = dt.timedelta(days=1)
_LENGTHS: Final = {"day": 10, "month": 7, "year": 4}


def resolve_date(phrase: str, today: dt.date | None, tense: Tense | None) -> str | None:
    """As 2019-01-04, 2019-01 or 2019. None wherever the words leave a doubt."""
    phrase = _CLOCK.sub(" ", " ".join(phrase.lower().split()))
    stated = read_date(phrase)
    if stated is None:
        return None
    # There is no 30 February, nor a year 0.
    with suppress(ValueError, OverflowError):
        if stated.year and stated.unit is None and (stated.month or stated.weekday is None):
            return _written(stated, stated.year)
        if today and not (stated.year or _FROM_ANOTHER_DAY.search(phrase)):
            return _relative(stated, phrase, today, tense)
    return None


def _written(stated: StatedDate, year: int) -> str:
    day = dt.date(year, stated.month or 1, stated.day or 1)
    return day.isoformat()[: _LENGTHS["day" if stated.day else "month" if stated.month else "year"]]


def _relative(stated: StatedDate, phrase: str, today: dt.date, tense: Tense | None) -> str | None:
    if stated.unit and stated.shift is not None:
        moved = today + relativedelta(**{f"{stated.unit}s": stated.shift})
        if stated.unit == "year" and stated.weekday is None:
            return _written(stated, moved.year)
        if stated.month is None:
            return _shifted(stated, moved)
    if stated.day and not stated.month:
        return _bare_day(stated.day, today, tense)
    step = None if stated.unit else _STEP.search(phrase)
    if step:
        tense = "past" if step[1].endswith("st") else "future"
    days = [*_readings(stated, today)]
    if stated.month and not stated.day:
        today = today.replace(day=1)
    leeway = _TIME_ZONES if stated.day else dt.timedelta()
    fitting = [
        day
        for day in days
        if not (step and day == today)
        and (tense != "past" or day <= today + leeway)
        and (tense != "future" or day >= today - leeway)
        and (tense or abs(day - today).days <= (_NEAR_DAYS if stated.month else 0))
    ]
    day = min(fitting, key=lambda day: abs(day - today), default=None)
    if day is None or stated.weekday not in (None, day.weekday()):
        return None
    return _written(stated, day.year) if stated.month else day.isoformat()


def _shifted(stated: StatedDate, moved: dt.date) -> str | None:
    """A week is no day, month or year, unless a weekday picks one of its days."""
    if stated.unit == "week" and stated.weekday is not None:
        return (moved + dt.timedelta(days=stated.weekday - moved.weekday())).isoformat()
    if stated.unit == "month" and stated.day:
        return moved.replace(day=stated.day).isoformat()
    if stated.unit not in _LENGTHS or stated.weekday not in (None, moved.weekday()):
        return None
    return moved.isoformat()[: _LENGTHS[stated.unit]]


def _bare_day(number: int, today: dt.date, tense: Tense | None) -> str | None:
    """Chinese news leaves out the month of a day that is near."""
    steps = {"past": range(-20, 2), "future": range(-1, 21), None: range(-7, 8)}[tense]
    days = (today + dt.timedelta(days=step) for step in steps)
    return next((day.isoformat() for day in days if day.day == number), None)


def _readings(stated: StatedDate, today: dt.date) -> Iterator[dt.date]:
    if stated.month is None:
        days = (today + dt.timedelta(days=step) for step in range(-7, 8))
        yield from (day for day in days if day.weekday() == stated.weekday)
        return
    for year in range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            yield dt.date(year, stated.month, stated.day or 1)
