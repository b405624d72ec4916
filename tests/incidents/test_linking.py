from itertools import product

import numpy as np
import pytest
import spacy
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_eventcoref import EventCorefError, from_dict, link
from spacy_eventcoref.incidents import candidates
from spacy_eventcoref.incidents.clashes import GroupClashes, clash
from spacy_eventcoref.incidents.clustering import cluster
from spacy_eventcoref.incidents.limits import MAX_ARTICLES
from spacy_eventcoref.incidents.linker import SHIPPED, load_linker
from spacy_eventcoref.incidents.pile import Pile
from spacy_eventcoref.incidents.records import incident_record
from spacy_eventcoref.incidents.reports import read_article
from spacy_eventcoref.mln.network import FORBIDDEN

from .articles import article, bombing, facts, groups


def records(docs):
    return [*map(incident_record, link(docs))]


def test_the_examples(examples):
    incidents = link(examples)
    assert groups(incidents) == [
        ["blast-1", "blast-2", "blast-3"],
        ["shooting-1", "shooting-2"],
        ["shooting-3"],
    ]
    attacks = [x for x in incidents if x.subtype == "Conflict.Attack"]
    assert [x.date for x in attacks] == ["2024-03-04", "2024-03-03", "2024-03-07"]
    (deaths,) = (x for x in incidents if x.subtype == "Life.Die" and len(x.documents) > 1)
    tolls = [(x.value["count"], x.documents) for x in deaths.arguments if x.role == "Victim"]
    assert tolls == [(14, ["blast-3"]), (12, ["blast-2"]), (9, ["blast-1"])]
    assert all(x.span.text == x.text for x in deaths.arguments)


def test_every_event_is_in_one_incident(examples):
    linked = [(name, event.id) for x in link(examples) for name, event in x.events]
    found = [doc._.eventcoref for doc in examples]
    assert sorted(linked) == sorted((x.meta["id"], event.id) for x in found for event in x.events)


@settings(max_examples=8)
@given(st.permutations(range(8)))
def test_the_order_does_not_matter(examples, order):
    assert records(examples[number] for number in order) == records(examples)


@settings(max_examples=8)
@given(st.lists(st.integers(0, 7), min_size=1, max_size=20))
def test_copies_change_no_link(examples, copied):
    copies = [examples[number].copy() for number in copied]
    for number, doc in enumerate(copies):
        found = doc._.eventcoref
        found.meta = {"id": f"{found.meta['id']} copy {number}"}

    def links(docs):
        return [
            (x.id, x.date, {(name.split()[0], event.id) for name, event in x.events})
            for x in link(docs)
        ]

    assert links([*copies, *examples]) == links(examples)


def test_records_link_as_their_docs_do(examples):
    vocab = spacy.blank("en").vocab
    assert records(from_dict(vocab, x._.eventcoref.to_dict()) for x in examples) == records(
        examples
    )


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ({"toll": "ten people"}, True),
        ({"time": "March 4"}, True),
        ({"time": "Tuesday"}, False),
        ({"place": "Dunmore"}, False),
        ({"who": "Mr Reval"}, True),
        ({"who": "Ivo Banks"}, False),
    ],
)
def test_dates_places_and_names_part_what_is_otherwise_alike(other, is_same):
    found = groups(link([bombing("a", "2024-03-05"), bombing("b", "2024-03-06", **other)]))
    assert found == ([["a", "b"]] if is_same else [["a"], ["b"]])


def test_a_police_desk_s_form_of_words_links_nothing_but_reprints(english):
    form = (
        "A woman was stabbed to death in Leeds on Saturday. Detectives named her as {}, and "
        "arrested {} at the scene. Paramedics took her to hospital, where she died.{}"
    )
    fillings = [
        ("Greta Halvorsen", "Piet Vandermolen", ""),
        ("Greta Halvorsen", "Piet Vandermolen", " The street remains closed."),
        ("Noor Rahmani", "Callum Strachan", ""),
    ]
    incidents = link(english.pipe(form.format(*own) for own in fillings))
    assert groups(incidents, "Life.Die") == groups(incidents) == [["1", "2"], ["3"]]


def test_undated_articles_clash_by_their_weekdays():
    docs = [bombing("a", None), bombing("b", None, "Thursday"), bombing("c", None, toll="ten men")]
    assert groups(link(docs)) == [["a", "c"], ["b"]]


def test_nothing_is_reported_before_it_happens():
    docs = [bombing("a", "2024-03-01", time=None), bombing("b", "2024-03-05")]
    assert groups(link(docs)) == [["a"], ["b"]]


@pytest.mark.parametrize(("role", "values"), [("time", "Monday Tuesday"), ("place", "Oslo Lima")])
@pytest.mark.parametrize("size", [1, 40])
def test_vague_articles_do_not_bridge_a_clash(role, values, size):
    docs = [
        bombing(f"{value} {n}", "2024-03-06", toll=f"{n + 2} people", **{role: value})
        for value in (*values.split(), None)
        for n in range(size)
    ]
    kinds = [{name.split()[0] for name in names} for names in groups(link(docs))]
    assert not any(own >= {*values.split()} for own in kinds)
    assert any(len(own) == 2 for own in kinds)


@pytest.fixture(scope="module")
def clashing():
    ways = product(("Monday", "Tuesday", None), ("Oslo", "Lima", None), ("Reval", "LIMA"))
    docs = [bombing("a", "2024-03-06", time, place, who=who) for time, place, who in ways]
    return Pile([read_article(doc, "a") for doc in docs * 2], load_linker().lexicon)


@given(st.lists(st.integers(0, 11), min_size=72, max_size=72))
def test_the_clashes_of_groups_are_those_of_all_their_pairs(clashing, labels):
    labels = np.unique(labels, return_inverse=True)[1]
    size = labels.max() + 1
    every = np.indices((72, 72)).reshape(2, -1).T
    clashes = every[clash(clashing, *every.T)]
    claims, pairs = GroupClashes(clashing, labels), np.indices((size, size)).reshape(2, -1).T
    assert {*map(tuple, pairs[claims.between(pairs)])} == {*map(tuple, labels[clashes])}
    within, found = clashes[labels[clashes[:, 0]] == labels[clashes[:, 1]]], claims.within()
    assert {*map(tuple, found)} <= {*map(tuple, within)}
    assert {*found[:, 0]} == {*within[:, 0]}


def test_many_reports_of_one_attack_are_one_incident():
    docs = [bombing(str(n), "2024-03-05", toll=f"{n + 2} people") for n in range(150)]
    assert [*map(len, groups(link(docs)))] == [150]


def test_an_article_meets_a_bounded_number_of_others():
    doc = bombing("a", None)
    pile = Pile([read_article(doc, str(n)) for n in range(400)], load_linker().lexicon)
    assert 400 <= len(candidates.similar_articles(pile)) <= 400 * 18


@given(st.lists(st.integers(0, 3), min_size=2, max_size=14), st.randoms())
def test_no_group_holds_a_forbidden_pair(colours, chance):
    colours = np.array(colours)
    every = np.column_stack(np.triu_indices(len(colours), 1))

    def are_forbidden(pairs):
        one, other = colours[pairs].T
        return (one != other) & (one > 0) & (other > 0)

    def forbidden_within(labels):
        return every[are_forbidden(every) & (labels[every[:, 0]] == labels[every[:, 1]])]

    known = every[[chance.random() < 0.4 for _ in every]]
    labels = cluster(
        len(colours), known, lambda x: np.where(are_forbidden(x), FORBIDDEN, 1.0), forbidden_within
    )
    assert len(forbidden_within(labels)) == 0


def test_one_entity_shows_once_with_all_its_sources():
    names = ["Anton Reval", "Mr Reval", "Anton Reval"]
    docs = [bombing(str(n), f"2024-03-0{5 + n}", who=who) for n, who in enumerate(names)]
    attack = next(x for x in link(docs) if x.subtype == "Conflict.Attack")
    assert facts(attack, "Attacker") == [("Anton Reval", ["2", "1", "0"])]


def test_small_inputs():
    assert link([]) == link([article("empty", "Nothing happens.")]) == []
    assert groups(link([bombing("a", None)])) == [["a"]]


def test_documents_without_ids_are_numbered(english):
    docs = english.pipe(["The weather is mild.", "Rebels attacked Homs."])
    assert groups(link(docs)) == [["2"]]


def test_a_repeated_id_gets_a_warning():
    with pytest.warns(UserWarning, match="have the id 'a'"):
        link([bombing("a", None), bombing("a", None, "Friday")])


@pytest.mark.parametrize(
    ("docs", "message"),
    [
        (bombing("a", None), "several Docs"),
        (["a text"], "not a str"),
        ([spacy.blank("en")("Rebels attacked.")], "Run the pipeline"),
        ([None] * (MAX_ARTICLES + 1), "limit of 50,000 documents"),
    ],
    ids=["one", "text", "unannotated", "too many"],
)
def test_wrong_calls(docs, message):
    with pytest.raises(EventCorefError, match=message):
        link(docs)


def test_a_newer_linker_is_refused(tmp_path):
    srsly.write_msgpack(tmp_path / "new", {**srsly.read_msgpack(SHIPPED), "format_version": 2})
    with pytest.raises(EventCorefError, match="version 2"):
        load_linker(tmp_path / "new")
