"""The formulas that come with the package. Users write theirs in the same language."""

from typing import Final

from .cross_library import ACROSS_LAYERS
from .rules import HARD, Rule, Weight

# Formulas 3 to 6 of Lu et al. (2016), symmetry and transitivity, are built into the solver's links.
STRUCTURE: Final = (
    Rule(
        "formula_1",
        "EventCoref(t1,t2) & Trigger(t1,p) => Trigger(t2,p)",
        "mentions of one event share a subtype",
    ),
    Rule(
        "formula_2",
        "EventCoref(t1,t2) => !Trigger(t1,None)",
        "only triggers corefer",
    ),
    Rule(
        "arguments_need_triggers",
        "ArgumentPair(t,a) & Trigger(t,None) => Argument(t,a,None)",
        "only triggers have arguments",
    ),
    Rule(
        "permitted_roles",
        "Argument(t,a,r) & Trigger(t,p) => Permits(p,r)",
        "the subtype has no such role",
    ),
    Rule(
        "distinct_subtypes",
        "SameSpan(t1,t2) & Trigger(t1,p) => !Trigger(t2,p)",
        "the span has that subtype already",
    ),
)

_LINKED = "EventPair(t1,t2) & EventCoref(t1,t2)"
_SAME_ROLE = f"{_LINKED} & Argument(t1,a1,r) & Argument(t2,a2,r)"


def _link_rules(kind: str, pair: str) -> list[Rule]:
    """Between best-first linking, which chains unlike mentions, and average linking."""
    rows = (
        ("antecedent", "AntecedentScore", "a mention's best antecedent", False),
        ("antecedent_bias", "Antecedent", "a mention's best antecedent", True),
        ("pairs", "PairScore", "the scores of all pairs in the chain", False),
        ("conflicts", "PairConflict", "unlikely pairs in the chain", False),
        ("bias", "Pair", "the scores of all pairs in the chain", True),
    )
    prefix = kind.title()
    return [
        Rule(
            f"{kind}_{name}",
            f"{prefix}{evidence}({pair}) & {prefix}Coref({pair})",
            why,
            signed=signed,
        )
        for name, evidence, why, signed in rows
    ]


_OPTIONAL: Final = (
    # The paper's network.
    Rule("trigger_margin", "TriggerMargin(t,p) & Trigger(t,p)", "the trigger's own score"),
    Rule("argument_margin", "ArgumentMargin(t,a,r) & Argument(t,a,r)", "the argument's own score"),
    Rule("entity_margin", "EntityPairMargin(a1,a2) & EntityCoref(a1,a2)", "the pairs' scores"),
    Rule("event_margin", "EventPairMargin(t1,t2) & EventCoref(t1,t2)", "the pairs' scores"),
    Rule(
        "formula_7",
        "EventCoref(t1,t2) & t1 < t2 & Trigger(t1,p) & Trigger(t2,p) & Argument(t1,a1,r)"
        " & Identifying(r) & Argument(t2,a2,r) => EntityCoref(a1,a2)",
        "one event has one filler of a role",
        from_margins=True,
    ),
    Rule(
        "formula_8",
        "EventPair(t1,t2) & Word(t1,w1) & Word(t2,w2) & Trigger(t1,p) & Trigger(t2,p)"
        " => EventCoref(t1,t2)",
        "triggers of one subtype tend to corefer",
        from_margins=True,
    ),
    # The classifiers' scores, centred on their thresholds.
    Rule("trigger_score", "TriggerScore(t) & !Trigger(t,None)", "the trigger's own score"),
    Rule(
        "trigger_bias",
        "Candidate(t) & !Trigger(t,None)",
        "its score is close to the threshold",
        signed=True,
    ),
    Rule("subtype_score", "SubtypeScore(t,p) & Trigger(t,p)", "the subtype's own score"),
    Rule("argument_score", "ArgumentScore(t,a,r) & Argument(t,a,r)", "the argument's own score"),
    Rule(
        "argument_offset",
        "ArgumentGain(t) & Trigger(t,None)",
        "arguments are scored supposing a trigger",
    ),
    *_link_rules("entity", "a1,a2"),
    *_link_rules("event", "t1,t2"),
    # What ties the layers together.
    Rule(
        "event_presence",
        "EventPairPresence(t1,t2) & EventCoref(t1,t2)",
        "links count for more between sure triggers",
    ),
    Rule(
        "argument_support",
        "ArgumentSupport(t) & !Trigger(t,None)",
        "real triggers have arguments",
    ),
    Rule(
        "lemma_support",
        "LemmaSupport(t) & !Trigger(t,None)",
        "how the word is used elsewhere in the text",
    ),
    Rule(
        "subtype_support",
        "SubtypeSupport(t,p) & Trigger(t,p)",
        "the subtypes of the events around it",
    ),
    Rule("not_an_entity", "Heads(t,a) => Trigger(t,None)", "the word names an entity"),
    Rule("not_a_modifier", "Modifies(t,a) => Trigger(t,None)", "the word describes an entity"),
    Rule(
        "filler_clash",
        f"{_SAME_ROLE} & Identifying(r) => EntityCoref(a1,a2)",
        "one event has one filler of a role",
    ),
    Rule(
        "shared_filler",
        f"{_SAME_ROLE} & EntityCoref(a1,a2)",
        "the same entity fills the same role",
    ),
    Rule(
        "shared_word",
        f"{_SAME_ROLE} & EntityLemma(a1,w) & EntityLemma(a2,w)",
        "the same word fills the same role",
    ),
    Rule(
        "circumstance_clash",
        f"{_SAME_ROLE} & Circumstance(r) & EntityLemma(a1,w)"
        " => EntityLemma(a2,w) | EntityCoref(a1,a2)",
        "one event has one time and place",
    ),
    Rule(
        "number_clash",
        f"{_SAME_ROLE} & Quantity(a1,n1) & Quantity(a2,n2) => Quantity(a2,n1)",
        "the numbers in a role differ",
    ),
    Rule(
        "type_clash",
        f"{_SAME_ROLE} & EntityType(a1,k) => EntityType(a2,k)",
        "a role's fillers are of one entity type",
    ),
    Rule(
        "realis_clash",
        f"{_LINKED} & Realis(t1,v) => Realis(t2,v)",
        "one happened and the other did not",
        clash="only one of {t1} and {t2} is {v}",
    ),
    Rule(
        "negation_clash",
        f"{_LINKED} & Polarity(t1,v) => Polarity(t2,v)",
        "the text denies one and not the other",
        clash="only one of {t1} and {t2} is denied",
    ),
    Rule(
        "role_once",
        "Argument(t,a1,r) & a1 < a2 => !Argument(t,a2,r)",
        "a role is filled once",
    ),
    Rule(
        "no_overlap",
        "Overlap(t1,t2) => Trigger(t1,None) | Trigger(t2,None)",
        "triggers do not overlap",
    ),
    Rule(
        "lemma_subtype",
        "NextSameLemma(t1,t2) & Trigger(t1,p) => Trigger(t2,p) | Trigger(t2,None)",
        "a word keeps its subtype within a text",
    ),
)
LIBRARY: Final = {rule.name: rule for rule in (*_OPTIONAL, *ACROSS_LAYERS)}
RESERVED: Final = frozenset(rule.name for rule in (*STRUCTURE, *_OPTIONAL))
"""Users' rules may have had the other names first, so such a rule replaces the built-in one."""

PAPER_WEIGHTS: Final[dict[str, Weight]] = {
    "trigger_margin": 1.0,
    "argument_margin": 1.0,
    "entity_margin": 1.0,
    "event_margin": 1.0,
    "formula_7": 0.5,
    "formula_8": 0.5,
}
DEFAULT_WEIGHTS: Final[dict[str, Weight]] = {
    "trigger_score": 1.0,
    "trigger_bias": -0.07,
    "subtype_score": 0.4,
    "argument_score": 0.5,
    "argument_offset": 0.5,
    "entity_antecedent": 1.0,
    "entity_antecedent_bias": 0.03,
    "entity_pairs": 0.2,
    "entity_conflicts": 0.3,
    "event_antecedent": 0.55,
    "event_antecedent_bias": 0.04,
    "event_pairs": 0.4,
    "event_conflicts": 0.15,
    "event_presence": 0.17,
    "argument_support": 0.18,
    "lemma_support": 0.35,
    "no_overlap": HARD,
}
