"""The built-in formulas by which one layer corrects another, and a chain holds as a whole."""

from typing import Final

from .rules import Rule

_SAME_ROLE = "EventPair(t1,t2) & Filler(t1,a1,r) & Filler(t2,a2,r) & !SharedFiller(t1,t2,r)"
_PARTICIPANTS = f"{_SAME_ROLE} & Identifying(r)"
_FILLERS_CLASH = "{r} {a2} against {a1}"


def _two_events(name: str, evidence: str, reason: str, clash: str = _FILLERS_CLASH) -> Rule:
    return Rule(name, f"{evidence} => !EventCoref(t1,t2)", reason, clash=clash)


def _two_entities(name: str, test: str, reason: str, clash: str) -> Rule:
    text = f"EntityPair(a1,a2) & {test}(a1,a2) => !EntityCoref(a1,a2)"
    return Rule(name, text, reason, clash=f"{clash} {{a2}} against {{a1}}")


_EVENTS: Final = (
    # Formula 7 where the entity link is sure, where it is doubtful, and conversely.
    _two_events(
        "distinct_fillers", f"{_PARTICIPANTS} & Apart(a1,a2)", "one event has one filler of a role"
    ),
    Rule(
        "doubtful_fillers",
        f"{_PARTICIPANTS} & Doubtful(a1,a2) & EventCoref(t1,t2) => EntityCoref(a1,a2)",
        "one event has one filler of a role",
        clash=_FILLERS_CLASH,
    ),
    Rule(
        "same_filler",
        "SharedFiller(t1,t2,r) & EventPair(t1,t2) & EventCoref(t1,t2)",
        "the same entity fills the same role",
    ),
    Rule(
        "same_lemma",
        "EventPair(t1,t2) & Lemma(t1,w) & Lemma(t2,w) & EventCoref(t1,t2)",
        "the same word names both",
    ),
    _two_events(
        "date_clash", f"{_SAME_ROLE} & Temporal(r) & DatesDiffer(a1,a2)", "their dates clash"
    ),
    _two_events(
        "quantity_clash",
        f"{_PARTICIPANTS} & QuantitiesDiffer(a1,a2)",
        "their counts or amounts clash",
    ),
    _two_events(
        "name_clash",
        f"{_PARTICIPANTS} & Named(a1) & Named(a2) & Apart(a1,a2)",
        "their participants have different names",
    ),
    _two_events(
        "person_clash",
        f"{_PARTICIPANTS} & OnePerson(a1) & OnePerson(a2) & Apart(a1,a2)",
        "different people have one role in them",
    ),
    _two_events(
        "swapped_roles",
        "EventPair(t1,t2) & Filler(t1,a1,r1) & Filler(t2,a2,r2) & Opposed(r1,r2)"
        " & Together(a1,a2) & !SharedFiller(t1,t2,r1) & !SharedFiller(t1,t2,r2)",
        "one entity has opposed roles in them",
        "{r2} {a2} against {r1} {a1}",
    ),
    _two_events(
        "another_event",
        "EventPair(t1,t2) & EventContrast(t1,t2)",
        "the text calls it another one",
        "{t2} is set off from the earlier {t1}",
    ),
)

_OPPOSED = "a1 < a2 & Opposed(r1,r2) & !Reflexive(a2) => !EntityCoref(a1,a2)"
_OPPOSED_CLASH = "{r2} {a2} against {r1} {a1} of {t}"

_ENTITIES: Final = (
    # The first can only part the two. The second can also drop an argument, where the link is sure.
    Rule(
        "opposed_fillers",
        f"Filler(t,a1,r1) & Filler(t,a2,r2) & {_OPPOSED}",
        "they have opposed roles in an event",
        clash=_OPPOSED_CLASH,
    ),
    Rule(
        "opposed_roles",
        f"Argument(t,a1,r1) & Argument(t,a2,r2) & {_OPPOSED}",
        "one entity does not fill opposed roles",
        clash=_OPPOSED_CLASH,
    ),
    _two_entities("one_gender", "GendersDiffer", "an entity has one gender", "the gender of"),
    _two_entities("one_number", "NumbersDiffer", "one person is not several", "the number of"),
    _two_entities("one_name", "NamesDiffer", "a person has one name", "the name"),
    _two_entities("one_count", "QuantitiesDiffer", "a group has one size", "the count"),
    _two_entities("another_entity", "EntityContrast", "the text calls it another one", "the words"),
    Rule("own_speaker", "Speaker(a,s) => EntityCoref(a,s)", '"I" is the one who speaks'),
    Rule(
        "one_speaker",
        "Speaker(a1,s1) & EntityPair(a1,a2) & Speaker(a2,s2) & !Together(s1,s2)"
        " => !EntityCoref(a1,a2)",
        "different people say it",
        clash="the speaker {s2} against {s1}",
    ),
)

_RIVALS = "Argument(t,a1,r) & Argument(t,a2,r) & a1 < a2 & Apart(a1,a2)"

_FACTS: Final = (
    Rule("false_facts", "FalseFacts(t) => Trigger(t,None)", "doubtful, and its facts may be false"),
    Rule(
        "event_noun",
        "Heads(t,a) & EntityType(a,'event') => !Trigger(t,None)",
        "the word names an event",
    ),
    Rule("plain_modifier", "Modifies(t,a) => !Trigger(t,'Other')", "the word describes an entity"),
    Rule(
        "argument_bias",
        "ArgumentPair(t,a) & !Argument(t,a,None)",
        "its score is close to the threshold",
        signed=True,
    ),
    Rule("role_doubt", "RoleDoubt(t,a,r) => !Argument(t,a,r)", "it may have another role"),
    Rule(
        "argument_doubt",
        "ArgumentDoubt(t,a,r) => !Argument(t,a,r)",
        "both the argument and its trigger are doubtful",
    ),
    Rule(
        "repeated_filler",
        "RepeatedFiller(t,a,r) & Argument(t,a,r)",
        "another mention of the event says so too",
    ),
    Rule(
        "list_members",
        "Filler(t,a1,r) & Argument(t,a2,r) & a1 != a2 & Listed(a1,a2)",
        "it is listed with a filler of that role",
    ),
    Rule("rival_fillers", f"{_RIVALS} => Listed(a1,a2)", "another entity fills the role"),
    Rule("nested_fillers", f"{_RIVALS} => !Nested(a1,a2)", "a phrase and its part fill one role"),
)

ACROSS_LAYERS: Final = (*_EVENTS, *_ENTITIES, *_FACTS)
