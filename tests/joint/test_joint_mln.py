import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_eventcoref.doc.groups import Groups, read_annotation
from spacy_eventcoref.errors import EventCorefError, InputError, MissingAnnotationError
from spacy_eventcoref.joint.library import DEFAULT_WEIGHTS, LIBRARY, PAPER_WEIGHTS

from .scored import NLP, SUBTYPE_ROLES, entity_chains, events, joint, random_doc, scored_doc

PAPER = PAPER_WEIGHTS | {"formula_7": 1, "formula_8": 1}
EVERYTHING = dict.fromkeys(LIBRARY, 0.1) | DEFAULT_WEIGHTS
ATTACK, DIE = {"Attack": 0.95}, {"Die": 0.95}
TEXT = "rebels attacked and they raided while police struck"


def test_a_strong_partner_rescues_a_doubtful_trigger():
    doc = scored_doc(TEXT, {"t1": ATTACK, "t4": {"Attack": 0.45}}, {("t1", "t4"): 0.95})
    assert events(doc) == [("Attack", "t1")]
    assert events(joint()(doc)) == [("Attack", "t1", "t4")]
    assert doc._.eventcoref.events[0].mentions[1].link_score == 0.95
    link, trigger = doc._.eventcoref.report["changes"]
    assert (link["layer"], link["before"], link["after"]) == ("event_coref", False, True)
    assert trigger["mentions"] == [{"id": "t4", "start": 25, "end": 31, "text": "raided"}]
    assert (trigger["before"], trigger["after"]) == (None, "Attack")
    assert trigger["formula"].startswith("event_")


def test_a_chain_settles_a_doubtful_subtype_and_its_roles():
    doc = scored_doc(
        TEXT,
        {"t1": ATTACK, "t4": {"Attack": 0.47, "Die": 0.5}},
        {("t1", "t4"): 0.99},
        ["m3"],
        arguments={("t4", "m3"): {"Victim": 0.52}},
    )
    assert read_annotation(doc).arguments
    assert events(joint()(doc)) == [("Attack", "t1", "t4")]
    assert not read_annotation(doc).arguments


def test_a_clash_breaks_a_chain_that_greedy_linking_makes():
    links = {("t1", "t4"): 0.9, ("t4", "t7"): 0.55, ("t1", "t7"): 0.01}
    doc = scored_doc(TEXT, dict.fromkeys(["t1", "t4", "t7"], ATTACK), links)
    assert events(doc) == [("Attack", "t1", "t4", "t7")]
    assert events(joint()(doc)) == [("Attack", "t1", "t4"), ("Attack", "t7")]


@pytest.mark.parametrize(
    ("event_link", "entity_link", "joined"), [(0.9, 0.45, True), (0.55, 0.25, False)]
)
def test_formula_7_passes_evidence_both_ways(event_link, entity_link, joined):
    doc = scored_doc(
        TEXT,
        {"t1": ATTACK, "t4": ATTACK},
        {("t1", "t4"): event_link},
        ["m0", "m3"],
        {("m0", "m3"): entity_link},
        {("t1", "m0"): {"Attacker": 0.95}, ("t4", "m3"): {"Attacker": 0.95}},
    )
    joint(formulas=PAPER | {"formula_8": 0})(doc)
    assert len(events(doc)) == len(entity_chains(doc)) == (1 if joined else 2)


def test_confident_unrelated_triggers_keep_their_subtypes_in_the_papers_network():
    triggers = {f"t{i}": {"Attack": 0.9, "Die": 0.05, "Meet": 0.04} for i in range(20)}
    links = {(a, b): 0.02 for j, b in enumerate(triggers) for a in list(triggers)[:j]}
    doc = scored_doc("hit " * 20, triggers, links)
    joint(formulas=PAPER, link_floor=0, label_floor=0)(doc)
    assert events(doc) == [("Attack", name) for name in triggers]
    assert doc._.eventcoref.report["groundings"]["formula_8"] == 3 * len(links)


@pytest.mark.parametrize("formulas", [None, PAPER, EVERYTHING | {"lemma_subtype": "hard"}])
def test_one_span_may_have_two_subtypes(formulas):
    triggers = {"t0": ATTACK, "t0b": DIE, "t2": ATTACK, "t2b": DIE}
    doc = scored_doc("killed and killed", triggers, {("t0", "t2"): 0.9, ("t0b", "t2b"): 0.9})
    assert events(joint(formulas=formulas)(doc)) == [("Attack", "t0", "t2"), ("Die", "t0b", "t2b")]


def test_a_link_cannot_give_one_span_a_subtype_twice():
    triggers = {"t0": ATTACK, "t0b": {"Attack": 0.45, "Die": 0.5}, "t2": ATTACK}
    doc = joint()(scored_doc("killed and killed", triggers, {("t0b", "t2"): 0.99}))
    assert [span.label_ for span in doc.spans["event_triggers"] if span.start == 0].count(
        "Attack"
    ) == 1


def test_arguments_decide_between_equally_doubtful_triggers():
    triggers = {"t1": {"Attack": 0.52}, "t4": {"Attack": 0.52}}
    arguments = {("t1", "m0"): {"Attacker": 0.95}, ("t1", "m3"): {"Time": 0.9}}
    doc = joint()(scored_doc(TEXT, triggers, entities=["m0", "m3"], arguments=arguments))
    assert events(doc) == [("Attack", "t1")]


@pytest.mark.parametrize(
    ("formula", "kept"), [("not_a_modifier", ["t1", "t4"]), ("not_an_entity", ["t0", "t4"])]
)
def test_entity_mentions_can_speak_against_triggers(formula, kept):
    doc = scored_doc(TEXT, dict.fromkeys(["t0", "t1", "t4"], ATTACK), entities=["m0-2"])
    joint(formulas=DEFAULT_WEIGHTS | {formula: 1})(doc)
    assert [name for _, name in events(doc)] == kept


def test_different_spans_do_not_overlap():
    doc = scored_doc(TEXT, {"t1-3": {"Attack": 0.8}, "t2": {"Die": 0.9}})
    assert events(joint()(doc)) == [("Die", "t2")]


@given(
    st.integers(0, 2**32), st.sampled_from([None, PAPER, EVERYTHING]), st.sampled_from([0, 30_000])
)
def test_hard_formulas_hold_and_solving_again_changes_nothing(seed, formulas, work_limit):
    component = joint(formulas=formulas, work_limit=work_limit)
    doc = component(random_doc(seed))
    found, report = read_annotation(doc), doc._.eventcoref.report
    subtype = {trigger.id: trigger.label for trigger in found.triggers}
    assert all(len({subtype[x] for x in chain}) == 1 for chain in found.event_chains)
    assert len(found.arguments) == len(doc.spans["event_arguments"])
    for argument in found.arguments:
        assert argument.role in SUBTYPE_ROLES.get(subtype[argument.trigger_id], [argument.role])
    assert report["status"] == ("limit" if report["gap"] else "optimal")
    assert json.loads(json.dumps(report)) == report
    again = component(Doc(NLP.vocab).from_bytes(doc.to_bytes()))
    assert (read_annotation(again), again._.eventcoref.report) == (found, report)


@given(st.integers(0, 2**32))
def test_changes_are_listed_exactly_when_something_changed(seed):
    doc = random_doc(seed, size=4)
    before = read_annotation(doc)
    after = read_annotation(joint()(doc))
    assert bool(doc._.eventcoref.report["changes"]) == (before != after)


def test_given_triggers_stay_as_they_are():
    doc = scored_doc(
        TEXT, {"t1": ATTACK, "t4": {"Attack": 0.45}, "t7": ATTACK}, {("t1", "t7"): 0.9}
    )
    spans = [Span(doc, 1, 2, "Mine", span_id="t1"), Span(doc, 7, 8, "Mine", span_id="t7")]
    doc.spans["event_triggers"] = [*spans, Span(doc, 1, 3, "Other", span_id="new")]
    assert events(joint()(doc)) == [("Other", "new"), ("Mine", "t1", "t7")]


@pytest.mark.parametrize(("chains", "count"), [([["m0", "m3"]], 1), ([], 2)])
def test_a_layer_without_scores_is_evidence(chains, count):
    arguments = {("t1", "m0"): {"Attacker": 0.99}, ("t4", "m3"): {"Attacker": 0.99}}
    triggers = {"t1": ATTACK, "t4": ATTACK}
    doc = scored_doc(TEXT, triggers, {("t1", "t4"): 0.6}, ["m0", "m3"], arguments=arguments)
    Groups(doc).write_chains("entity_coref", chains)
    joint(formulas=DEFAULT_WEIGHTS | {"filler_clash": "hard"})(doc)
    assert len(events(doc)) == len(entity_chains(doc)) == count


def test_an_empty_doc_gets_a_report():
    doc = joint(formulas=EVERYTHING)(scored_doc("", {}, {}, [], {}, {}))
    assert doc._.eventcoref.report["status"] == "optimal"
    assert not events(doc)


def test_one_word_repeated_makes_one_chain_without_search():
    triggers = {f"t{i}": {"Attack": 0.9} for i in range(2000)}
    links = {(f"t{i - step}", f"t{i}"): 0.9 for step in (1, 2, 3) for i in range(step, 2000)}
    doc = joint(work_limit=0)(scored_doc("hit " * 2000, triggers, links))
    assert len(events(doc)) == 1
    assert doc._.eventcoref.report["status"] == "optimal"


def test_missing_input_is_a_clear_error():
    with pytest.raises(MissingAnnotationError, match="nothing to decide"):
        joint()(NLP("No scores."))
    (doc,) = DocBin(docs=[random_doc(1)]).get_docs(NLP.vocab)
    with pytest.raises(MissingAnnotationError, match="store_user_data"):
        joint()(doc)


def test_roles_that_the_model_lacks_are_an_error():
    with pytest.raises(EventCorefError, match="Choose from: Attacker"):
        joint(roles=["Defendant"])(random_doc(1))


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ({"formula_9": 1}, "no formula"),
        ({"role_once": "big"}, "a number"),
        ({"event_pairs": "hard"}, "=>"),
    ],
)
def test_bad_weights_are_refused(formulas, message):
    with pytest.raises(InputError, match=message):
        joint(formulas=formulas)


def test_saving_keeps_weights_and_rules_but_the_config_overrides():
    component = joint()
    component.weights.update(event_pairs=0.77, trigger_score=2.0, role_once=0.1)
    component.add_rule("mine", "Trigger(t,'Die') => Word(t,'died')", 0.5)
    for copy in (joint().from_bytes(component.to_bytes()), pickle.loads(pickle.dumps(component))):
        assert copy.model() == component.model()
    changed = joint(formulas=DEFAULT_WEIGHTS | {"event_pairs": 9}).from_bytes(component.to_bytes())
    assert (changed.weights["event_pairs"], changed.weights["trigger_score"]) == (9, 2)
