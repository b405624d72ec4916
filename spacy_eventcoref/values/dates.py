"""Dates as far as a phrase states them. Nothing here knows when the text was written."""

import re
from functools import lru_cache
from typing import Final

from dateutil.parser import parserinfo

from ..chinese import has_chinese, spelled
from .chinese_dates import read_chinese_date
from .numerals import in_digits
from .stated import UNITS
from .stated import StatedDate as StatedDate

_NAMES: Final = parserinfo()
_ISO: Final = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_WORD: Final = re.compile(r"\d+(?::\d+|s\b|\s*[ap]\.?m\b)?|[a-z]+")
_SPANS: Final = re.compile(
    r"\b(since|until|till|before|after|between|through|to|and|or|every|each|past|over)\b|\d[-–]\d"
)
"""A phrase with one of these names a stretch of time, or one that is measured from another."""
_NAMED_DAYS: Final = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_STEPS: Final = {"last": -1, "this": 0, "next": 1}
_STEP: Final = re.compile(r"\b(last|this|next) (week|month|year|night|morning|afternoon|evening)\b")
_AGO: Final = re.compile(r"\b(\d+|a) (day|week|month|year)s? ago\b")
_YEARS: Final = range(1500, 2200)


@lru_cache(maxsize=4096)
def read_date(phrase: str) -> StatedDate | None:
    """What a phrase such as "early Friday" or "May 2012" says; None if it names no one date."""
    if has_chinese(phrase):
        return read_chinese_date(spelled(phrase))
    phrase = " ".join(phrase.lower().split())
    if iso := _ISO.search(phrase):
        return StatedDate(int(iso[1]), int(iso[2]), int(iso[3]))
    if _SPANS.search(phrase):
        return None
    phrase = in_digits(phrase)
    words = [word for word in _WORD.findall(phrase) if word not in ("of", "st", "nd", "rd", "th")]
    numbers = [int(word) if word.isdecimal() and len(word) < 5 else 0 for word in words]
    month = day = None
    for place, word in enumerate(words):
        if month := _NAMES.month(word):
            beside = numbers[place + 1 : place + 2] + numbers[max(place - 1, 0) : place]
            day = next((number for number in beside if 1 <= number <= 31), None)
            break
    year = next((number for number in numbers if number in _YEARS), None)
    weekday = next((x for x in map(_NAMES.weekday, words) if x is not None), None)
    date = StatedDate(year, month, day, weekday, *_shift(phrase, words))
    return None if date == StatedDate() else date


def _shift(phrase: str, words: list[str]) -> tuple[str | None, int | None]:
    if named := [_NAMED_DAYS[word] for word in words if word in _NAMED_DAYS]:
        return "day", named[0]
    if step := _STEP.search(phrase):
        return step[2] if step[2] in UNITS else "day", _STEPS[step[1]]
    if ago := _AGO.search(phrase):
        return ago[2], -1 if ago[1] == "a" else -int(ago[1])
    return None, None
