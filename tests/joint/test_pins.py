import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_eventcoref.errors import EventCorefError

from .scored import NLP, entity_chains, events, joint, random_doc, scored_doc

ATTACK = {"Attack": 0.95, "Die": 0.001}


@pytest.fixture
def doc():
    return joint()(
        scored_doc(
            "rebels attacked and they raided before he died in the night",
            {"t1": ATTACK, "t4": ATTACK, "t7": {"Die": 0.9, "Attack": 0.001}},
            {("t1", "t4"): 0.9, ("t1", "t7"): 0.4},
            ["m0", "m3", "m6"],
            {("m0", "m3"): 0.8},
            {("t7", "m6"): {"Victim": 0.6}},
        )
    )


def test_pinning_two_apart_and_unpinning(doc):
    found = doc._.eventcoref
    before = events(doc)
    found.pin(*found.events[0].mentions, corefer=False)
    assert len(events(joint()(doc))) == 3
    assert [change["reason"] for change in found.report["changes"]] == ["pinned"]
    found.unpin(doc[4])
    assert events(joint()(doc)) == before


def test_the_rest_adjusts_to_a_pinned_link(doc):
    doc._.eventcoref.pin("t7", doc[4])
    (event,) = joint()(doc)._.eventcoref.events
    assert (event.subtype, len(event.mentions), event.arguments) == ("Attack", 3, [])


def test_entities_can_be_pinned(doc):
    doc._.eventcoref.pin(doc[3:4], doc[6:7])
    assert entity_chains(joint()(doc)) == [["m0", "m3", "m6"]]


def test_any_span_can_become_a_trigger_and_any_trigger_can_go(doc):
    found = doc._.eventcoref
    found.pin(doc[9:11], subtype="Meet")
    found.pin(doc[1], subtype=None)
    assert events(joint()(doc)) == [("Attack", "t4"), ("Die", "t7"), ("Meet", "t9-11")]
    assert found.events[2].mentions[0].score is None
    found.pin(doc[9:11], doc[4])
    assert events(joint()(doc)) == [("Meet", "t4", "t9-11"), ("Die", "t7")]


def test_pins_survive_a_default_docbin(doc):
    doc._.eventcoref.pin(doc[1], subtype="Die")
    (copy,) = DocBin(docs=[doc]).get_docs(NLP.vocab)
    assert copy._.eventcoref.pins == ["'attacked' (t1) is Die"]


def test_contradictory_pins_are_named_and_the_doc_is_left_alone(doc):
    found, before = doc._.eventcoref, events(doc)
    found.pin("t1", "t4")
    found.pin("m0", "m6")
    found.pin("t4", "t7")
    found.pin("t1", "t7", corefer=False)
    with pytest.raises(EventCorefError) as error:
        joint()(doc)
    assert [pin in str(error.value) for pin in found.pins] == [True, False, True, True]
    assert events(doc) == before


def test_a_conflict_names_the_formula_that_causes_it(doc):
    doc._.eventcoref.pin("t1", "t4")
    doc._.eventcoref.pin("t1", subtype="Die")
    doc._.eventcoref.pin("t4", subtype="Meet")
    with pytest.raises(EventCorefError, match=r"(?s)is Die.*is Meet.*formula_1"):
        joint()(doc)


def test_bad_pins_are_refused(doc):
    found = doc._.eventcoref
    for arguments, message in [
        (("t1",), "either two mentions"),
        (("t1", "m0"), "neither two triggers"),
        (("t1", doc[1]), "given twice"),
        ((NLP("other words")[0], "t1"), "another Doc"),
        ((3, 4), "Name a mention"),
    ]:
        with pytest.raises(EventCorefError, match=message):
            found.pin(*arguments)
    found.pin("t1", subtype="Dance")
    with pytest.raises(EventCorefError, match="choose from: Attack, Die, Meet"):
        joint()(doc)


def test_an_explanation_gives_the_formulas_and_the_cost(doc):
    why = joint().explain(doc, doc[1], doc[4])
    assert (why.corefer, why.probability, why.exact) == (True, pytest.approx(0.9), True)
    assert "EventCoref(attacked#t1, raided#t4) & Trigger(attacked#t1, 'Attack') =>" in str(why)
    objective = doc._.eventcoref.report["objective"]
    doc._.eventcoref.pin("t1", "t4", corefer=False)
    assert why.cost == pytest.approx(
        objective - joint()(doc)._.eventcoref.report["objective"], abs=1e-5
    )
    why = joint().explain(doc, "t1", "t4")
    assert (why.corefer, why.cost) == (False, math.inf)
    assert "do not corefer" in why.conflict


@given(st.integers(0, 2**32), st.sampled_from([("t0", "t2"), ("m1", "m3")]))
def test_the_listed_formulas_add_up_to_the_cost(seed, pair):
    doc = random_doc(seed, size=5)
    if min(len(doc._.eventcoref_trigger_scores["ids"]), len(doc.spans["entity_mentions"])) > 1:
        why = joint().explain(doc, *pair)
        soft = [x for x in why.formulas if math.isfinite(x.weight)]
        total = sum(x.weight * (x.holds - x.holds_otherwise) for x in soft)
        assert why.cost == pytest.approx(total, abs=1e-6)
