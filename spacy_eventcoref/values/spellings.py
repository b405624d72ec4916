"""The day on which a text was written, from a field or from its dateline."""

import datetime as dt
import re
from contextlib import suppress
from functools import lru_cache
from typing import Final, Literal, TypeAlias

from dateutil import parser

from ..chinese import has_chinese, standard

Order: TypeAlias = Literal["dmy", "mdy"]

_FIRST_DAY_OF_SPREADSHEETS: Final = dt.datetime(1899, 12, 30)
_SERIALS: Final = range(10_000, 80_000)
"""From 1927 to 2119. A smaller number is more likely a year."""
_NUMBER: Final = re.compile(r"(\d+)([.,]\d+)?")
_DAY_AND_MONTH: Final = re.compile(r"\D*(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|\d{4})\b")
# Whatever a spelling leaves out differs between these two.
_STAND_INS: Final = dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 2)

MONTH: Final = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DAY: Final = r"\d\d?(?:st|nd|rd|th)?"
_DATELINE: Final = re.compile(
    rf"""^[ \t]*
    (?: (?:first\ |last\ )?(?:published|posted|updated|date)\b[^\n\d]{{0,40}}?
      | by\ [^\n\d]{{1,60}}?[,|·–—-]\ ?
      | (?-i:[A-Z][\w.'-]*(?:,?\ \(?[A-Z][\w.'-]*\)?){{0,4}})(?:,|\ ?[(|–—-]+)\ ?
    )?
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}}\.?,?\ )?
    (?P<day>\d{{4}}-\d\d-\d\d | {MONTH}\ {DAY}\ ?,?\ \d{{4}} | {DAY}\ {MONTH},?\ \d{{4}})
    (?= \.?[ \t]*\r?$ | \ ?[()/|·–—:-] | ,?\ (?:at\ )?\d\d?[:.]\d\d | T\d\d )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_CHINESE_DAY: Final = re.compile(
    r"(\d{4})年(\d\d?)月(\d\d?)[日号]\D{0,6}?(\d\d?:\d\d(?::\d\d)?)?(?:\D*$)"
)
# As 【2020年8月31日讯】, 发布时间：2019-07-02 10:30, or a line with the date and its source.
_CHINESE_DATELINE: Final = re.compile(
    r"(?:[^。，]{0,30}?(?:时间|日期|发布|更新|来源：\S+)[： ]*"
    r"|[【（]?\w{0,15}?(?=\d[^ ]{7,10}[电讯]))?"
    r"(\d{4})[年./-](\d\d?)[月./-](\d\d?)日?"
    r"(?:[电讯]| ?(?:星期. ?)?(?:\d\d?:\d\d(?::\d\d)?)?(?:$| ?[|/]| ?来源| [^。，]*$))"
)
_OPENING_LINES: Final = 4
_OPENING_CHARACTERS: Final = 600


class AmbiguousDate(ValueError):
    """Day and month could be either way round."""


def read_moment(value: object, order: Order | None = None) -> dt.datetime:
    """The day and time that a cell or field spells. Raises ValueError if it names no whole day."""
    text = " ".join(str(value).split())
    if found := _CHINESE_DAY.match(_closed_up(text) if has_chinese(text) else ""):
        text = "{}-{}-{} {}".format(*found.groups(""))
    return _moment(text, order)


@lru_cache(maxsize=256)
def _moment(text: str, order: Order | None) -> dt.datetime:
    try:
        if (number := _NUMBER.fullmatch(text)) and len(number[1]) not in (8, 12, 14):
            return _counted(float(text.replace(",", ".")))
        order = order_shown(text) or order
        parts = _DAY_AND_MONTH.match(text)
        if parts and order is None and int(parts[1]) != int(parts[3]):
            raise AmbiguousDate(text)
        first: dt.datetime
        first, second = (
            parser.parse(text, default=day, dayfirst=bool(parts) and order == "dmy", tzinfos=_zone)
            for day in _STAND_INS
        )
        # An offset of a day or more fails only when it is used.
        first.utcoffset()
    except ArithmeticError as error:
        raise ValueError(text) from error
    if first.date() != second.date():
        raise ValueError(text)
    return first


def in_iso(moment: dt.datetime) -> str:
    """The day alone, unless it has a time."""
    return (
        moment.isoformat(timespec="seconds") if moment.time() != dt.time() else f"{moment.date()}"
    )


def order_shown(value: object) -> Order | None:
    """The order that a spelling such as 25/1/2019 gives away. With dots, the day comes first."""
    parts = _DAY_AND_MONTH.match(str(value))
    if parts is None or min(int(parts[1]), int(parts[3])) > 12:
        return None
    if int(parts[3]) > 12:
        return "mdy"
    return "dmy" if int(parts[1]) > 12 or parts[2] == "." else None


def _zone(name: str | None, offset: int | None) -> int | None:
    """A zone's name alone, such as CST, may mean several."""
    return offset


def _counted(number: float) -> dt.datetime:
    """A spreadsheet's serial number, or the seconds or milliseconds since 1970."""
    if int(number) in _SERIALS:
        return _FIRST_DAY_OF_SPREADSHEETS + dt.timedelta(seconds=round(number * 86_400))
    digits = len(str(int(number)))
    if digits not in (9, 10, 13):
        raise ValueError(number)
    seconds = number / 1000 if digits == 13 else number
    return dt.datetime.fromtimestamp(seconds, dt.timezone.utc)


def dateline(opening: str) -> dt.datetime | None:
    """A whole date that stands apart in the first lines. One inside a sentence dates an event."""
    lines = [" ".join(line.split()) for line in opening[:_OPENING_CHARACTERS].splitlines()]
    for line in [*filter(None, lines)][:_OPENING_LINES]:
        if found := _DATELINE.match(line):
            with suppress(ValueError):
                return read_moment(found["day"])
        elif has_chinese(opening) and (found := _CHINESE_DATELINE.match(_closed_up(line))):
            with suppress(ValueError):
                return read_moment("-".join(found.groups()))
    return None


def _closed_up(text: str) -> str:
    """In the standard spelling, and without the spaces of 7 月 2 日."""
    return re.sub(r"(?<=\d) (?=[年月日号])|(?<=[年月【]) ", "", standard(text))
