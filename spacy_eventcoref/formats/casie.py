"""CASIE: cybersecurity events with hoppers, arguments and realis."""

from collections.abc import Iterator
from pathlib import Path

from ..annotations.drafts import Draft, DraftArgument, DraftMention, Range
from ..annotations.json_values import JsonObject
from ..errors import InputError
from .quotes import locate
from .source import Source, stem

_REALIS = {"actual": "actual", "generic": "generic", "general": "generic", "other": "other"}


def read(source: Source) -> Iterator[Draft]:
    wanted = _split_ids(source) if source.split else None
    for path in source.files("[0-9]*.json"):
        if wanted is None or stem(path) in wanted:
            yield _draft(JsonObject(source.json(path), str(path)), stem(path))


def _split_ids(source: Source) -> set[str]:
    lists = [path for path in source.find(f"{source.split}.txt") if path.parent.name == "split1"]
    if not lists:
        raise InputError(
            f"{source.path} has no split1/{source.split}.txt. Copy TextEE's CASIE splits into it."
        )
    return {Path(name).stem for name in source.text(lists[0]).split()}


def _draft(article: JsonObject, name: str) -> Draft:
    draft = Draft(
        article.origin,
        article.need("content", str),
        {
            "id": name,
            "source": "casie",
            "genre": "news",
            "layers": ["entity_mentions", "event_triggers", "event_arguments", "event_coref"],
            "partial_layers": ["entity_mentions"],
        },
    )
    if "info" in article and (date := article.child("info").get("date", str)):
        draft.meta["date"] = "-".join(part.zfill(2) for part in date.split("_"))
    filler_types: dict[Range, str] = {}
    for hopper in article.child("cyberevent").children("hopper"):
        events = hopper.children("events")
        draft.event_chains.append([event.need("index", str) for event in events])
        for event in events:
            _add_event(draft, event, filler_types)
    draft.add_fillers_as_entities(filler_types)
    return draft


def _add_event(draft: Draft, event: JsonObject, filler_types: dict[Range, str]) -> None:
    event_id = event.need("index", str)
    if trigger := _extent(draft, event.child("nugget")):
        label = f"{event.need('type', str)}.{event.need('subtype', str)}"
        realis = _REALIS.get((event.get("realis", str) or "").lower())
        draft.triggers.append(DraftMention(event_id, [trigger], label, realis=realis))
    for argument in event.children("argument"):
        if extent := _extent(draft, argument):
            filler_types.setdefault(extent, argument.get("type", str) or "")
            role = argument.child("role").need("type", str)
            draft.arguments.append(DraftArgument(event_id, role, extent))


def _extent(draft: Draft, span: JsonObject) -> Range | None:
    extent = span.need("startOffset", int), span.need("endOffset", int)
    return locate(draft, draft.text, extent, span.get("text", str), span.need("index", str))
