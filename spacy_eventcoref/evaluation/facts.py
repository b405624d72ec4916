"""Judge what users read: each role of an event, with its filler as `event.arguments` shows it.

A gold label may list alternatives, as "Entity|Audience".
"""

from collections.abc import Hashable
from itertools import product
from typing import NamedTuple

from spacy.tokens import Doc

from ..doc.findings import Findings
from ..doc.heads import head_of, span_head
from ..doc.layers import Annotation, with_singletons
from ..doc.scores import certain_scores
from ..doc.views import Argument, Event, EventMention
from ..metrics.counts import FactCounts

_Fact = tuple[str, Hashable]
"""A role and the entity that fills it."""


class Verdict(NamedTuple):
    event: Event
    argument: Argument
    is_true: bool


class FactKey:
    """A Doc's gold facts, ready to judge any number of predictions. `gold` counts its tokens.

    An event is the gold event of its first mention. If the gold is `partial`, it is that of any
    mention, and only the roles that the gold fills there are judged.
    """

    def __init__(self, doc: Doc, gold: Annotation, *, partial: bool) -> None:
        self._doc, self._partial = doc, partial
        self._entity_at = _entities(doc, gold)
        self._heads: dict[tuple[int, int], int] = {}
        stated: dict[str, set[frozenset[_Fact]]] = {trigger.id: set() for trigger in gold.triggers}
        for a in gold.arguments:
            entity = self._filler(a.start, a.end)
            stated[a.trigger_id].add(frozenset((role, entity) for role in a.role.split("|")))
        events = with_singletons(gold.triggers, gold.event_chains)
        self._facts = [set().union(*(stated[trigger.id] for trigger in chain)) for chain in events]
        """Of each event, and each in all the forms that are accepted."""
        self._events_at: dict[tuple[int, str], list[int]] = {}
        for number, chain in enumerate(events):
            for trigger in chain:
                for place in product(range(trigger.start, trigger.end), trigger.label.split("|")):
                    self._events_at.setdefault(place, []).append(number)

    def judge(self, events: list[Event]) -> tuple[list[Verdict], list[bool]]:
        """The verdicts on the events' facts, and whether each gold fact is among them."""
        verdicts = []
        shown: list[set[_Fact]] = [set() for _ in self._facts]
        for event in (event for event in events if event.arguments):
            twins = [*map(self._twins, event.mentions)]
            own = set().union(*twins) if self._partial else next(filter(None, twins), set())
            truth = {fact for number in own for forms in self._facts[number] for fact in forms}
            facts = {(a.role, self._filler(a.span.start, a.span.end)): a for a in event.arguments}
            for fact, argument in facts.items():
                if not self._partial or any(role == fact[0] for role, _ in truth):
                    verdicts.append(Verdict(event, argument, fact in truth))
            for number in set().union(*twins):
                shown[number].update(facts)
        pairs = zip(self._facts, shown, strict=True)
        return verdicts, [not forms.isdisjoint(seen) for facts, seen in pairs for forms in facts]

    def count(self, events: list[Event]) -> FactCounts:
        verdicts, found = self.judge(events)
        right = sum(verdict.is_true for verdict in verdicts)
        return FactCounts((right, len(verdicts), sum(found), len(found)))

    def _twins(self, mention: EventMention) -> set[int]:
        words = range(mention.trigger.start, mention.trigger.end)
        return {n for word in words for n in self._events_at.get((word, mention.subtype), ())}

    def _filler(self, start: int, end: int) -> Hashable:
        if (head := self._heads.get((start, end))) is None:
            head = self._heads[start, end] = span_head(self._doc, start, end)
        return self._entity_at.get(head, head)


def judge_facts(doc: Doc, gold: Annotation, *, partial: bool) -> tuple[list[Verdict], list[bool]]:
    """`FactKey.judge` on the Doc's own events."""
    return FactKey(doc, gold, partial=partial).judge(Findings(doc).events)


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
