"""GENEVA: single sentences with FrameNet events and arguments."""

from collections.abc import Iterator

from ..annotations.drafts import Draft
from ..annotations.json_values import JsonObject
from .layout import detokenize
from .oneie import add_annotation
from .source import Source, split_in_name


def read(source: Source) -> Iterator[Draft]:
    """Each sentence once. One that occurs in two splits belongs to test, else to dev."""
    paths = source.files("test.json", "val.json", "train*.json")
    copies: dict[str, list[tuple[str | None, JsonObject]]] = {}
    for split in ("test", "dev", "train", None):
        for path in (path for path in paths if split_in_name(path) == split):
            for record in source.json_lines(path):
                words = "".join(record.list_of("tokens", str)).lower()
                copies.setdefault(words, []).append((split, record))
    for found in copies.values():
        split = found[0][0]
        if source.wants(split):
            records = [record for other, record in found if other == split]
            fullest = max(records, key=lambda record: len(record.children("event_mentions")))
            draft = _draft(fullest)
            for _, record in found:
                if record is not fullest:
                    draft.note("left out", "repeated sentence", f"again at {record.origin}")
            yield draft


def _draft(record: JsonObject) -> Draft:
    layout = detokenize([record.list_of("tokens", str)])
    draft = layout.draft(
        record.origin,
        {
            "id": record.need("wnd_id", str),
            "source": "geneva",
            "genre": "sentence",
            "layers": ["entity_mentions", "event_triggers", "event_arguments"],
            "partial_layers": ["entity_mentions", "event_triggers"],
        },
    )
    add_annotation(draft, record, layout)
    return draft
