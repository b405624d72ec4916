"""The day of a bare time such as "9 p.m.", which news leaves to the sentences before it."""

import datetime as dt
import re
from typing import Final

from .resolving import resolve_date
from .spellings import DAY, MONTH
from .tense import tense_of

_CLOCK_ALONE: Final = re.compile(
    r"((at|about|around|approximately|just|shortly|before|after) )*"
    r"\d\d?([:.]?\d\d)? ?([ap]\.?m\.?|utc|gmt)( \(?([a-z]{2,3}t|utc|local time)\)?)?"
)
_NAMED_DAY: Final = re.compile(
    rf"""\b((last|next|that|following|previous)\ )?
    ( (mon|tues|wednes|thurs|fri|satur|sun)day(?!,?\ ({MONTH}\ )?\d+\b(?![:.]\d))
    | yesterday | today | tonight | tomorrow | (last|this)\ (night|morning|afternoon|evening)
    | ({MONTH}\ {DAY} | {DAY}\ {MONTH})(,?\ \d{{4}})? )\b""",
    re.VERBOSE,
)


def is_clock_alone(phrase: str) -> bool:
    return bool(_CLOCK_ALONE.fullmatch(" ".join(phrase.lower().split())))


def only_day(text: str, today: dt.date | None) -> str | None:
    """The day that a text names, if it names no other, and none that is still to come."""
    text = " ".join(text.lower().split())
    days = set()
    for found in _NAMED_DAY.finditer(text):
        before = text[: found.start()].rpartition(". ")[2]
        is_past = tense_of(before, "", "", is_actual=None) == "past"
        days.add(resolve_date(found[0], today, "past") if is_past else None)
    return days.pop() if len(days) == 1 else None
