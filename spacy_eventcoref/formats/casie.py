"""CASIE: cybersecurity events with hoppers, arguments and realis."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import AliasPath, Field

from ..doc.drafts import Draft, DraftArgument, DraftMention, Range
from ..doc.validation import JsonObject
from ..errors import InputError
from .quotes import locate
from .source import Source, stem

_REALIS = {"actual": "actual", "generic": "generic", "general": "generic", "other": "other"}


class _Span(JsonObject):
    index: str
    start: int = Field(alias="startOffset")
    end: int = Field(alias="endOffset")
    text: str | None = None


class _Argument(_Span):
    type: str = ""
    role: str = Field(validation_alias=AliasPath("role", "type"))


class _Event(JsonObject):
    index: str
    type: str
    subtype: str
    realis: str = ""
    nugget: _Span
    argument: list[_Argument] = []


class _Hopper(JsonObject):
    events: list[_Event] = []


class _Cyberevent(JsonObject):
    hopper: list[_Hopper] = []


class _Article(JsonObject):
    content: str
    date: str | None = Field(None, validation_alias=AliasPath("info", "date"))
    cyberevent: _Cyberevent


def read(source: Source) -> Iterator[Draft]:
    wanted = _split_ids(source) if source.split else None
    for path in source.files("[0-9]*.json"):
        if wanted is None or stem(path) in wanted:
            yield _draft(source.json(path, _Article), path)


def _split_ids(source: Source) -> set[str]:
    lists = [path for path in source.find(f"{source.split}.txt") if path.parent.name == "split1"]
    if not lists:
        raise InputError(
            f"{source.path} has no split1/{source.split}.txt. Copy TextEE's CASIE splits into it."
        )
    return {Path(name).stem for name in source.text(lists[0]).split()}


def _draft(article: _Article, path: Path) -> Draft:
    draft = Draft(
        str(path),
        article.content,
        {
            "id": stem(path),
            "source": "casie",
            "genre": "news",
            "layers": ["entity_mentions", "event_triggers", "event_arguments", "event_coref"],
            "partial_layers": ["entity_mentions"],
        },
    )
    if article.date:
        draft.meta["date"] = "-".join(part.zfill(2) for part in article.date.split("_"))
    filler_types: dict[Range, str] = {}
    for hopper in article.cyberevent.hopper:
        draft.event_chains.append([event.index for event in hopper.events])
        for event in hopper.events:
            _add_event(draft, event, filler_types)
    draft.add_fillers_as_entities(filler_types)
    return draft


def _add_event(draft: Draft, event: _Event, filler_types: dict[Range, str]) -> None:
    if trigger := _extent(draft, event.nugget):
        label, realis = f"{event.type}.{event.subtype}", _REALIS.get(event.realis.lower())
        draft.triggers.append(DraftMention(event.index, [trigger], label, realis=realis))
    for argument in event.argument:
        if extent := _extent(draft, argument):
            filler_types.setdefault(extent, argument.type)
            draft.arguments.append(DraftArgument(event.index, argument.role, extent))


def _extent(draft: Draft, span: _Span) -> Range | None:
    return locate(draft, draft.text, (span.start, span.end), span.text, span.index)
