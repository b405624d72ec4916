"""An argument's value, from its words, its trigger and the document's date.

It reads no tags, so that a Doc restored from its record gives the same values.
"""

import datetime as dt
import re
import warnings
from typing import Final

from spacy.tokens import Doc, Span

from ..chinese import has_chinese, is_chinese
from ..values.clock import is_clock_alone, only_day
from ..values.fillers import Value, qualified, quantity_value
from ..values.resolving import resolve_date
from ..values.spellings import dateline, read_moment
from ..values.tense import Tense, tense_of
from .chinese_valuing import chinese_date, chinese_quantity
from .layers import Mention
from .roles import is_money, is_place, is_time
from .spacing import text_of, words_before, words_from
from .state import read_meta

_OPENING_TOKENS: Final = 120
_REACH: Final = 40
_MEMORY: Final = 300
"""The words before a bare clock time in which its day is sought."""
_LIMITS: Final = {
    **{word: word for word in ("since", "until", "before", "after", "by")},
    **{"till": "until", "through": "until", "from": "since", "around": "about", "circa": "about"},
}
_ROUGHLY: Final = re.compile(r"(about|around|some|nearly|almost|roughly) .* ago\b")
_BEYOND: Final = re.compile(r"(more than|over|at least|less than) ")
_BOUND_BEFORE: Final = re.compile(r"\b(at least|more than|up to|as many as|nearly|almost)$")


def time_of_writing(doc: Doc) -> dt.datetime | None:
    """`meta["date"]`, else the text's dateline."""
    if given := read_meta(doc).get("date"):
        try:
            return read_moment(given)
        except ValueError:
            warnings.warn(
                f'meta["date"] is {given!r}, which names no one day, and is passed over. Write it '
                "as 2019-01-04.",
                stacklevel=1,
            )
    return dateline(doc[:_OPENING_TOKENS].text)


def value_of(role: str, span: Span, trigger: Mention) -> Value | None:
    if is_place(role):
        return None
    # A bare number is in the language of its trigger, and English may cite a Chinese word.
    if has_chinese(span.doc[trigger.start : trigger.end].text) or is_chinese(span.text):
        if is_time(role):
            written = time_of_writing(span.doc)
            return chinese_date(span, trigger, written.date() if written else None)
        return chinese_quantity(span, is_money=is_money(role))
    if is_time(role):
        return _date(span, trigger)
    bound = _BOUND_BEFORE.search(text_of(words_before(span.doc, span.start, 3)).lower())
    return quantity_value(f"{bound[0] if bound else ''} {span.text}", is_money=is_money(role))


def _date(span: Span, trigger: Mention) -> Value | None:
    doc, start = span.doc, span.start
    # The preposition may stand inside the span or before it.
    if len(span) > 1 and span[0].lower_ in _LIMITS:
        start += 1
    phrase = " ".join(doc[start : span.end].text.split())
    opener = text_of(words_before(doc, start, 1)).lower()
    if opener in ("between", "every", "each") or _BEYOND.match(phrase.lower()):
        return None
    written = time_of_writing(doc)
    today, tense = written.date() if written else None, _tense(span, trigger, opener)
    if tense == "past" and is_clock_alone(phrase):
        day = only_day(text_of(words_before(doc, start, _MEMORY)), today)
        return {"date": day} if day else None
    date = resolve_date(phrase, today, tense)
    limit = "about" if _ROUGHLY.match(phrase.lower()) else _LIMITS.get(opener)
    return qualified({"date": date}, limit) if date else None


def _tense(time: Span, trigger: Mention, opener: str) -> Tense | None:
    if opener == "since":
        return "past"
    doc = time.doc
    before = words_before(doc, trigger.start + 1, 1 + _REACH)
    first = max((n for n, word in enumerate(before) if word.is_sent_start), default=0)
    is_actual = None if trigger.realis is None else trigger.realis == "actual"
    tense = tense_of(
        text_of(before[first:-1]),
        doc[trigger.start : trigger.end].text,
        text_of([word for word in words_from(doc, trigger.end, _REACH) if word.i < time.start]),
        is_actual=is_actual,
    )
    # What has been put off "until Monday", or set "for Monday", may look either way.
    return None if tense == "past" and opener in ("until", "till", "for") else tense
