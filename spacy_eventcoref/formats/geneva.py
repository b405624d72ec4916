"""GENEVA: single sentences with FrameNet events and arguments."""

from collections.abc import Iterator

from ..doc.drafts import Draft
from .layout import detokenize
from .oneie import Record, add_annotation
from .source import Source, split_in_name


class _Sentence(Record):
    wnd_id: str


def read(source: Source) -> Iterator[Draft]:
    """Each sentence once. One that occurs in two splits belongs to test, else to dev."""
    paths = source.files("test.json", "val.json", "train*.json")
    copies: dict[str, list[tuple[str | None, str, _Sentence]]] = {}
    for split in ("test", "dev", "train", None):
        for path in (path for path in paths if split_in_name(path) == split):
            for origin, record in source.json_lines(path, _Sentence):
                words = "".join(record.tokens).lower()
                copies.setdefault(words, []).append((split, origin, record))
    for found in copies.values():
        split = found[0][0]
        if source.wants(split):
            own = [copy for copy in found if copy[0] == split]
            _, origin, fullest = max(own, key=lambda copy: len(copy[2].event_mentions))
            draft = _draft(origin, fullest)
            for _, origin, record in found:
                if record is not fullest:
                    draft.note("left out", "repeated sentence", f"again at {origin}")
            yield draft


def _draft(origin: str, record: _Sentence) -> Draft:
    layout = detokenize([record.tokens])
    draft = layout.draft(
        origin,
        {
            "id": record.wnd_id,
            "source": "geneva",
            "genre": "sentence",
            "layers": ["entity_mentions", "event_triggers", "event_arguments"],
            "partial_layers": ["entity_mentions", "event_triggers"],
        },
    )
    add_annotation(draft, record, layout)
    return draft
