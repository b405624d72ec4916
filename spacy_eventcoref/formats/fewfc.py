"""FewFC: single sentences of Chinese financial news, with ten types of event."""

from collections.abc import Iterator

from ..doc.drafts import Draft, DraftArgument, DraftMention
from ..doc.validation import JsonObject
from .source import Source, shuffled, split_in_name, stem

_DEV_SHARE = 0.1


class _Mention(JsonObject):
    word: str
    span: tuple[int, int]
    role: str


class _Event(JsonObject):
    type: str
    mentions: list[_Mention]


class _Sentence(JsonObject):
    id: str
    content: str
    events: list[_Event]


def read(source: Source) -> Iterator[Draft]:
    """A tenth of the training sentences are dev. One that test also has is left out of both."""
    found = [
        (split_in_name(path), _draft(origin, stem(path).rpartition("_")[2], record))
        for path in source.files("train_*.json", "test_*.json")
        for origin, record in source.json_lines(path, _Sentence)
    ]
    tested = {draft.text for split, draft in found if split == "test"}
    others = shuffled({draft.text for _, draft in found} - tested)
    dev = set(others[: round(len(others) * _DEV_SHARE)])
    for split, draft in found:
        own = "test" if draft.text in tested else "dev" if draft.text in dev else "train"
        if source.split is None or (own == source.split and (own == "test") == (split == "test")):
            yield draft


def _draft(origin: str, part: str, record: _Sentence) -> Draft:
    """The base and trans parts each mark five of the types, so `genre` names the part."""
    draft = Draft(
        origin,
        record.content,
        {
            "id": record.id,
            "source": "fewfc",
            "genre": part,
            "layers": ["entity_mentions", "event_triggers", "event_arguments"],
            "partial_layers": ["entity_mentions", "event_triggers"],
        },
    )
    # A sentence repeats an event for each of several sellers or sums.
    triggers: dict[tuple[tuple[int, int], str], DraftMention] = {}
    for event in record.events:
        mentions = [x for x in event.mentions if _is_in_place(draft, x)]
        spans = [x.span for x in mentions if x.role == "trigger"]
        if not spans:
            draft.note("left out", "event without a trigger", event.type)
            continue
        fresh = DraftMention(f"e{len(triggers) + 1}", spans[:1], event.type)
        trigger = triggers.setdefault((spans[0], event.type), fresh)
        for argument in (DraftArgument(trigger.id, x.role, x.span) for x in mentions):
            if argument.role != "trigger" and argument not in draft.arguments:
                draft.arguments.append(argument)
    draft.triggers = list(triggers.values())
    draft.add_fillers_as_entities()
    return draft


def _is_in_place(draft: Draft, mention: _Mention) -> bool:
    is_there = draft.text[slice(*mention.span)] == mention.word
    if not is_there:
        draft.note("not aligned", "span has other words", f"{mention.word!r} at {[*mention.span]}")
    return is_there
