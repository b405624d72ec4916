"""How events are put into words, on a terminal and on a page alike."""

import re
import unicodedata
from typing import Any

from ..doc.layers import UNTYPED
from ..doc.views import Argument, Event, EventMention
from ..incidents.reports import Report
from ..values.fillers import in_words

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_REALIS_WORDS = {"generic": "generic", "other": "not actual"}


def one_line(text: str) -> str:
    """Without line breaks, or the control characters that would act on a terminal."""
    return _CONTROL.sub("\ufffd", unicodedata.normalize("NFC", " ".join(text.split())))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def by_prominence(events: list[Event]) -> tuple[list[Event], list[Event]]:
    """The events that recur or have a subtype, the most mentioned first; and the rest."""
    main: list[Event] = []
    minor: list[Event] = []
    for event in events:
        (main if len(event.mentions) > 1 or is_typed(event) else minor).append(event)
    return sorted(main, key=lambda event: (-len(event.mentions), not is_typed(event))), minor


def is_typed(event: Event) -> bool:
    return event.subtype not in UNTYPED


def tally(events: list[Event]) -> str:
    if not events:
        return "no events"
    recurring = sum(len(event.mentions) > 1 for event in events)
    return f"{counted(len(events), 'event')}, {recurring or 'none'} mentioned more than once"


def trigger_words(mention: EventMention) -> str:
    return " ... ".join(one_line(part.text) for part in mention.parts)


def modality(mention: EventMention | Report) -> str:
    """Empty for an event that is said to have happened."""
    return "negated" if mention.negated else _REALIS_WORDS.get(mention.realis or "", "")


def facts_by_role(event: Event) -> dict[str, list[Argument]]:
    """With time and place last."""
    facts: dict[str, list[Argument]] = {}
    for argument in sorted(event.arguments, key=lambda a: a.role in ("Time", "Place")):
        facts.setdefault(one_line(argument.role), []).append(argument)
    return facts


def filler_words(fact: Argument) -> str:
    """With the date that they mean, where that is news."""
    words, value = one_line(fact.span.text), fact.value or {}
    return words if value.get("date", words) in words else f"{words} ({in_words(value)})"


def participants(event: Event) -> dict[str, list[str]]:
    return {role: [*map(filler_words, facts)] for role, facts in facts_by_role(event).items()}


def describe_change(change: dict[str, Any]) -> tuple[str, str]:
    """The kind of a change that joint inference made, and its details."""
    before, after = change["before"], change["after"]
    if change["layer"] in ("event_coref", "entity_coref"):
        things = "events" if change["layer"] == "event_coref" else "entities"
        return f"{'Joined' if after else 'Parted'} {things}", ""
    is_trigger = change["layer"] == "event_triggers"
    thing = "trigger" if is_trigger else "argument"
    if before is None:
        return f"Added {thing}", after
    if after is None:
        return f"Dropped {thing}", before
    return f"Changed {'subtype' if is_trigger else 'role'}", f"from {before} to {after}"
