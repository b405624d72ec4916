"""The value of a Chinese argument. It reads characters, so any tokens give the same."""

import datetime as dt
import re
from typing import Final

from spacy.tokens import Span

from ..chinese import is_traditional, spelled, standard
from ..values.chinese_quantities import BOUND, read_chinese_quantity
from ..values.dates import read_date
from ..values.fillers import Value, qualified, value_of_quantity
from ..values.resolving import resolve_date
from ..values.tense import Tense
from .layers import Mention

_REACH: Final = 120
"""The tokens on each side that count as a filler's context."""
_BEFORE: Final = {
    "since": "自从|[自从]",
    "until": "截[至止]到?|直[至到]|[至到]",
    "about": "大?约在?于?",
}
_AFTER: Final = {
    "since": "以来|起|开始|至今",
    "about": "前后|左右",
    "before": "[之以]?前",
    "after": "[之以]?后",
}
_RANGE_OPENS: Final = re.compile("至(?!今)|[到—~-]")
_RANGE_CLOSES: Final = re.compile("[年月日号][至到—~-]$|每$")
_AHEAD: Final = re.compile("将(?![近军其])|拟|定于|定在|计划|预计|预定|准备|打算|有望")
_STANDS_FREE: Final = rf"^|[\W已并于但]|{_AHEAD.pattern}|延期|推迟|持续"
"""What comes before a 自 or 至 that is a word of its own, and not that of 来自 or 甚至."""
_WAS_AHEAD: Final = re.compile("原定|原计划|原本|曾")
_SENTENCE_END: Final = re.compile("[。！？\n]")
_YEAR: Final = re.compile(r"(\d{4})年")
_MONTH: Final = re.compile(r"(\d\d?)月")
_OTHER_DOLLARS: Final = re.compile("港[幣元]|[台臺][灣北中南]|香港|澳門|高雄|新北")


def chinese_quantity(span: Span, *, is_money: bool) -> Value | None:
    before, after = _context(span)
    phrase = spelled(span.text)
    bound = re.search(f"{BOUND}(?:有|造成|导致)?$", standard(before[-8:]))
    quantity = read_chinese_quantity(re.sub("造成|导致", "", bound[0] if bound else "") + phrase)
    if quantity is None or (is_money and not quantity.currency):
        return None
    is_yuan = quantity.currency == "CNY" and "人民币" not in phrase
    if is_yuan and _is_of_taiwan_or_hong_kong(before + span.text + after):
        return None
    return value_of_quantity(quantity)


def chinese_date(span: Span, trigger: Mention, today: dt.date | None) -> Value | None:
    before, after = map(standard, _context(span))
    before = before.rstrip()
    if _RANGE_CLOSES.search(before) or _RANGE_OPENS.match(after):
        return None
    phrase, limit = _without_limit(before, spelled(span.text), after)
    date = resolve_date(phrase, today, _tense(span, trigger, limit))
    if date is None or not _fits_the_story(phrase, date, before):
        return None
    return qualified({"date": date}, limit)


def _without_limit(before: str, phrase: str, after: str) -> tuple[str, str | None]:
    """The date's own words, and its qualifier, which may stand inside the phrase or beside it."""
    limit = None
    for name, words in _BEFORE.items():
        if inside := re.match(words, phrase):
            phrase = phrase[inside.end() :]
        if inside or re.search(f"(?:{_STANDS_FREE})(?:{words})$", before):
            limit = limit or name
    for name, words in _AFTER.items():
        if read_date(phrase) is None and (inside := re.search(f"(?:{words})$", phrase)):
            phrase, limit = phrase[: inside.start()], name
        elif re.match(f"(?:{words})[，将对在]", after) and not re.search("[时点分]$", phrase):
            limit = limit or name
    return phrase, limit


def _context(span: Span) -> tuple[str, str]:
    doc = span.doc
    before = doc[max(span.start - _REACH, 0) : span.start].text
    return before, doc[span.end : span.end + _REACH].text


def _is_of_taiwan_or_hong_kong(text: str) -> bool:
    """There, 元 is their own dollar."""
    return "台币" in standard(text) or bool(_OTHER_DOLLARS.search(text) and is_traditional(text))


def _tense(time: Span, trigger: Mention, limit: str | None) -> Tense | None:
    """Verbs have no tense, so what did happen is past, and a plan needs a word that says so."""
    if trigger.realis == "actual":
        return None if limit == "until" else "past"
    before, _ = _context(time.doc[max(trigger.start, time.start) : trigger.end])
    clause = _SENTENCE_END.split(standard(before))[-1]
    return "future" if _AHEAD.search(clause) and not _WAS_AHEAD.search(clause) else None


def _fits_the_story(phrase: str, date: str, before: str) -> bool:
    """In a story of 2013年4月, a bare 21日 or 5月2日 is not the one nearest the day of writing."""
    stated = read_date(phrase)
    if stated is None or stated.year or stated.unit or stated.weekday is not None:
        return True
    year, month, *_ = map(int, date.split("-"))
    years = _YEAR.findall(before.rpartition("\n")[2]) or [year]
    months = ([] if stated.month else _MONTH.findall(before)) or [month]
    return int(years[-1]) == year and (int(months[-1]) - month) % 12 in (0, 1, 11)
