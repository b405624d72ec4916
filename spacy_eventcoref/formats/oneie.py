"""The JSON lines of the OneIE family, which GENEVA and WikiEvents share."""

from ..annotations.drafts import Draft, DraftArgument, DraftMention, Range
from ..annotations.json_values import JsonObject
from .layout import Layout
from .quotes import MISMATCH, MOVED, same_words


def add_annotation(draft: Draft, record: JsonObject, layout: Layout) -> None:
    """Add the record's entity and event mentions, whose offsets count words."""
    words = record.list_of("tokens", str)

    def extent(span: JsonObject, what: str) -> list[Range]:
        start, end, quoted = span.need("start", int), span.need("end", int), span.get("text", str)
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

    entities = {entity.need("id", str): entity for entity in record.children("entity_mentions")}
    for entity_id, entity in entities.items():
        label = entity.get("entity_type", str) or ""
        draft.entities.append(DraftMention(entity_id, extent(entity, entity_id), label))
    record.need("event_mentions", list)
    for event in record.children("event_mentions"):
        event_id, label = event.need("id", str), event.need("event_type", str)
        draft.triggers.append(
            DraftMention(event_id, extent(event.child("trigger"), event_id), label)
        )
        for argument in event.children("arguments"):
            role, entity_id = argument.need("role", str), argument.need("entity_id", str)
            draft.arguments.append(DraftArgument(event_id, role, entity_id=entity_id))
