"""What an event shows of its fillers, and how sure it says it is."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref import from_dict
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.naming import SURE
from spacy_eventcoref.evaluation.facts import judge_facts, judge_names

VOCAB = spacy.blank("en").vocab


def story(main, filler, link, *, is_name=True, role=0.9, event_link=1.0):
    mentions = [
        {"text": main, "chain_score": 1.0, "is_name": is_name},
        {"id": "filler", "text": filler, "chain_score": link},
    ]
    argument = {"role": "Person", "mention": "filler", "score": role}
    triggers = [
        {"text": "quit", "score": 1.0, "chain_score": 1.0},
        {"text": "left", "score": 0.5, "chain_score": event_link, "arguments": [argument]},
    ]
    record = {
        "text": f"{main} quit. Then {filler} left.",
        "entities": [{"label": "person", "mentions": mentions}],
        "events": [{"subtype": "Quit", "mentions": triggers}],
    }
    return from_dict(VOCAB, record)


def only_fact(doc):
    ((fact,),) = [event.arguments for event in doc._.eventcoref.events]
    return fact


@pytest.mark.parametrize(
    ("main", "filler", "link", "is_name", "shown"),
    [
        ("Ada Moen", "she", 0.95, True, "Ada Moen"),
        ("Ada Moen", "she", 0.55, True, "she"),
        ("Ada Moen", "the mayor", 0.95, True, "Ada Moen"),
        ("A judge", "she", 0.95, False, "A judge"),
        ("Nine people", "some 130 more", 0.95, False, "some 130 more"),
        ("Northline", "we", 0.99, True, "we"),
        ("The judges", "they", 0.87, False, "they"),
        ("The judges", "they", 0.97, False, "The judges"),
    ],
)
def test_words_are_replaced_only_where_that_is_sure(main, filler, link, is_name, shown):
    assert only_fact(story(main, filler, link, is_name=is_name)).span.text == shown


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_a_score_holds_the_links_that_the_shown_fact_rests_on(link, role, event_link):
    doc = story("Ada Moen", "she", link, role=role, event_link=event_link)
    fact, is_named = only_fact(doc), link >= SURE
    assert fact.score == pytest.approx(
        role * 0.5 * event_link * (link if is_named else 1), abs=1e-4
    )
    assert [span.text for span in fact.evidence] == ["Ada Moen"] * is_named + ["she", "left"]
    again = only_fact(from_dict(VOCAB, doc._.eventcoref.to_dict()))
    assert (again.span.text, again.score) == (fact.span.text, fact.score)


def test_a_description_in_capitals_is_not_the_main_mention():
    mentions = [{"text": "The Anglo Swede"}, {"text": "Lund"}, {"text": "he"}]
    entities = [{"label": "person", "mentions": mentions}]
    record = {"text": "The Anglo Swede won. Lund said he ran.", "events": [], "entities": entities}
    assert from_dict(VOCAB, record)._.eventcoref.entities[0].main.text == "Lund"


def test_a_name_that_comes_again_is_preferred_to_a_stray_one():
    mentions = [
        {"text": "Dock Worker"},
        {"text": "Per Lund"},
        {"text": "Lund", "start": 34, "end": 38},
    ]
    entities = [{"label": "person", "mentions": mentions}]
    text = "Dock Worker Freed. Per Lund left. Lund ran."
    record = {"text": text, "events": [], "entities": entities}
    assert from_dict(VOCAB, record)._.eventcoref.entities[0].main.text == "Per Lund"


def test_two_triggers_of_one_event_are_one_cause():
    causes = [
        {"role": "Cause", "text": "quake", "score": 0.7},
        {"role": "Cause", "text": "tremor", "score": 0.9},
    ]
    events = [
        {"subtype": "Quake", "mentions": [{"text": "quake"}, {"text": "tremor"}]},
        {"subtype": "Die", "mentions": [{"text": "killed", "arguments": causes}]},
    ]
    doc = from_dict(VOCAB, {"text": "A quake came. The tremor killed two.", "events": events})
    assert [(a.span.text, a.score) for a in doc._.eventcoref.events[1].arguments] == [
        ("tremor", 0.9)
    ]


def test_a_record_says_version_2_only_if_it_needs_to():
    assert story("Ada Moen", "she", 0.9)._.eventcoref.to_dict()["format_version"] == 2
    plain = from_dict(VOCAB, {"text": "She quit.", "events": [{"mentions": [{"text": "quit"}]}]})
    assert plain._.eventcoref.to_dict()["format_version"] == 1


@pytest.mark.parametrize("corefers", [True, False])
def test_a_fact_is_judged_by_the_entity_that_it_shows(corefers):
    doc = story("Ada Moen", "she", 0.95)
    gold = read_annotation(doc)
    gold.entity_chains *= corefers
    verdicts, found = judge_facts(doc, gold, partial=False)
    assert ([verdict.is_true for verdict in verdicts], found) == ([corefers], [corefers])
    assert judge_names(doc, gold) == [corefers]


def test_partial_gold_judges_only_the_roles_that_it_fills():
    doc = story("Ada Moen", "she", 0.95)
    gold = read_annotation(doc)
    gold.arguments.clear()
    assert judge_facts(doc, gold, partial=True) == ([], [])
    assert [verdict.is_true for verdict in judge_facts(doc, gold, partial=False)[0]] == [False]
