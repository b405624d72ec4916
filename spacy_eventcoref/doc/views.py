"""What users read: events, their mentions and arguments, and entities."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Final

from spacy.tokens import Doc, Span, Token

from . import layers
from .groups import (
    Groups,
    as_span,
)
from .heads import head_of

EVENT_COLUMNS: Final = (
    *("id", "subtype", "trigger", "start", "end"),
    *("mentions", "mention_count", "realis", "negated", "score"),
)
"""The columns of `Findings.table` before those of the roles."""

_LONG_MENTION = 6


@dataclass(frozen=True)
class Entity:
    """A person, place or thing, with all its mentions."""

    id: str
    label: str
    mentions: list[Span]
    main: Span
    """The most telling mention: a name before a description, a description before a pronoun."""

    def __hash__(self) -> int:
        return hash(self.id)


@dataclass(frozen=True)
class Argument:
    """A participant, time or place of an event."""

    role: str
    span: Span
    entity: Entity | None = field(repr=False)
    score: float | None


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
    """Merged over the mentions. Each `span` is its entity's main mention: "he" shows the name."""

    def __hash__(self) -> int:
        return hash(self.id)


def role_column(role: str) -> str:
    return f"role_{role}" if role in EVENT_COLUMNS else role


def event_row(event: Event, roles: list[str]) -> dict[str, Any]:
    first = event.mentions[0]
    scores = [mention.score for mention in event.mentions if mention.score is not None]
    row = {
        "id": event.id,
        "subtype": event.subtype,
        "trigger": _one_line(first.trigger),
        "start": first.trigger.start_char,
        "end": first.trigger.end_char,
        "mentions": "; ".join(_one_line(mention.trigger) for mention in event.mentions),
        "mention_count": len(event.mentions),
        "realis": Counter(m.realis for m in event.mentions).most_common(1)[0][0],
        "negated": Counter(m.negated for m in event.mentions).most_common(1)[0][0],
        "score": max(scores, default=None),
    }
    for role in roles:
        fillers = [_one_line(a.span) for a in event.arguments if a.role == role]
        row[role_column(role)] = "; ".join(fillers) or None
    return row


def _one_line(span: Span) -> str:
    return " ".join(span.text.split())


def _commonest_label(mentions: list[layers.Mention]) -> str:
    return Counter(mention.label for mention in mentions).most_common(1)[0][0]


def _main_mention(doc: Doc, mentions: list[layers.Mention]) -> layers.Mention:
    """It reads no tags, so that a Doc restored from its record gives the same answer."""
    heads = [doc[head_of(doc, mention)] for mention in mentions]
    common_nouns = {head.text.rstrip("s") for head in heads if head.is_lower}

    def rank(position: int) -> tuple[bool, bool, bool, bool, bool]:
        head, mention = heads[position], mentions[position]
        is_pronoun = head.is_stop and not head.like_num and not (head.is_upper and len(head) > 1)
        is_name = head.text[0].isupper() and head.lower_.rstrip("s") not in common_nouns
        length = mention.end - mention.start
        is_full = length > 1 and (not is_name or doc[head.i - 1].text[0].isupper())
        return not is_pronoun, not head.like_num, is_name, is_full, length <= _LONG_MENTION

    return mentions[max(range(len(mentions)), key=rank)]


def read_entities(groups: Groups) -> list[Entity]:
    doc, mentions = groups.doc, groups.mentions("entity_mentions")
    chains = groups.chains("entity_coref")
    return [
        Entity(
            f"entity-{number}",
            _commonest_label(group),
            [as_span(doc, mention) for mention in group],
            as_span(doc, _main_mention(doc, group)),
        )
        for number, group in enumerate(layers.with_singletons(mentions, chains), start=1)
    ]


def read_events(groups: Groups, entities: list[Entity]) -> list[Event]:
    doc = groups.doc
    entity_of = {span.id_: entity for entity in entities for span in entity.mentions}
    arguments: dict[str, list[Argument]] = {}
    for found in groups.arguments():
        span = Span(doc, found.start, found.end, found.role)
        argument = Argument(found.role, span, entity_of.get(found.entity_id or ""), found.score)
        arguments.setdefault(found.trigger_id, []).append(argument)
    link_scores = groups.link_probabilities("event_coref")
    events = []
    chains = layers.with_singletons(groups.mentions("event_triggers"), groups.chains("event_coref"))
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
                arguments.get(trigger.id, []),
            )
            for trigger in group
        ]
        events.append(Event(f"event-{number}", _commonest_label(group), mentions, _merge(mentions)))
    return events


def _merge(mentions: list[EventMention]) -> list[Argument]:
    """One argument per role and filler, with the best score that any mention gave it."""
    merged: dict[tuple[str, str], Argument] = {}
    for mention in mentions:
        for argument in mention.arguments:
            if any(_repeats(argument, other) for other in mention.arguments):
                continue
            span = argument.entity.main if argument.entity else argument.span
            key = argument.role, _one_line(span).casefold()
            if key not in merged or (argument.score or 0) > (merged[key].score or 0):
                merged[key] = Argument(argument.role, span, argument.entity, argument.score)
    return list(merged.values())


def _repeats(inner: Argument, outer: Argument) -> bool:
    """Whether a filler only ends a longer one of its role: "men" in "hundreds of men"."""
    return (
        inner.role == outer.role
        and inner.span.end == outer.span.end
        and inner.span.start > outer.span.start
    )
