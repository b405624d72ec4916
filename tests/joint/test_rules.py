from itertools import product

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.errors import EventCorefError, InputError
from spacy_eventcoref.joint.constants import KINDS
from spacy_eventcoref.joint.evidence import SIGNATURES
from spacy_eventcoref.mln.formulas import parse_formula
from spacy_eventcoref.mln.grounding import Relation, Symbols, ground

from .scored import events, joint, random_doc, scored_doc

ATTACK = {"Attack": 0.95}
TEXT = "hit , shot , hit . Then hit"


@spacy.registry.misc("tests.close")
def close(first, second):
    return second.start - first.start <= 2


def with_rule(formula, weight="hard"):
    return joint(rules={"mine": {"formula": formula, "weight": weight}})


@given(st.integers(0, 2**32))
def test_grounding_equals_trying_every_binding(seed):
    rng = np.random.default_rng(seed)
    rows = {name: [x for x in product(range(4), repeat=2) if rng.random() < 0.5] for name in "PQR"}
    tables = {name: Relation(list(np.array(x).reshape(-1, 2).T)) for name, x in rows.items()}
    formula = parse_formula("P(x,y) & Q(z,z) & x < z & !Q(y,x) => R(y,z) | !P(z,w)")
    found = ground(formula, lambda literal: tables[literal.predicate], Symbols())
    p, q, r = rows.values()
    assert sorted(zip(*(found.bindings[name] for name in "xyzw"), strict=True)) == [
        (x, y, z, w)
        for x, y, z, w in product(range(4), repeat=4)
        if (x, y) in p and (z, z) in q and x < z and (y, x) not in q
        if (y, z) not in r and (z, w) in p
    ]


def test_a_hard_rule_links_a_pair_that_was_unlikely_or_never_scored():
    doc = scored_doc(TEXT, dict.fromkeys(["t0", "t2", "t4", "t7"], ATTACK), {("t0", "t4"): 0.01})
    with_rule("Word(t1,w) & Word(t2,w) & t1 < t2 => EventCoref(t1,t2)")(doc)
    assert events(doc) == [("Attack", "t0", "t4", "t7"), ("Attack", "t2")]
    assert {change["formula"] for change in doc._.eventcoref.report["changes"]} == {"mine"}


def test_a_hard_rule_holds_for_pairs_that_a_chain_only_implies():
    links = {("t0", "t2"): 0.9, ("t2", "t4"): 0.8}
    doc = scored_doc(TEXT, dict.fromkeys(["t0", "t2", "t4"], ATTACK), links)
    with_rule("EventCoref(t1,t2) & t1 < t2 => @tests.close(t1,t2)")(doc)
    assert events(doc) == [("Attack", "t0", "t2"), ("Attack", "t4")]


@pytest.mark.parametrize(("weight", "subtype"), [(0.01, "Attack"), (5, "Die"), ("hard", "Die")])
def test_a_rule_reaches_an_unlikely_subtype_if_it_weighs_enough(weight, subtype):
    doc = scored_doc(TEXT, {"t2": {"Attack": 0.98, "Die": 0.001}})
    assert events(with_rule("Word(t,'shot') => Trigger(t,'Die')", weight)(doc)) == [(subtype, "t2")]


def test_a_negative_weight_discourages():
    doc = scored_doc(TEXT, {"t0": ATTACK, "t2": ATTACK})
    assert events(with_rule("Word(t,'hit') & Trigger(t,p)", -1)(doc)) == [("Attack", "t2")]


def test_a_pair_that_was_never_scored_has_the_role_none():
    arguments = {("t0", "m1"): {"Time": 0.9}}
    doc = scored_doc(TEXT, {"t0": ATTACK, "t2": ATTACK}, entities=["m1"], arguments=arguments)
    with_rule("Trigger(t,p) & EntityType(a,k) => !Argument(t,a,None) | Word(t,'none')")(doc)
    assert events(doc) == [("Attack", "t0")]


def test_rules_that_cannot_hold_are_named():
    component = with_rule("Candidate(t) => Trigger(t,None)")
    component.add_rule("harmless", "Trigger(t,'Meet') => Word(t,'met')")
    component.add_rule("other", "Word(t,'hit') => !Trigger(t,None)")
    with pytest.raises(EventCorefError, match=r"(?s)cannot all hold.*mine.*other") as error:
        component(scored_doc(TEXT, {"t0": ATTACK}))
    assert "harmless" not in str(error.value)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "at character 0"),
        ("Trigger(t,p) | Word(t,w)", "at character 13: put '&' or '=>' or the end"),
        ("Trigger(t,Die) => Word(t,w)", "an atom such as"),
        ("Trigger(t,p) => Word(t,w)", "what 'w' ranges over"),
        ("Triger(t,p) => Word(t,p)", "no predicate Triger"),
        ("Trigger(t) => Candidate(t)", r"write Trigger\(trigger, name\)"),
        ("Argument(t,a,r) => EventCoref(t,a)", "in the place of"),
        ("Argument(t,a,r) => t < a", "one kind"),
        ("Trigger(t,p)", "needs '=>'"),
        ("Trigger(t,'Dye') => Word(t,'x')", "no 'Dye'. Did you mean 'Die'. It has Attack"),
        ("Candidate(t) => @tests.absent(t)", "no function"),
    ],
)
def test_a_mistake_in_a_rule_is_explained(formula, message):
    with pytest.raises(InputError, match=message):
        with_rule(formula)(random_doc(2))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("Lemma(t,'Hit') => Trigger(t,'Die')", "Write 'hit'"),
        ("Word(t,w) & w != 'Hit ' => Trigger(t,'Die')", "Write 'hit'"),
        ("Quantity(a,'Two') => EntityLemma(a,'x')", "Write 'two'"),
        ("Polarity(t,'negative') => Trigger(t,None)", "Did you mean 'negated'"),
        ("Realis(t,'Actual') => Trigger(t,None)", "Did you mean 'actual'"),
        ("Realis(t,None) => Trigger(t,None)", "no realis is ever None"),
    ],
)
def test_a_constant_that_no_model_can_match_is_refused_at_once(formula, message):
    component = joint()
    with pytest.raises(InputError, match=message):
        component.add_rule("mine", formula)
    assert "mine" not in component.weights
    with pytest.raises(InputError, match=message):
        with_rule(formula)(random_doc(2))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("Trigger(t,'attack') => Word(t,'x')", "Did you mean 'Attack'"),
        ("Trigger(t,p) & p != 'meet' => Word(t,'x')", "Did you mean 'Meet'"),
        ("Argument(t,a,'victims') => Word(t,'x')", "Did you mean 'Victim'"),
        ("Trigger(t,p) & Permits(p,'time') => Word(t,'x')", "Did you mean 'Time'"),
        ("Argument(t,a,r) => EntityType(a,'x')", "Did you mean 'X'"),
        ("Candidate(t) => Circumstance('Victim')", "It has Time"),
        ("Polarity(t,'negated') => Trigger(t,None)", "predicts no polarity"),
    ],
)
def test_a_label_that_this_model_lacks_is_refused(formula, message):
    doc = scored_doc(TEXT, {"t0": ATTACK}, entities=["m1"], arguments={("t0", "m1"): {"Time": 0.9}})
    with pytest.raises(InputError, match=message):
        with_rule(formula)(doc)


@pytest.mark.parametrize("in_config", [True, False])
def test_a_saved_rule_with_a_dead_constant_still_runs_but_warns_once(in_config):
    formula = "Lemma(t,'Hit') => Trigger(t,'Die')"
    component = with_rule(formula) if in_config else joint()
    state = component.get_state()
    rules = {} if in_config else {"mine": formula}
    component.set_state(state | {"rules": rules, "weights": state["weights"] | {"mine": "hard"}})
    with pytest.warns(UserWarning, match="Write 'hit'") as caught:
        for _ in range(2):
            assert events(component(scored_doc(TEXT, {"t0": ATTACK}))) == [("Attack", "t0")]
    assert len(caught) == 1


def test_a_phrase_for_a_head_word_gets_a_warning():
    with pytest.warns(UserWarning, match="'open fire' matches only if it is one token"):
        with_rule("Lemma(t,'open fire') => Trigger(t,'Attack')")


def test_every_name_in_a_predicate_has_a_kind():
    counts = {name: sorts.count("name") for name, sorts in SIGNATURES.items() if "name" in sorts}
    assert counts == {name: len(kinds) for name, kinds in KINDS.items()}


def test_a_rule_of_yours_replaces_a_newer_built_in_formula_of_its_name():
    doc = scored_doc("hit hit", {"t0": {"Attack": 0.9}, "t1": {"Attack": 0.9}}, {("t0", "t1"): 0.9})
    solver = joint(formulas={"trigger_score": 1, "event_pairs": 1, "date_clash": 1})
    solver.add_rule("date_clash", "Word(t1,w) & Word(t2,w) => !EventCoref(t1,t2)")
    assert len(events(solver(doc))) == 2
    with pytest.raises(InputError, match="built-in"):
        solver.add_rule("event_pairs", "Word(t1,w) & Word(t2,w) => !EventCoref(t1,t2)")


@pytest.mark.parametrize("name", ["event_noun", "plain_modifier"])
def test_the_rules_of_earlier_english_configs_still_take_a_weight(name):
    assert joint(rules={name: {"weight": 0.2}}).model().weights[name] == 0.2
    assert joint().weights[name] == 0
