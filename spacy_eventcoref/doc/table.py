"""An event as one flat row."""

from collections.abc import Iterable
from typing import Any, Final

from spacy.tokens import Span

from ..values.fillers import in_words
from .roles import is_place
from .turns import is_first_person
from .views import Argument, Event, single_spaced

EVENT_COLUMNS: Final = (
    *("id", "subtype", "trigger", "start", "end"),
    *("mentions", "mention_count", "realis", "negated", "score"),
)
"""The columns before those of the roles."""
_SOURCE_COLUMNS: Final = ("fact_words", "fact_scores", "trigger_sentence")


def role_column(role: str) -> str:
    return f"role_{role}" if role in EVENT_COLUMNS else role


def detail_columns(roles: Iterable[str]) -> list[str]:
    """The columns after those of the roles."""
    return [*(f"{role}_value" for role in roles if not is_place(role)), *_SOURCE_COLUMNS]


def event_row(event: Event, roles: list[str]) -> dict[str, Any]:
    row = event_cells(event, roles)
    return row | {
        name: cell for name, cell in detail_cells(event, roles).items() if name not in row
    }


def event_cells(event: Event, roles: list[str]) -> dict[str, Any]:
    first = event.mentions[0]
    row = {
        "id": event.id,
        "subtype": event.subtype,
        "trigger": single_spaced(first.trigger),
        "start": first.trigger.start_char,
        "end": first.trigger.end_char,
        "mentions": joined(single_spaced(mention.trigger) for mention in event.mentions),
        "mention_count": len(event.mentions),
        "realis": event.realis,
        "negated": event.negated,
        "score": event.score,
    }
    for role in roles:
        fillers = (_shown(a) for a in event.arguments if a.role == role)
        row[role_column(role)] = joined(fillers)
    return row


def detail_cells(event: Event, roles: list[str]) -> dict[str, Any]:
    facts = sorted(event.arguments, key=lambda fact: fact.role)
    values = [(fact.role, in_words(value)) for fact in facts if (value := fact.value)]
    cells = [
        *(
            joined(dict.fromkeys(words for own, words in values if own == role))
            for role in roles
            if not is_place(role)
        ),
        joined(f"{fact.role}: {single_spaced(fact.words)}" for fact in facts),
        joined(f"{fact.role}: {fact.score}" for fact in facts if fact.score is not None),
        _sentence(event.mentions[0].trigger),
    ]
    return dict(zip(detail_columns(roles), cells, strict=True))


def _shown(fact: Argument) -> str:
    """A speaker whose name is not in the text has no span to show for "I"."""
    speaker = fact.entity.speaker if fact.entity else None
    is_self = len(fact.span) == 1 and is_first_person(fact.span[0])
    return speaker if speaker and is_self else single_spaced(fact.span)


def joined(parts: Iterable[str]) -> str | None:
    return "; ".join(parts) or None


def _sentence(trigger: Span) -> str | None:
    return single_spaced(trigger.sent) if trigger.doc.has_annotation("SENT_START") else None
