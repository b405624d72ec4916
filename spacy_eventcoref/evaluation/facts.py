"""Judge what users read: each role of an event, with its filler as `event.arguments` shows it.

A gold label may list alternatives, as "Entity|Audience".
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc

from ..doc.findings import Findings
from ..doc.heads import head_of, span_head
from ..doc.layers import Annotation, Mention, with_singletons
from ..doc.scores import certain_scores
from ..doc.views import Argument, Event

_Fact = tuple[str, Hashable]
"""A role and the entity that fills it."""


class Verdict(NamedTuple):
    event: Event
    argument: Argument
    is_true: bool


@dataclass(frozen=True)
class _GoldEvent:
    triggers: list[Mention]
    facts: set[frozenset[_Fact]]
    """Each in all the forms that are accepted."""


def judge_facts(doc: Doc, gold: Annotation, *, partial: bool) -> tuple[list[Verdict], list[bool]]:
    """The verdicts on the Doc's facts, and whether each gold fact is among them.

    `gold` counts the Doc's tokens. An event is the gold event of its first mention. If the gold is
    `partial`, it is that of any mention, and only the roles that the gold fills there are judged.
    """
    entity_at = _entities(doc, gold)

    def filler(start: int, end: int) -> Hashable:
        head = span_head(doc, start, end)
        return entity_at.get(head, head)

    stated: dict[str, set[frozenset[_Fact]]] = {trigger.id: set() for trigger in gold.triggers}
    for argument in gold.arguments:
        entity = filler(argument.start, argument.end)
        stated[argument.trigger_id].add(frozenset((r, entity) for r in argument.role.split("|")))
    gold_events = [
        _GoldEvent(chain, set().union(*(stated[trigger.id] for trigger in chain)))
        for chain in with_singletons(gold.triggers, gold.event_chains)
    ]
    events_at: dict[tuple[int, str], list[int]] = {}
    for number, gold_event in enumerate(gold_events):
        for trigger in gold_event.triggers:
            for word in range(trigger.start, trigger.end):
                for subtype in trigger.label.split("|"):
                    events_at.setdefault((word, subtype), []).append(number)

    verdicts = []
    shown: list[set[_Fact]] = [set() for _ in gold_events]
    for event in Findings(doc).events:
        twins = [
            {number for word in m.trigger for number in events_at.get((word.i, m.subtype), ())}
            for m in event.mentions
        ]
        own = set().union(*twins) if partial else next(filter(None, twins), set())
        truth = {fact for number in own for forms in gold_events[number].facts for fact in forms}
        facts = {(a.role, filler(a.span.start, a.span.end)): a for a in event.arguments}
        for fact, shown_argument in facts.items():
            if not partial or any(role == fact[0] for role, _ in truth):
                verdicts.append(Verdict(event, shown_argument, fact in truth))
        for number in set().union(*twins):
            shown[number].update(facts)
    pairs = zip(gold_events, shown, strict=True)
    return verdicts, [not forms.isdisjoint(seen) for event, seen in pairs for forms in event.facts]


def judge_names(doc: Doc, gold: Annotation) -> list[bool]:
    """Whether each filler corefers with the words shown for it, where the gold has them both."""
    entity_at, verdicts = _entities(doc, gold), []
    for event in Findings(doc).events:
        shown = {(a.role, a.entity.id): a.span for a in event.arguments if a.entity}
        for a in (a for mention in event.mentions for a in mention.arguments):
            name = shown.get((a.role, a.entity.id if a.entity else ""), a.span)
            first, second = (doc[span_head(doc, x.start, x.end)] for x in (name, a.span))
            if first.lower != second.lower and first.i in entity_at and second.i in entity_at:
                verdicts.append(entity_at[first.i] == entity_at[second.i])
    return verdicts


def _entities(doc: Doc, gold: Annotation) -> dict[int, Hashable]:
    """What each word stands for: the event that it triggers, else the entity that it names."""
    chains = with_singletons(gold.entities, gold.entity_chains)
    entities = [chain[0].id for chain in chains for _ in chain]
    rows = certain_scores(doc, [m for chain in chains for m in chain]).rows_of_words(len(doc))
    entity_at: dict[int, Hashable] = {
        word: entities[row] for word, row in enumerate(rows.tolist()) if row >= 0
    }
    for chain in with_singletons(gold.triggers, gold.event_chains):
        entity_at.update({head_of(doc, trigger): ("event", chain[0].id) for trigger in chain})
    return entity_at
