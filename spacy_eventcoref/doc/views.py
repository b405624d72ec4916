"""What users read: events, their mentions and arguments, and entities."""

from collections import Counter
from dataclasses import dataclass, field, replace
from math import prod
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..values.fillers import Value
from . import layers
from .groups import (
    Groups,
    as_span,
)
from .heads import head_of, span_head
from .knowledge import Knowledge
from .layers import Standing
from .naming import SURE, Namer, is_pronoun, known_names, main_mention
from .scores import as_score
from .valuing import value_of


@dataclass(frozen=True)
class Entity:
    """A person, place or thing, with all its mentions."""

    id: str
    label: str
    mentions: list[Span]
    main: Span
    """The most telling mention: a name before a description, a description before a pronoun."""
    kb_id: str | None = None
    """That of its name in `doc.ents`."""
    speaker: str | None = None
    """Its name in `meta["speakers"]`, if it says "I"."""

    def __hash__(self) -> int:
        return hash(self.id)


class Statement(NamedTuple):
    """Where the text gives an argument."""

    trigger: layers.Mention
    filler: Span


@dataclass(frozen=True)
class Argument:
    """A participant, time or place of an event."""

    role: str
    span: Span
    entity: Entity | None = field(repr=False)
    score: float | None
    """The probability that an event's fact is true as shown, or that a mention has this role."""
    evidence: list[Span] = field(default_factory=list, repr=False)
    """The triggers and fillers that state it, and the name if one is shown in a filler's place."""
    _statement: Statement | None = field(default=None, repr=False, compare=False)

    @property
    def words(self) -> Span:
        """The filler as it stands in the text, where `span` may be a name for it."""
        return self._statement.filler if self._statement else self.span

    @property
    def value(self) -> Value | None:
        """The date, count or amount. It is read on each access, by the Doc's date as it is then."""
        if self._statement is None:
            return None
        # A name stands in for "they", but is no more exact than "nine of them".
        trigger, filler = self._statement
        own = value_of(self.role, filler, trigger)
        return own or (None if self.span == filler else value_of(self.role, self.span, trigger))


@dataclass(frozen=True)
class EventMention:
    """One place where the text speaks of an event."""

    id: str
    trigger: Span
    head: Token
    parts: list[Span]
    subtype: str
    realis: str | None
    negated: bool | None
    score: float | None
    link_score: float | None
    arguments: list[Argument]

    def __hash__(self) -> int:
        return hash(self.id)


@dataclass(frozen=True)
class Event:
    """One real-world event."""

    id: str
    subtype: str
    mentions: list[EventMention]
    arguments: list[Argument]
    """Merged over the mentions. A `span` is the entity's name if that is sure, else the words."""

    @property
    def score(self) -> float | None:
        """That of its surest mention."""
        return max((m.score for m in self.mentions if m.score is not None), default=None)

    @property
    def realis(self) -> str | None:
        """That of most of its mentions, as is `negated`."""
        return Counter(mention.realis for mention in self.mentions).most_common(1)[0][0]

    @property
    def negated(self) -> bool | None:
        return Counter(mention.negated for mention in self.mentions).most_common(1)[0][0]

    def __hash__(self) -> int:
        return hash(self.id)


def single_spaced(span: Span) -> str:
    return " ".join(span.text.split())


def read_entities(groups: Groups) -> list[Entity]:
    doc, mentions = groups.doc, groups.mentions("entity_mentions")
    standings, knowledge, entities = groups.standings("entity_coref"), Knowledge(doc), []
    chains = layers.with_singletons(mentions, groups.chains("entity_coref"))
    for number, group in enumerate(chains, start=1):
        main = main_mention(doc, group, known_names(doc, group, standings) if group[1:] else ())
        spans = [as_span(doc, mention) for mention in group]
        scores = (standings.get(mention.id, Standing()).chain_score for mention in group)
        sure = [main, *(m for m, p in zip(group, scores, strict=True) if p is None or p >= SURE)]
        label, known = (
            layers.commonest_label(group),
            (knowledge.kb_id(sure), knowledge.speaker(sure)),
        )
        entities.append(Entity(f"entity-{number}", label, spans, as_span(doc, main), *known))
    return entities


def mention_at(groups: Groups, span: Span) -> str | None:
    """The id of the entity mention that the span stands for."""
    doc, head = groups.doc, span_head(groups.doc, span.start, span.end)

    def fit(mention: layers.Mention) -> tuple[bool, bool, bool, int]:
        is_span = (mention.start, mention.end) == (span.start, span.end)
        is_head = head_of(doc, mention) == head
        return is_span and mention.id == span.id_, is_span, is_head, mention.start - mention.end

    found = [
        mention
        for mention in groups.mentions("entity_mentions")
        if mention.start <= head < mention.end
        and (
            mention.start <= span.start <= span.end <= mention.end
            # Without a parse, a clause's last word would pass for its head.
            or (doc[head].dep and head_of(doc, mention) == head)
        )
    ]
    return max(found, key=fit).id if found else None


def shown_scores(groups: Groups) -> dict[layers.Argument, float | None]:
    """The score that each mention's argument would have as a fact of its event."""
    facts = _Facts(groups, read_entities(groups), _event_chains(groups))
    return {
        found: facts.as_shown(trigger, found).score
        for trigger in groups.mentions("event_triggers")
        for found in facts.stated.get(trigger.id, ())
    }


def _event_chains(groups: Groups) -> list[list[layers.Mention]]:
    return layers.with_singletons(groups.mentions("event_triggers"), groups.chains("event_coref"))


def read_events(groups: Groups, entities: list[Entity]) -> list[Event]:
    chains = _event_chains(groups)
    doc, facts = groups.doc, _Facts(groups, entities, chains)
    link_scores = groups.link_probabilities("event_coref")
    events = []
    for number, group in enumerate(chains, start=1):
        mentions = [
            EventMention(
                trigger.id,
                as_span(doc, trigger),
                doc[head_of(doc, trigger)],
                [doc[start:end] for start, end in trigger.parts] or [as_span(doc, trigger)],
                trigger.label,
                trigger.realis,
                trigger.negated,
                trigger.score,
                None if trigger is group[0] else link_scores.get(trigger.id),
                facts.of_mention(trigger),
            )
            for trigger in group
        ]
        subtype = layers.commonest_label(group)
        events.append(Event(f"event-{number}", subtype, mentions, facts.of_event(group)))
    return events


class _Facts:
    """A Doc's arguments as its mentions state them, and as its events show them."""

    def __init__(
        self, groups: Groups, entities: list[Entity], events: list[list[layers.Mention]]
    ) -> None:
        self.doc = groups.doc
        self.event_at = {(m.start, m.end): event[0].id for event in events for m in event}
        self.mentions = {mention.id: mention for mention in groups.mentions("entity_mentions")}
        self.entity_of = {span.id_: entity for entity in entities for span in entity.mentions}
        self.namer = Namer(groups)
        self.stated: dict[str, list[layers.Argument]] = {}
        for argument in groups.arguments():
            self.stated.setdefault(argument.trigger_id, []).append(argument)

    def of_mention(self, trigger: layers.Mention) -> list[Argument]:
        return [self._as_stated(trigger, found) for found in self.stated.get(trigger.id, ())]

    def of_event(self, triggers: list[layers.Mention]) -> list[Argument]:
        """One argument for each role and filler."""
        by_filler: dict[tuple[str, str], list[Argument]] = {}
        for trigger in triggers:
            stated = self.stated.get(trigger.id, [])
            for found in stated:
                if not any(_repeats(found, other) for other in stated):
                    fact = self.as_shown(trigger, found)
                    by_filler.setdefault((fact.role, self._filler(fact)), []).append(fact)
        by_words: dict[tuple[str, str], list[Argument]] = {}
        for facts in by_filler.values():
            best = max(facts, key=_telling)
            words = best.role, single_spaced(best.span).casefold()
            by_words.setdefault(words, []).extend(x for x in facts if x.span == best.span)
        return [_joined(facts) for facts in by_words.values()]

    def _filler(self, fact: Argument) -> str:
        if fact.entity:
            return fact.entity.id
        return self.event_at.get(
            (fact.span.start, fact.span.end), single_spaced(fact.span).casefold()
        )

    def _as_stated(self, trigger: layers.Mention, found: layers.Argument) -> Argument:
        span = Span(self.doc, found.start, found.end, found.role)
        entity = self.entity_of.get(found.entity_id or "")
        evidence = [as_span(self.doc, trigger), span]
        return Argument(found.role, span, entity, found.score, evidence, Statement(trigger, span))

    def as_shown(self, trigger: layers.Mention, found: layers.Argument) -> Argument:
        fact = self._as_stated(trigger, found)
        span, entity = fact.span, fact.entity
        doubts = [found.score, trigger.score, self.namer.chain_score("event_coref", trigger.id)]
        if entity and found.entity_id == entity.main.id_:
            span = entity.main
        elif entity:
            mention = self.mentions[found.entity_id or ""]
            if self.namer.may_name(mention, self.mentions[entity.main.id_]):
                span = entity.main
                doubts.append(self.namer.chain_score("entity_coref", mention.id))
                fact.evidence.append(span)
        known = [probability for probability in doubts if probability is not None]
        return replace(fact, span=span, score=as_score(prod(known)) if known else None)


def _telling(fact: Argument) -> tuple[bool, bool, float]:
    is_main = fact.entity is not None and fact.span == fact.entity.main
    return is_main, len(fact.span) > 1 or not is_pronoun(fact.span[0]), fact.score or 0


def _joined(facts: list[Argument]) -> Argument:
    """A fact that is stated again is as likely as its best statement: their errors go together."""
    spans = {(span.start, span.end): span for fact in facts for span in fact.evidence}
    best = max(facts, key=lambda fact: fact.score or 0)
    return replace(best, evidence=[spans[place] for place in sorted(spans)])


def _repeats(inner: layers.Argument, outer: layers.Argument) -> bool:
    """Whether a filler only ends a longer one of its role: "men" in "hundreds of men"."""
    return inner.role == outer.role and inner.end == outer.end and inner.start > outer.start
