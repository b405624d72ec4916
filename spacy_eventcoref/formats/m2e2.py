"""M2E2's text: sentences of news articles, with some of their ACE events."""

from collections.abc import Iterator

from pydantic import Field

from ..doc.drafts import Draft, DraftArgument, DraftMention
from ..doc.validation import JsonObject
from ..errors import InputError
from .layout import detokenize, first_words
from .source import Source


class _Span(JsonObject):
    start: int
    end: int


class _Argument(_Span):
    role: str


class _Event(JsonObject):
    trigger: _Span
    event_type: str
    arguments: list[_Argument] = []


class _Sentence(JsonObject):
    sentence_id: str
    words: list[str]
    events: list[_Event] = Field(alias="golden-event-mentions")


def read(source: Source) -> Iterator[Draft]:
    """The sentences of an article, which lie in two files, are put back in order."""
    articles: dict[str, dict[int, _Sentence]] = {}
    for path in source.files("text_*_event.json"):
        for origin, sentence in source.json_lines(path, _Sentence):
            name, _, number = sentence.sentence_id.rpartition("_")
            if not number.isdecimal():
                raise InputError(f"{origin}: end the sentence_id with _ and the sentence's number.")
            known = articles.setdefault(name, {}).setdefault(int(number), sentence)
            known.events += [event for event in sentence.events if event not in known.events]
    for name, sentences in articles.items():
        yield _draft(f"{source.path}, {name}", name, [sentences[n] for n in sorted(sentences)])


def _draft(origin: str, name: str, sentences: list[_Sentence]) -> Draft:
    words = [sentence.words for sentence in sentences]
    layout = detokenize(words)
    draft = layout.draft(origin, {"id": name, "source": "m2e2", "genre": "news"})
    draft.meta["layers"] = ["event_triggers", "event_arguments"]
    draft.meta["partial_layers"] = ["event_triggers"]
    for first, sentence in zip(first_words(words), sentences, strict=True):
        for event in sentence.events:
            extent = layout.extent(first + event.trigger.start, first + event.trigger.end)
            label = event.event_type.replace(":", ".")
            draft.triggers.append(DraftMention(f"e{len(draft.triggers)}", [extent], label))
            for filler in event.arguments:
                extent = layout.extent(first + filler.start, first + filler.end)
                draft.arguments.append(DraftArgument(draft.triggers[-1].id, filler.role, extent))
    return draft
