"""WikiEvents' training articles, in a release whose arguments are strings without offsets."""

import re
from collections.abc import Iterator

from ..doc.drafts import Draft, DraftArgument, DraftMention
from ..doc.validation import JsonObject
from .layout import detokenize
from .quotes import MISMATCH, MOVED
from .source import Source

_FURTHEST_SLIP = 10
_DOUBLED_END = re.compile(r"(.)\1+$")


class _Trigger(JsonObject):
    start_idx: int
    text: str


class _Argument(JsonObject):
    role: str
    text: str


class _Event(JsonObject):
    event_type: str
    trigger: _Trigger
    arguments: list[_Argument] = []


class _Article(JsonObject):
    docid: str
    tokens: list[str]
    event_mentions: list[_Event]


def read(source: Source) -> Iterator[Draft]:
    """An argument is the occurrence of its words nearest the trigger."""
    for path in source.files("wiki-train-human.jsonl") if source.wants("train") else ():
        for origin, article in source.json_lines(path, _Article):
            yield _draft(origin, article)


def _draft(origin: str, article: _Article) -> Draft:
    layout = detokenize([article.tokens])
    draft = layout.draft(origin, {"id": article.docid, "source": "wikievents", "genre": "news"})
    draft.sentences = None
    draft.meta["layers"] = ["event_triggers", "event_arguments"]
    draft.meta["partial_layers"] = ["event_triggers", "event_arguments"]
    for event in article.event_mentions:
        stated, quoted = event.trigger.start_idx, event.trigger.text
        place = _nearest(article.tokens, quoted, stated)
        # The release gives 0 where it did not find the words itself.
        if place is None or (stated and abs(place[0] - stated) > _FURTHEST_SLIP):
            draft.note("not aligned", MISMATCH, f"{quoted!r} is not at word {stated}")
            continue
        if place[0] != stated:
            draft.note("repaired", MOVED, f"{quoted!r} at word {stated}")
        trigger = DraftMention(
            f"{event.event_type}-{place[0]}", [layout.extent(*place)], event.event_type
        )
        if all(known.id != trigger.id for known in draft.triggers):
            draft.triggers.append(trigger)
        for argument in event.arguments:
            if filler := _nearest(article.tokens, argument.text, place[0]):
                found = DraftArgument(trigger.id, argument.role, layout.extent(*filler))
                draft.arguments += [found] * (found not in draft.arguments)
            else:
                draft.note("not aligned", MISMATCH, f"{argument.text!r} is not in the text")
    return draft


def _nearest(tokens: list[str], quoted: str, position: int) -> tuple[int, int] | None:
    """The release writes a doubled last letter once: "kil" is "kill"."""
    words = quoted.split()
    runs = [
        (start, start + len(words))
        for start, first in enumerate(tokens)
        if words
        and first.startswith(words[0])
        and quoted.strip() in (text := " ".join(tokens[start : start + len(words)]), _single(text))
    ]
    return min(runs, key=lambda run: abs(run[0] - position), default=None)


def _single(text: str) -> str:
    return _DOUBLED_END.sub(r"\1", text)
