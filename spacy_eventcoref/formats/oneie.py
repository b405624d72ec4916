"""The JSON lines of the OneIE family, which GENEVA and WikiEvents share."""

from ..doc.drafts import Draft, DraftArgument, DraftMention, Range
from ..doc.validation import JsonObject
from .layout import Layout
from .quotes import MISMATCH, MOVED, same_words


class _Span(JsonObject):
    start: int
    end: int
    text: str | None = None


class _Entity(_Span):
    id: str
    entity_type: str = ""


class _Argument(JsonObject):
    role: str
    entity_id: str


class _Event(JsonObject):
    id: str
    event_type: str
    trigger: _Span
    arguments: list[_Argument] = []


class Record(JsonObject):
    tokens: list[str] = []
    entity_mentions: list[_Entity] = []
    event_mentions: list[_Event]


def add_annotation(draft: Draft, record: Record, layout: Layout) -> None:
    """Add the record's entity and event mentions, whose offsets count words."""
    words = record.tokens

    def extent(span: _Span, what: str) -> list[Range]:
        start, end, quoted = span.start, span.end, span.text
        written = " ".join(words[start:end])
        if quoted is None or same_words(written, quoted):
            return [layout.extent(start, end)]
        for first, last in ((start + 1, end + 1), (start, end + 1), (start - 1, end - 1)):
            if same_words(" ".join(words[first:last]), quoted):
                draft.note("repaired", MOVED, what)
                return [layout.extent(first, last)]
        found = f"{what} quotes {quoted!r}, but words [{start}, {end}] are {written!r}"
        draft.note("not aligned", MISMATCH, found)
        return []

    for entity in {entity.id: entity for entity in record.entity_mentions}.values():
        parts = extent(entity, entity.id)
        draft.entities.append(DraftMention(entity.id, parts, entity.entity_type))
    for event in record.event_mentions:
        parts = extent(event.trigger, event.id)
        draft.triggers.append(DraftMention(event.id, parts, event.event_type))
        for a in event.arguments:
            draft.arguments.append(DraftArgument(event.id, a.role, entity_id=a.entity_id))
