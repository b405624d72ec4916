import pytest

from spacy_eventcoref.incidents.incident import Incident
from spacy_eventcoref.incidents.reports import read_article
from tests.viewer.documents import event, mention

from .articles import article, facts


def incident(*fillers, role="Victim", date=None):
    """One article for each list of fillers, the latest first."""
    reports = []
    for number, own in enumerate(fillers):
        found = event("Life.Die", mention("died", [(role, filler) for filler in own]))
        doc = article(str(number), f"{' | '.join(own)} died, wire {number} said.", found, date=date)
        reports += read_article(doc, str(number)).reports
    return Incident.of("one", reports)


@pytest.mark.parametrize(
    "spellings",
    [
        ["Anton Reval", "Reval", "Mr. Reval", "ANTON REVAL", "Anton", "he"],
        ["Irena Solberg", "President Irena Solberg", "Irena K. Solberg"],
        ["Tellis Foods", "Tellis Foods Inc.", "the frozen food maker Tellis Foods"],
        ["the United Nations", "U.N.", "the UN"],
        ["São Paulo", "Sao Paulo", "the city of Sao Paulo"],
        ["Muammar Gaddafi", "Qaddafi"],
        ["a police officer", "the officer"],
    ],
)
def test_spellings_of_one_entity_show_once(spellings):
    assert len(incident(*([x] for x in spellings)).arguments) == 1


@pytest.mark.parametrize(
    "names",
    [
        ["Anton Reval", "Mira Reval"],
        ["Anton Reval", "Mira Reval", "Reval"],
        ["Anton Reval", "Anton Weiss", "Anton"],
        ["Sudan", "South Sudan"],
        ["Iran", "Iraq"],
        ["America", "Bank of America"],
    ],
)
def test_what_may_be_different_entities_stays_apart(names):
    assert len(incident(*([x] for x in names)).arguments) == len(names)


def test_a_town_is_not_the_place_that_is_named_after_it():
    assert len(incident(["Dunmore"], ["Dunmore Hospital"], role="Place").arguments) == 2


def test_an_undated_article_s_weekday_joins_the_same_word_with_a_date():
    dated, undated = (incident(["Monday"], role="Time", date=x) for x in ("2024-03-06", None))
    (time,) = Incident.of("one", dated.reports + undated.reports).arguments
    assert (time.value, len(time.statements)) == ({"date": "2024-03-04"}, 2)


def test_each_value_keeps_its_sources():
    found = incident(["14 people"], ["Twelve people"], ["12 shoppers"], ["at least nine"])
    assert [(x.value, x.documents) for x in found.arguments] == [
        ({"count": 14}, ["0"]),
        ({"count": 12}, ["1", "2"]),
        ({"count": 9, "qualifier": "at least"}, ["3"]),
    ]


def test_equal_counts_in_one_report_are_two_facts():
    found = incident(["two men", "two women"], ["2 women"])
    assert [documents for _, documents in facts(found, "Victim")] == [["0"], ["0", "1"]]


def test_the_date_is_the_day_that_most_articles_give():
    times = [["2024"]] * 3 + [["Tuesday"], ["Monday"], ["March 4"]]
    assert incident(*times, role="Time", date="2024-03-06").date == "2024-03-04"
    assert incident(["Monday"], role="Time").date is None
