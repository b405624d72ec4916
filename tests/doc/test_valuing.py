"""Values as users get them, from the English model."""

import datetime as dt

import pytest

import spacy_eventcoref

TEXT = (
    "Rebels attacked Homs on Monday, killing at least nine soldiers. "
    "The ministers will meet on Monday. Norvane bought Tellis for $9.3 billion in 2015."
)
UNDATED = [
    {"count": 9, "qualifier": "at least"},
    {"amount": 9.3e9, "currency": "USD"},
    {"date": "2015"},
]


def values(doc):
    return [a.value for event in doc._.eventcoref.events for a in event.arguments if a.value]


def dates(doc):
    return [*dict.fromkeys(value["date"] for value in values(doc) if "date" in value)]


@pytest.mark.parametrize("date", ["2019-01-04", dt.date(2019, 1, 4), "2019-01-04T09:30:00Z"])
def test_the_date_may_be_set_before_or_after(english, date):
    before, after = english.make_doc(TEXT), english(TEXT)
    assert values(after) == UNDATED
    before._.eventcoref.meta["date"] = after._.eventcoref.meta["date"] = date
    assert dates(english(before)) == dates(after) == ["2018-12-31", "2019-01-07", "2015"]


@pytest.mark.parametrize(("opening", "day"), [("on Wednesday", "2019-01-02"), ("overnight", None)])
def test_a_bare_clock_time_has_the_day_that_was_named_before(english, opening, day):
    doc = english(f"A shop was robbed {opening}. Police arrested a man at 9:30 p.m.")
    doc._.eventcoref.meta["date"] = "2019-01-04"
    (time,) = (a for a in doc._.eventcoref.events[-1].arguments if a.role == "Time")
    assert time.value == (day and {"date": day})


def test_meta_comes_before_a_dateline(english):
    doc = english(f"January 4, 2019\n\n{TEXT}")
    assert dates(doc)[0] == "2018-12-31"
    doc._.eventcoref.meta["date"] = "2020-01-04"
    assert dates(doc)[0] == "2019-12-30"


def test_a_date_that_is_no_day_gets_a_warning(english):
    doc = english(TEXT)
    doc._.eventcoref.meta["date"] = "last week"
    with pytest.warns(UserWarning, match="names no one day"):
        assert values(doc) == UNDATED


def test_values_are_in_mentions_the_record_and_the_table(english):
    doc = english(TEXT)
    found = doc._.eventcoref
    found.meta["date"] = "2019-01-04"
    stated = [a.value for e in found.events for m in e.mentions for a in m.arguments]
    record = found.to_dict()
    saved = [
        a.get("value") for e in record["events"] for m in e["mentions"] for a in m["arguments"]
    ]
    assert saved == stated and {"date": "2019-01-07"} in saved
    assert values(spacy_eventcoref.from_dict(english.vocab, record)) == values(doc)
    attack, deaths, *_ = found.table()
    assert (attack["Time"], attack["Time_value"]) == ("Monday", "2018-12-31")
    assert deaths["Victim_value"] == "at least 9"
    assert attack["trigger_sentence"] == TEXT.split(" The ")[0]


def test_the_pipeline_reads_no_value(english, monkeypatch):
    monkeypatch.delattr("spacy_eventcoref.doc.views.value_of")
    assert [a.span.text for a in english(TEXT)._.eventcoref.events[0].arguments]
