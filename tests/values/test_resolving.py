import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.values.clock import only_day
from spacy_eventcoref.values.fillers import in_words, quantity_value
from spacy_eventcoref.values.resolving import resolve_date
from spacy_eventcoref.values.tense import tense_of

FRIDAY = dt.date(2019, 1, 4)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAYS = st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1))


@pytest.mark.parametrize(
    ("phrase", "past", "future"),
    [
        ("Monday", "2018-12-31", "2019-01-07"),
        ("Friday", "2019-01-04", "2019-01-04"),
        ("10:30 p.m. Monday", "2018-12-31", "2019-01-07"),
        ("last Friday", "2018-12-28", "2018-12-28"),
        ("next Friday", "2019-01-11", "2019-01-11"),
        ("March", "2018-03", "2019-03"),
        ("December 20", "2018-12-20", "2019-12-20"),
        ("yesterday", "2019-01-03", "2019-01-03"),
        ("last month", "2018-12", "2018-12"),
        ("two years ago", "2017", "2017"),
        ("April last year", "2018-04", "2018-04"),
        ("1800 GMT", None, None),
        ("last week", None, None),
        ("the following Monday", None, None),
        ("that day", None, None),
        ("Good Friday", None, None),
        ("February 30", None, None),
    ],
)
def test_a_relative_date_follows_the_tense(phrase, past, future):
    assert [resolve_date(phrase, FRIDAY, tense) for tense in ("past", "future")] == [past, future]


@pytest.mark.parametrize(
    ("phrase", "date"),
    [
        *(("4 January 2019", "2019-01-04"), ("May 2012", "2012-05"), ("2004", "2004")),
        *((phrase, None) for phrase in ("Monday", "yesterday", "March 4", "last year", "today")),
    ],
)
def test_with_no_day_to_go_by_only_a_whole_date_has_a_value(phrase, date):
    assert resolve_date(phrase, None, "past") == date


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("A man was shot on Thursday. He was found on Thursday night.", "2019-01-03"),
        ("A man was shot on Wednesday, December 19.", "2018-12-19"),
        ("A man was shot yesterday, on Thursday.", "2019-01-03"),
        ("A man was shot on Monday, police said on Thursday.", None),
        ("The trial will open on Monday.", None),
        ("He left on Monday and came back the following Monday.", None),
        ("A man was shot.", None),
    ],
)
def test_a_text_lends_its_day_only_if_it_has_one(text, day):
    assert only_day(text, FRIDAY) == day


@given(DAYS, st.sampled_from(WEEKDAYS))
def test_a_weekday_lies_within_the_week_on_the_side_of_its_tense(today, weekday):
    for tense, side in (("past", -1), ("future", 1)):
        day = dt.date.fromisoformat(resolve_date(weekday, today, tense))
        assert WEEKDAYS[day.weekday()] == weekday
        assert 0 <= (day - today).days * side < 7


@given(st.text(max_size=30), st.dates(), st.sampled_from(["past", "future", None]))
def test_any_words_give_a_date_or_none(phrase, today, tense):
    date = resolve_date(f"{phrase} Monday", today, tense)
    assert date is None or len(date) in (4, 7, 10)


@pytest.mark.parametrize(
    ("before", "trigger", "is_actual", "tense"),
    [
        ("Rebels", "attacked", True, "past"),
        ("They will", "meet", False, "future"),
        ("They are due to", "meet", False, "future"),
        ("They did not", "meet", False, "past"),
        ("He was due to", "appear", False, None),
        ("Police will not say who", "attacked", True, "past"),
    ],
)
def test_the_tense(before, trigger, is_actual, tense):
    assert tense_of(before, trigger, "on", is_actual=is_actual) == tense


@pytest.mark.parametrize(
    ("phrase", "value"),
    [
        ("nine soldiers", {"count": 9}),
        ("1,200 workers", {"count": 1200}),
        ("at least twenty-five people", {"count": 25, "qualifier": "at least"}),
        ("about 40 of them", {"count": 40, "qualifier": "about"}),
        ("two men, aged 30 and 41", {"count": 2}),
        ("$9.3 billion", {"amount": 9.3e9, "currency": "USD"}),
        ("£2m", {"amount": 2e6, "currency": "GBP"}),
        ("some 500 euros", {"amount": 500, "currency": "EUR", "qualifier": "about"}),
        *((x, None) for x in ("Flight 370", "Lee, 25", "a 25-year-old man", "the 787", "soldiers")),
        *((x, None) for x in ("two men and three women", "10 to 20 people", "40 miles")),
        *((x, None) for x in ("hundreds of people", "20 pounds of explosives")),
    ],
)
def test_counts_and_amounts(phrase, value):
    assert quantity_value(phrase, is_money=False) == value


@given(st.integers(2, 10**9))
def test_a_count_in_digits_is_read_back(number):
    value = quantity_value(f"at least {number:,} people", is_money=False)
    assert in_words(value) == f"at least {number}"
