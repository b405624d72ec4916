import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.values.dates import StatedDate, read_date
from spacy_eventcoref.values.quantities import Quantity, read_quantity


@pytest.mark.parametrize(
    ("phrase", "date"),
    [
        ("early Friday evening", StatedDate(weekday=4)),
        ("2004", StatedDate(2004)),
        ("May 2012", StatedDate(2012, 5)),
        ("the 4th of July", StatedDate(None, 7, 4)),
        ("the first of Sept.", StatedDate(None, 9, 1)),
        ("Friday, Jan.\n4, 2019", StatedDate(2019, 1, 4, 4)),
        ("5 p.m. Oct. 3", StatedDate(None, 10, 3)),
        ("March 11:30", StatedDate(None, 3)),
        ("2019-01-04", StatedDate(2019, 1, 4)),
        ("yesterday", StatedDate(unit="day", shift=-1)),
        ("last night", StatedDate(unit="day", shift=-1)),
        ("two years ago", StatedDate(unit="year", shift=-2)),
        ("April last year", StatedDate(None, 4, unit="year", shift=-1)),
        *((x, None) for x in ("the 1990s", "20 years", "1999 to 2004", "since May", "noon", "")),
    ],
)
def test_a_date_has_only_what_its_words_state(phrase, date):
    assert read_date(phrase) == date


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("Tuesday", "2004", True),
        ("Tuesday", "Sunday night", True),
        ("April 6", "May 2012", True),
        ("yesterday", "last year", True),
        ("last year", "three years ago", True),
        ("Tuesday", "Tuesday, April 6", False),
        ("Tuesday", "April 6", False),
        ("Tuesday", "yesterday", False),
        ("Tuesday", "this year", False),
        ("2012", "May 2012", False),
        ("last year", "2004", False),
    ],
)
def test_dates_clash_only_if_they_cannot_be_one_day(first, second, clash):
    assert read_date(first).clashes_with(read_date(second)) == clash


@pytest.mark.parametrize(
    ("phrase", "quantity"),
    [
        ("220,000 people", Quantity(220_000)),
        ("at least twenty-one miners", Quantity(21, bound="at least")),
        ("no more than two hundred and five", Quantity(205, bound="at most")),
        ("about 1.5 million homes", Quantity(1.5e6, bound="about")),
        ("a dozen men", Quantity(12)),
        ("two dozen men", Quantity(24)),
        ("two 19-year-old men", Quantity(2)),
        ("$9.3bn", Quantity(9.3e9, "USD")),
        ("US$ 78 million", Quantity(78e6, "USD")),
        ("£2000", Quantity(2000, "GBP")),
        ("ten million euros", Quantity(1e7, "EUR")),
        *((x, None) for x in ("a 20-year-old", "the second car", "hundreds of men", "45%", "men")),
        *((x, None) for x in ("the 2004 champions", "AK-47 rifles", "")),
    ],
)
def test_counts_and_amounts(phrase, quantity):
    assert read_quantity(phrase) == quantity


@pytest.mark.parametrize(
    ("first", "second", "may_rise", "clash"),
    [
        ("five", "220,000", True, True),
        ("at least five", "220,000", True, True),
        ("20", "31", True, False),
        ("20", "31", False, True),
        ("more than 20", "31", False, False),
        ("$9.3bn", "$9 billion", False, False),
        ("$9.3bn", "$2 billion", False, True),
        ("$78 million", "57 million euros", False, False),
    ],
)
def test_a_rising_toll_and_a_rounded_figure_are_no_clash(first, second, may_rise, clash):
    assert read_quantity(first).clashes_with(read_quantity(second), may_rise=may_rise) == clash


WORDS = "Monday May 4th 2004 last year ago two 9.3 ,000 bn $ million a dozen at least - ² ٣ 1e999"
phrases = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=5), max_size=5).map(" ".join)


@given(st.sampled_from([read_date, read_quantity]), phrases, phrases)
def test_any_words_can_be_read_and_clashes_are_mutual(read, first, second):
    one, other = read(first), read(second)
    assert one is None or not one.clashes_with(one)
    assert None in (one, other) or one.clashes_with(other) == other.clashes_with(one)
