"""doccano's JSONL for sequence labelling, with or without relations."""

from collections.abc import Collection, Iterator

from pydantic import AliasChoices, Field
from spacy.tokens import Doc

from ..doc.drafts import Draft
from ..doc.record_schema import Text
from ..doc.validation import JsonObject, Whole
from .jsonl import json_line
from .source import Source, stem
from .span_graphs import (
    Graph,
    LabelledSpan,
    Relation,
    drafts_of,
    graph_of,
    in_characters,
    in_utf16,
)


class _Span(JsonObject):
    id: int | str | None = None
    start_offset: Whole
    end_offset: Whole
    label: str

    @classmethod
    def as_object(cls, value: object) -> object:
        """Without relations, a span is [start, end, label]."""
        if isinstance(value, list):
            return dict(zip(("start_offset", "end_offset", "label"), value, strict=False))
        return value


class _Relation(JsonObject):
    from_id: int | str
    to_id: int | str
    type: str = ""


class _Example(JsonObject):
    id: int | str | None = None
    text: Text = Field(validation_alias=AliasChoices("text", "data"))
    spans: list[_Span] = Field(validation_alias=AliasChoices("entities", "label", "labels"))
    relations: list[_Relation] = []
    example: str | None = None
    subtypes: list[str] = []


def read(source: Source, *, triggers: str | Collection[str] = ()) -> Iterator[Draft]:
    graphs = []
    for path in source.files("*.jsonl", "*.json"):
        for number, (origin, found) in enumerate(source.json_lines(path, _Example), start=1):
            name = found.example or f"{stem(path)}-{number if found.id is None else found.id}"
            graph = _graph(Draft(origin, found.text, {"id": name, "source": "doccano"}), found)
            graph.is_wanted = source.wants(source.split_of(path))
            graphs.append(graph)
    return drafts_of(graphs, triggers)


def _graph(draft: Draft, example: _Example) -> Graph:
    if example.subtypes:
        draft.meta["subtypes"] = example.subtypes
    given = [(span.start_offset, span.end_offset) for span in example.spans]
    extents = in_characters(draft, given, usually_utf16=True)
    spans = [
        LabelledSpan(f"#{number}" if span.id is None else str(span.id), extent, span.label.strip())
        for number, (span, extent) in enumerate(zip(example.spans, extents, strict=True))
    ]
    relations = [Relation(str(x.from_id), str(x.to_id), x.type.strip()) for x in example.relations]
    return Graph(draft, spans, relations)


def write_doccano(doc: Doc) -> str:
    """One line for the import "JSONL(Relation)". Offsets count UTF-16 units, as doccano does."""
    graph, entities = graph_of(doc), []
    for name, extent, label in graph.spans:
        start, end = in_utf16(graph.draft.text, extent)
        entities.append({"id": int(name), "label": label, "start_offset": start, "end_offset": end})
    relations = [
        {"id": number, "from_id": int(source), "to_id": int(target), "type": label}
        for number, (source, target, label) in enumerate(graph.relations, start=1)
    ]
    marked = {"entities": entities, "relations": relations}
    return json_line({"text": graph.draft.text, **marked, **graph.own_fields})
