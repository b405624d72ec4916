"""A true pin changes nothing, no pin raises the objective, and no opposite costs less than 0."""

import json
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.errors import EventCorefError
from spacy_eventcoref.joint.library import LIBRARY

from .scored import joint, random_doc, scored_doc

ATTACK = {"Attack": 0.9}
seeds = st.integers(0, 2**32)
EVERYTHING = {name: 0.3 for name, rule in LIBRARY.items() if not rule.from_margins}


@pytest.fixture(scope="module", params=["10005", "10001", "story"])
def article(request, english, story):
    if request.param == "story":
        return english(story)
    path = request.getfixturevalue("shared") / f"corpora/casie/data/annotation/{request.param}.json"
    return english(json.loads(path.read_bytes())["content"])


def some_pair(doc, rng):
    """Two mentions of one layer, half of the time of one chain; and whether they corefer."""
    annotation = read_annotation(doc)
    layer = rng.choice(["event_coref", "entity_coref"])
    reading, chains = Reading(doc), annotation.chains(layer)
    ids = (reading.triggers if layer == "event_coref" else reading.entities).ids
    if len(ids) < 2:
        return None
    pair = rng.sample(rng.choice(chains) if chains and rng.random() < 0.5 else ids, 2)
    return pair, any(set(pair) <= set(chain) for chain in chains)


def check_pins(solver, doc, rng):
    found = doc._.eventcoref
    found.unpin()
    free = solver(doc)._.eventcoref.report["objective"]
    for _ in range(rng.randrange(3)):
        if drawn := some_pair(doc, rng):
            found.pin(*drawn[0], corefer=not drawn[1])
    try:
        before, objective = read_annotation(solver(doc)), found.report["objective"]
    except EventCorefError as error:
        assert "cannot all hold" in str(error)
        return
    assert objective <= free + 1e-6
    for _ in range(30):
        if drawn := some_pair(doc, rng):
            found.pin(*drawn[0], corefer=drawn[1])
    for trigger in before.triggers[:: rng.randrange(1, 4)]:
        found.pin(trigger.id, subtype=trigger.label)
    if not any(trigger.start == 0 for trigger in before.triggers):
        found.pin(doc[:1], subtype=None)
    assert read_annotation(solver(doc)) == before
    assert found.report["objective"] == pytest.approx(objective, abs=1e-5)


def check_explanation(solver, doc, rng):
    found = doc._.eventcoref
    found.unpin()
    objective = solver(doc)._.eventcoref.report["objective"]
    if drawn := some_pair(doc, rng):
        why = solver.explain(doc, *drawn[0])
        assert (why.corefer, why.cost >= 0) == (drawn[1], True)
        if math.isfinite(why.cost):
            found.pin(*drawn[0], corefer=not why.corefer)
            lost = objective - solver(doc)._.eventcoref.report["objective"]
            assert why.cost == pytest.approx(lost, abs=1e-5)


@pytest.mark.parametrize("check", [check_pins, check_explanation])
@settings(max_examples=20)
@given(seed=seeds)
def test_on_real_articles(english, article, check, seed):
    check(english.get_pipe("joint_mln"), article, random.Random(seed))


@pytest.mark.parametrize("check", [check_pins, check_explanation])
@pytest.mark.parametrize("formulas", [None, EVERYTHING])
@given(seed=seeds)
def test_on_random_scores(formulas, check, seed):
    check(joint(formulas=formulas), random_doc(seed), random.Random(seed))


def test_a_link_too_unlikely_to_be_a_candidate_cannot_pay():
    doc = scored_doc("hit hit", dict.fromkeys(["t0", "t1"], ATTACK), {("t0", "t1"): 0.2})
    why = joint(formulas={"trigger_score": 1, "event_bias": 1}).explain(doc, "t0", "t1")
    assert (why.corefer, why.cost) == (False, 0)
    assert "implausible_event_link" in str(why)


def test_the_conflict_among_many_pins_is_found():
    ids = [f"t{number}" for number in range(30)]
    doc = scored_doc("hit " * 30, dict.fromkeys(ids, ATTACK), {})
    for place, first in enumerate(ids):
        for second in ids[:place]:
            doc._.eventcoref.pin(first, second, corefer=False)
    doc._.eventcoref.pin("t7", "t3")
    with pytest.raises(EventCorefError) as error:
        joint()(doc)
    assert str(error.value).count("the pin:") == 2
