"""Each formula on a parsed text whose scores are wrong in the way that it mends."""

import pytest

from spacy_eventcoref.doc.layers import LAYERS

from .scored import entity_chains, events, joint, scored_doc

PLAIN = {
    "trigger_score": 1,
    "argument_score": 0.5,
    "argument_offset": 0.5,
    "event_pairs": 1,
    "entity_pairs": 1,
}
SURE = {"Meet": 0.99}


@pytest.fixture(scope="module")
def parse(english):
    def parsed(marked):
        """ "*" marks a trigger and brackets an entity mention. Gives the Doc and their ids."""
        text, starts, triggers, mentions = "", [], [], []
        for letter in marked:
            if letter == "*":
                triggers.append(len(text))
            elif letter == "[":
                starts.append(len(text))
            elif letter == "]":
                mentions.append((starts.pop(), len(text)))
            else:
                text += letter
        doc = english(text, disable=[*LAYERS, "joint_mln"])
        spans = [doc.char_span(*ends) for ends in sorted(mentions, key=lambda x: (x[0], -x[1]))]
        return (
            doc,
            [f"t{token.i}" for token in doc if token.idx in triggers],
            [f"m{span.start}-{span.end}" for span in spans],
        )

    return parsed


def two_mentions(parse, text, roles, *, link=0.8, entity_link=0.01):
    """Two likely linked triggers, with a filler each."""
    doc, triggers, fillers = parse(text)
    arguments = {(t, a): {r: 0.95} for t, a, r in zip(triggers, fillers, roles, strict=True)}
    links, entity_links = {tuple(triggers): link}, {tuple(fillers): entity_link}
    scores = dict.fromkeys(triggers, SURE)
    return scored_doc(doc, scores, links, fillers, entity_links, arguments, "person"), triggers


@pytest.mark.parametrize(
    ("formula", "role", "text", "clash"),
    [
        ("date_clash", "Time", "It *hit on [Tuesday]. It *hit in [2004].", "2004 against Tuesday"),
        ("date_clash", "Time", "It *hit on [Tuesday]. It *hit on [April 6].", None),
        (
            "quantity_clash",
            "Victim",
            "It *killed [five men]. It *killed [220,000 men].",
            "220,000 men against five men",
        ),
        ("quantity_clash", "Victim", "It *killed [20 men]. It *killed [31 men].", None),
        (
            "quantity_clash",
            "Attacker",
            "[20 men] *attacked. [31 men] *attacked.",
            "31 men against 20 men",
        ),
        ("name_clash", "Attacker", "[Spain] *won. [Italy] *won.", "Italy against Spain"),
        ("name_clash", "Attacker", "[Spain] *won. [The team] *won.", None),
        ("person_clash", "Victim", "[He] *died. [A woman] *died.", "A woman against He"),
        ("person_clash", "Victim", "[He] *died. [Climbers] *died.", None),
        ("distinct_fillers", "Victim", "[He] *died. [Climbers] *died.", "Climbers against He"),
        ("distinct_fillers", "Time", "It *hit at [dawn]. It *hit on [Monday].", None),
    ],
)
def test_a_clash_splits_the_event_and_is_named(parse, formula, role, text, clash):
    doc, triggers = two_mentions(parse, text, [role, role])
    assert len(events(joint(formulas=PLAIN)(doc))) == 1
    solver = joint(formulas=PLAIN | {formula: 1})
    assert len(events(solver(doc))) == (2 if clash else 1)
    # The cheap ways out would be to merge the fillers, or to drop one.
    assert (len(entity_chains(doc)), len(doc.spans["event_arguments"])) == (2, 2)
    why = solver.explain(doc, *triggers)
    assert why.clashes == ([f"{role} {clash}"] if clash else [])
    assert (f"kept apart: {role} {clash}" in str(why)) == bool(clash)


def test_a_clash_that_is_overruled_is_named_too(parse):
    doc, triggers = two_mentions(parse, "It *hit on [Monday]. It *hit on [Friday].", ["Time"] * 2)
    why = joint(formulas=PLAIN | {"date_clash": 0.1}).explain(doc, *triggers)
    assert "joined despite: Time Friday against Monday" in str(why)


def test_a_clash_holds_across_a_mention_that_links_both(parse):
    doc, (a, b, c), (x, y) = parse(
        "It *hit on [Tuesday]. The *quake was strong. One *hit in [2004]."
    )
    links = {(a, b): 0.9, (b, c): 0.8, (a, c): 0.7}
    arguments = {(a, x): {"Time": 0.9}, (c, y): {"Time": 0.9}}
    doc = scored_doc(doc, dict.fromkeys([a, b, c], SURE), links, [x, y], {}, arguments)
    assert len(events(doc)) == 1
    joint(formulas=PLAIN | {"date_clash": 2})(doc)
    assert events(doc) == [("Meet", a, b), ("Meet", c)]


@pytest.mark.parametrize(("entity_link", "counts"), [(0.4, (1, 1)), (0.05, (2, 2))])
def test_formula_7_merges_only_entities_whose_link_is_doubtful(parse, entity_link, counts):
    text = "[A man] *died. [The driver] *died."
    doc, _ = two_mentions(parse, text, ["Victim"] * 2, entity_link=entity_link)
    joint(formulas=PLAIN | {"doubtful_fillers": 1, "distinct_fillers": 0.6})(doc)
    assert (len(events(doc)), len(entity_chains(doc))) == counts


@pytest.mark.parametrize(
    ("formula", "roles", "link", "count"),
    [("same_filler", ["Victim"] * 2, 0.4, 1), ("swapped_roles", ["Victim", "Attacker"], 0.8, 2)],
)
def test_one_entity_joins_events_in_one_role_and_parts_them_in_two(
    parse, formula, roles, link, count
):
    doc, _ = two_mentions(parse, "[A man] *fell. [He] *fell.", roles, link=link, entity_link=0.95)
    assert len(events(joint(formulas=PLAIN)(doc))) == 3 - count
    assert len(events(joint(formulas=PLAIN | {formula: 0.5})(doc))) == count


@pytest.mark.parametrize(("second", "count"), [("Another *blast", 2), ("The *blast", 1)])
def test_another_event_is_a_new_one(parse, second, count):
    doc, triggers, _ = parse(f"A *blast shook the town. {second} broke the windows.")
    doc = scored_doc(doc, dict.fromkeys(triggers, SURE), {tuple(triggers): 0.8})
    assert len(events(joint(formulas=PLAIN | {"another_event": 1})(doc))) == count


@pytest.mark.parametrize(
    ("formula", "text", "apart"),
    [
        ("one_gender", "[Mr Okoro] left. Then [she] came.", True),
        ("one_gender", "[Ada King] left. Then [she] came.", False),
        ("one_number", "[The workers] left. Then [he] came.", True),
        ("one_number", "[The crew] left. Then [they] came.", False),
        ("one_number", "[Pilot Ada Moen and Dutch co-pilot Ida Berg] left. [They] ran.", False),
        ("one_name", "We met [Ada Moen]. Then [Ida Moen] came.", True),
        ("one_name", "We met [Ada Moen]. Then [Mr Berg] came.", True),
        ("one_name", "We met [Ada Moen]. Then [President Moen] came.", False),
        ("one_name", "We met [Ada Moen]. Then [Ada] came.", False),
        ("one_count", "We met [nine men]. Then [130 men] came.", True),
        ("one_count", "We met [nine men]. Then [the 9 men] came.", False),
        ("another_entity", "[A man] left. Then [another man] came.", True),
        ("another_entity", "[The first man] left. Then [the second man] came.", True),
        ("another_entity", "[Another man] left. Then [he] came back.", False),
        ("another_entity", "[She] is [the second woman] to win.", False),
    ],
)
def test_an_entity_is_one_of_a_kind(parse, formula, text, apart):
    doc, _, mentions = parse(text)
    doc = scored_doc(doc, {}, None, mentions, {tuple(mentions): 0.8}, kind="person")
    solver = joint(formulas=PLAIN | {formula: 1})
    assert len(entity_chains(solver(doc))) == 1 + apart
    assert len(solver.explain(doc, *mentions).clashes) == apart


def test_a_chain_keeps_one_gender_as_a_whole(parse):
    doc, _, (he, driver, she) = parse("[He] left. [The driver] came. [She] waved.")
    links = {(he, driver): 0.7, (driver, she): 0.9, (he, she): 0.6}
    doc = scored_doc(doc, {}, None, [he, driver, she], links)
    assert len(entity_chains(doc)) == 1
    assert entity_chains(joint(formulas=PLAIN | {"one_gender": 2})(doc)) == [[he], [driver, she]]


def test_each_speaker_keeps_their_own_i(parse):
    doc, _, (mara, i, tom, me) = parse('[Mara] said: "[I] fell." [Tom] said: "It hit [me]."')
    links = {(mara, i): 0.9, (i, tom): 0.1, (mara, me): 0.7, (i, me): 0.8, (tom, me): 0.4}
    doc = scored_doc(doc, {}, None, [mara, i, tom, me], links | {(mara, tom): 0.01})
    joint(formulas=PLAIN | {"one_speaker": 1, "own_speaker": 0.3})(doc)
    assert entity_chains(doc) == [[mara, i], [tom, me]]


@pytest.mark.parametrize(
    ("victim", "link", "entities", "arguments"),
    [("him", 0.6, 2, 2), ("him", 0.99, 1, 1), ("himself", 0.6, 1, 2)],
)
def test_one_entity_does_not_fill_opposed_roles(parse, victim, link, entities, arguments):
    doc, (shot,), (man, other) = parse(f"[The man] *shot [{victim}].")
    roles = {(shot, man): {"Attacker": 0.95}, (shot, other): {"Victim": 0.7}}
    doc = scored_doc(doc, {shot: SURE}, {}, [man, other], {(man, other): link}, roles)
    joint(formulas=PLAIN | {"opposed_fillers": 0.3, "opposed_roles": 0.3})(doc)
    assert (len(entity_chains(doc)), len(doc.spans["event_arguments"])) == (entities, arguments)


@pytest.mark.parametrize(
    ("formula", "text", "second", "kept"),
    [
        ("rival_fillers", "It *killed [a man] near [a guard].", 0.6, 1),
        ("rival_fillers", "It *killed [a man] and [a guard].", 0.6, 2),
        ("nested_fillers", "It *killed [[the mayor] 's son].", 0.6, 1),
        ("nested_fillers", "It *killed [a man] near [a guard].", 0.6, 2),
        ("list_members", "It *killed [a man] and [a guard].", 0.4, 2),
        ("list_members", "It *killed [a man] near [a guard].", 0.4, 1),
    ],
)
def test_a_second_filler_of_a_role(parse, formula, text, second, kept):
    doc, (killed,), fillers = parse(text)
    roles = {(killed, a): {"Victim": p} for a, p in zip(fillers, (0.9, second), strict=True)}
    doc = scored_doc(doc, {killed: SURE}, {}, fillers, {}, roles)
    assert len(joint(formulas=PLAIN | {formula: 0.15})(doc).spans["event_arguments"]) == kept


def test_another_mention_confirms_a_doubtful_argument(parse):
    doc, (a, b), (x, y) = parse("[A man] *died. [His] *death was slow.")
    roles = {(a, x): {"Victim": 0.95}, (b, y): {"Victim": 0.4}}
    doc = scored_doc(doc, {a: SURE, b: SURE}, {(a, b): 0.9}, [x, y], {(x, y): 0.9}, roles)
    assert len(joint(formulas=PLAIN)(doc).spans["event_arguments"]) == 1
    assert len(joint(formulas=PLAIN | {"repeated_filler": 0.2})(doc).spans["event_arguments"]) == 2


@pytest.mark.parametrize(
    ("formula", "trigger", "roles", "left"),
    [
        ("argument_doubt", 0.99, {"Victim": 0.6}, (1, 1)),
        ("argument_doubt", 0.65, {"Victim": 0.6}, (1, 0)),
        ("argument_doubt", 0.65, {"Victim": 0.99}, (1, 1)),
        ("role_doubt", 0.99, {"Victim": 0.4, "Attacker": 0.35}, (1, 0)),
        ("false_facts", 0.65, {"Victim": 0.9}, (0, 0)),
        ("false_facts", 0.65, {"Victim": 0.1}, (1, 0)),
    ],
)
def test_doubts_add_up(formula, trigger, roles, left):
    doc = scored_doc("men died", {"t1": {"Meet": trigger}}, {}, ["m0"], {}, {("t1", "m0"): roles})
    joint(formulas=PLAIN | {formula: 0.6})(doc)
    assert (len(events(doc)), len(doc.spans["event_arguments"])) == left


def test_a_rule_may_start_from_a_test_of_two_mentions(parse):
    doc, _ = two_mentions(parse, "It *hit on [Monday]. It *hit on [Friday].", ["Time"] * 2)
    solver = joint(formulas=PLAIN)
    formula = (
        "DatesDiffer(a1,a2) & Filler(t1,a1,'Time') & Filler(t2,a2,'Time') => !EventCoref(t1,t2)"
    )
    solver.add_rule("one_day", formula)
    assert len(events(solver(doc))) == 2
