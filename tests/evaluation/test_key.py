from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_eventcoref.doc.layers import LAYERS, Annotation, Argument, Mention
from spacy_eventcoref.errors import EventCorefError, InputError
from spacy_eventcoref.evaluation.key import Key, Rules

from .documents import annotated, plain

#       0      1      2   3    4 5   6    7      8   9      10
TEXT = "Rebels bombed the town . The raid killed two guards ."
BOMBED, RAID = Mention("a", 1, 2, "Attack"), Mention("b", 6, 7, "Attack")
KILLED = Mention("c", 7, 8, "Die")
GOLD = Annotation(
    triggers=[BOMBED, RAID, KILLED],
    event_chains=[["a", "b"]],
    arguments=[Argument("a", "Attacker", 0, 1), Argument("c", "Victim", 8, 10)],
)


def key(gold=GOLD, meta=None, doc=None, **rules):
    return Key(annotated(TEXT, gold, **meta or {}), doc or plain(TEXT), Rules(**rules))


def triggers(key, *mentions, **options):
    """Correct, predicted, gold."""
    found = Annotation(triggers=list(mentions))
    return key.count_mentions(found, "event_triggers", **options).values


def chains(key, mentions, *chains):
    found = Annotation(triggers=mentions, event_chains=list(chains))
    return key.count_chains(found, "event_coref").scores()


def arguments(key, *found, triggers=GOLD.triggers, **options):
    annotation = Annotation(triggers=triggers, arguments=list(found))
    return key.count_arguments(annotation, **options).values


def test_a_trigger_needs_its_subtype_only_when_typed():
    wrong = replace(RAID, label="Die")
    assert triggers(key(), BOMBED, wrong) == (2, 2, 3)
    assert triggers(key(typed=True), BOMBED, wrong) == (1, 2, 3)
    assert chains(key(), [BOMBED, wrong], ["a", "b"])["muc"]["f"] == 1
    assert chains(key(typed=True), [BOMBED, wrong], ["a", "b"])["muc"]["f"] == 0


def test_labels_ignore_spelling_and_an_unknown_gold_type_accepts_any():
    gold = Annotation(triggers=[replace(BOMBED, label="conflict_attack"), replace(RAID, label="")])
    assert triggers(key(gold, typed=True), replace(BOMBED, label="Conflict.Attack"), RAID)[0] == 2


def test_two_subtypes_on_a_span_are_two_mentions_only_when_typed():
    second = Mention("d", 7, 8, "Attack")
    both = replace(GOLD, triggers=[*GOLD.triggers, second], event_chains=[["a", "b", "d"]])
    assert triggers(key(), KILLED, second) == (1, 1, 3)
    assert triggers(key(typed=True), KILLED, second) == (1, 2, 3)
    assert triggers(key(both, typed=True), KILLED, second) == (2, 2, 4)
    assert chains(key(both), [BOMBED, RAID, KILLED], ["a", "b", "c"])["conll"] == 1


def test_other_tokenisation_is_scored_by_characters():
    words = ["Reb", "els", "bomb", "ed", "\n", "the town.", "The", "raid", "killed two", "guards."]
    other = key(doc=Doc(plain("").vocab, words=words))
    assert triggers(other, Mention("x", 2, 5), Mention("y", 7, 8)) == (2, 2, 3)
    assert triggers(other, Mention("x", 2, 3), Mention("y", 8, 9)) == (0, 2, 3)


def test_given_mentions_stay_right_when_they_grow_to_a_whole_token():
    doc = Doc(plain("").vocab, words=["Rebels bombed", TEXT.removeprefix("Rebels bombed")])
    grown = Mention("a", 0, 1, "Attack")
    assert triggers(key(doc=doc), grown)[0] == 0
    assert triggers(key(doc=doc, given=frozenset({"event_triggers"})), grown)[0] == 1


def test_another_text_is_refused():
    with pytest.raises(InputError, match="another text"):
        key(doc=plain("Something else"))
    with pytest.raises(EventCorefError, match="'exact' or 'head'"):
        key(match="overlap")


def test_a_gold_span_takes_its_head_from_the_parse_unless_annotated():
    heads = [1, 1, 3, 1, 1, 6, 7, 7, 9, 7, 7]
    doc = plain(TEXT, heads=heads, deps=["ROOT" if i == h else "dep" for i, h in enumerate(heads)])
    phrase = Mention("p", 1, 4, "Attack")
    parsed = key(Annotation(triggers=[phrase]), doc=doc, match="head")
    marked = key(Annotation(triggers=[replace(phrase, head=3)]), doc=doc, match="head")
    town = Mention("t", 3, 4)
    assert (triggers(parsed, BOMBED)[0], triggers(parsed, town)[0]) == (1, 0)
    assert (triggers(marked, BOMBED)[0], triggers(marked, town)[0]) == (0, 1)
    assert triggers(marked, phrase)[0] == 1, "an exact span is always right"
    assert triggers(parsed, BOMBED, Mention("x", 1, 3)) == (1, 2, 1), "one to one"


def test_mentions_that_share_a_head_pair_by_their_spans():
    outer, inner = Mention("outer", 5, 7), Mention("inner", 6, 7)
    gold = Annotation(triggers=[BOMBED, outer, inner], event_chains=[["a", "inner"]])
    found = [BOMBED, Mention("x", 6, 7), Mention("y", 4, 7)]
    assert chains(key(gold, match="head"), found, ["a", "x"])["conll"] == 1


def test_a_discontinuous_trigger_is_not_its_enclosing_span():
    split = Mention("s", 1, 4, parts=((1, 2), (3, 4)))
    gold = Annotation(triggers=[split])
    assert (triggers(key(gold), split)[0], triggers(key(gold), Mention("x", 1, 4))[0]) == (1, 0)
    assert triggers(key(gold, match="head"), BOMBED)[0] == 1


def test_only_annotated_sentences_count():
    second = key(meta={"sentences": [[TEXT.index("The"), len(TEXT)]]})
    assert triggers(second, Mention("x", 0, 1), BOMBED, RAID) == (1, 1, 2)
    assert chains(second, GOLD.triggers, ["a", "c"])["bcub"]["f"] == 1
    assert arguments(second, Argument("a", "Target", 2, 4), Argument("c", "X", 0, 1)) == (0, 0, 1)


def test_a_layer_that_is_not_annotated_counts_nothing():
    only_triggers = key(meta={"layers": ["event_triggers"]})
    for layer in set(LAYERS) - {"event_triggers"}:
        assert not any(only_triggers.count(GOLD, layer).values)


@pytest.mark.parametrize("singletons", [True, False])
def test_a_partial_layer_ignores_predictions_on_unmarked_words(singletons):
    partial = key(meta={"partial_layers": ["event_triggers"]}, singletons=singletons)
    found = [*GOLD.triggers, Mention("x", 9, 10)]
    assert triggers(partial, *found) == (3, 3, 3)
    assert chains(partial, found, ["a", "b", "x"])["conll"] == 1
    assert chains(partial, found, ["a", "b", "c"])["muc"]["p"] == 0.5
    assert arguments(partial, Argument("x", "Agent", 0, 1), triggers=found) == (0, 0, 2)


def test_singletons_can_be_left_out():
    found = [BOMBED, RAID, Mention("x", 9, 10)]
    assert chains(key(), found, ["a", "b"])["bcub"]["f"] == pytest.approx(2 / 3)
    assert chains(key(singletons=False), found, ["a", "b"])["bcub"]["f"] == 1


def test_an_argument_needs_its_role_its_span_and_its_trigger():
    victim = GOLD.arguments[1]
    assert arguments(key(), victim, victim) == (1, 1, 2)
    assert arguments(key(), replace(victim, trigger_id="b")) == (0, 1, 2)
    assert arguments(key(), replace(victim, role="Agent")) == (0, 1, 2)
    assert arguments(key(), replace(victim, role="Agent"), typed=False) == (1, 1, 2)
    assert arguments(key(), replace(victim, start=9)) == (0, 1, 2)
    assert arguments(key(match="head"), replace(victim, start=9)) == (1, 1, 2)
    mistyped = [replace(KILLED, label="Attack")]
    assert arguments(key(), victim, triggers=mistyped) == (1, 1, 2)
    assert arguments(key(typed=True), victim, triggers=mistyped) == (0, 1, 2)


def test_realis_counts_where_the_gold_has_it():
    gold = Annotation(
        triggers=[replace(BOMBED, realis="actual"), replace(RAID, realis="other"), KILLED]
    )
    found = Annotation(triggers=[replace(m, realis="actual") for m in (BOMBED, KILLED)])
    assert key(gold).count_realis(found).values == (1, 1, 2)


@st.composite
def annotations(draw):
    def layer(prefix):
        shapes = st.tuples(st.integers(0, 8), st.integers(1, 3), st.sampled_from("AB"))
        drawn = draw(st.lists(shapes, min_size=1, max_size=6, unique=True))
        mentions = [Mention(f"{prefix}{i}", s, s + n, x) for i, (s, n, x) in enumerate(drawn)]
        groups = {}
        for mention in mentions:
            groups.setdefault(draw(st.integers(0, 2)), []).append(mention.id)
        return mentions, [group for group in groups.values() if len(group) > 1]

    (entities, entity_chains), (events, event_chains) = layer("m"), layer("t")
    fillers = st.tuples(st.sampled_from(events), st.sampled_from("XY"), st.sampled_from(entities))
    roles = [Argument(t.id, r, m.start, m.end, m.id) for t, r, m in draw(st.lists(fillers))]
    return Annotation(entities, entity_chains, events, roles, event_chains)


RULES = st.builds(
    Rules, match=st.sampled_from(["exact", "head"]), typed=st.booleans(), singletons=st.booleans()
)


@given(annotations(), annotations(), RULES)
def test_the_gold_is_perfect_and_a_key_can_be_used_again(gold, other, rules):
    doc = plain(TEXT)
    reused = Key(annotated(TEXT, gold), doc, rules)
    for layer in LAYERS:
        first = reused.count(other, layer)
        perfect = reused.count(gold, layer)
        if layer.endswith("coref"):
            assert perfect.fractions("ceafe") == pytest.approx([perfect.fractions("ceafe")[1]] * 4)
        else:
            assert len(set(perfect.values)) == 1
        assert reused.count(other, layer) == first
    assert not doc.spans
