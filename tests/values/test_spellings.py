import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.values.spellings import AmbiguousDate, dateline, read_moment

DAY = dt.date(2019, 1, 25)


@pytest.mark.parametrize(
    "cell",
    [
        *("2019-01-25", "2019/01/25", "20190125", "2019-01-25 00:00:00", " 2019-01-25\xa0"),
        *("2019-01-25T23:30:00-08:00", "2019-01-25T09:30:00.000Z", "Fri, 25 Jan 2019 09:30 GMT"),
        *("1/25/2019", "1/25/19 9:30 PM", "25/01/2019", "25.1.2019", "25-Jan-19"),
        *("January 25, 2019", "Friday, 25th January 2019", DAY, dt.datetime(2019, 1, 25, 9)),
        *(43490, "43490.5", "43490,5", 1548408600, 1548408600000),
    ],
)
def test_the_spellings_of_a_day(cell):
    assert read_moment(cell).date() == DAY


@pytest.mark.parametrize(
    "cell", ["", "n/a", "2019", "January 2019", "25 January", "Friday", "9:30"]
)
def test_what_a_cell_leaves_out_is_never_taken_from_today(cell):
    with pytest.raises(ValueError):
        read_moment(cell)


def test_day_and_month_are_not_guessed():
    with pytest.raises(AmbiguousDate):
        read_moment("1/4/2019")
    assert [read_moment("1/4/2019", order).month for order in ("dmy", "mdy")] == [4, 1]
    assert read_moment("2019-01-04", "dmy").month == 1


@given(st.dates(dt.date(1930, 1, 1), dt.date(2099, 1, 1)))
def test_any_day_is_read_back(day):
    serial = (day - dt.date(1899, 12, 30)).days
    cells = [(f"{day:%d/%m/%Y}", "dmy"), (f"{day:%m/%d/%Y}", "mdy"), (f"{day:%d.%m.%Y}", None)]
    assert {read_moment(*cell).date() for cell in [*cells, (serial,), (day,)]} == {day}


@pytest.mark.parametrize(
    "opening",
    [
        "Friday, January 25, 2019\n\nRebels attacked.",
        "A headline\r\n\r\n25 January 2019\r\n\r\nRebels attacked.",
        "HOMS, Jan. 25, 2019 (Wire) - Rebels attacked.",
        "A headline\nPublished: 2019-01-25 09:30\nRebels attacked.",
    ],
)
def test_a_dateline(opening):
    assert dateline(opening).date() == DAY


@pytest.mark.parametrize(
    "opening",
    [
        "On January 25, 2019, rebels attacked.",
        "Rebels attacked on 25 January 2019.",
        "January 25, 2019 was a Friday.",
        "HOMS, Jan 25 (Wire) - Rebels attacked.",
    ],
)
def test_what_is_no_dateline(opening):
    assert dateline(opening) is None
