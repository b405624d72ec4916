"""A Doc's events as text to read on a terminal."""

import textwrap
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from rich.cells import cell_len
from spacy.tokens import Doc

from ..chinese import has_chinese
from ..doc.findings import Findings
from ..doc.state import read_meta
from ..doc.views import Event, EventMention
from .wording import by_prominence, counted, modality, one_line, participants, tally, trigger_words

_WIDTH = 100
_CONTEXT = 32


def describe(doc: Doc) -> str:
    events = Findings(doc).events
    main, minor = by_prominence(events)
    sentences = _Sentences(doc)
    title = f"{one_line(str(read_meta(doc).get('id', 'Document')))}: {tally(events)}"
    blocks = [title + (" (s1 is sentence 1)" if events else "")]
    blocks += ["\n".join(_in_full(event, sentences)) for event in main]
    if minor:
        heading = f"{counted(len(minor), 'event')} of no listed type, mentioned once"
        blocks.append("\n".join([heading, *_in_brief(minor, sentences)]))
    return "\n\n".join(blocks) + "\n\n"


class _Sentences:
    def __init__(self, doc: Doc) -> None:
        self._spans = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
        self._starts = [span.start for span in self._spans]
        self._text = doc.text

    def _number(self, token: int) -> int:
        return bisect_right(self._starts, token)

    def label(self, mention: EventMention) -> str:
        return f"s{self._number(mention.trigger.start)}".ljust(len(str(len(self._spans))) + 1)

    def in_context(self, mention: EventMention) -> str:
        trigger = mention.trigger
        first = self._spans[self._number(trigger.start) - 1].start_char
        last = self._spans[self._number(trigger.end - 1) - 1].end_char
        # The brackets keep the spaces next to the trigger when the rest are tidied.
        before = one_line(f"{self._text[first : trigger.start_char]}[")
        after = one_line(f"]{self._text[trigger.end_char : last]}")
        context = _fitting(_CONTEXT, before + after)
        if len(before) > context + 4:
            before = "..." + before[-context - 1 :].split(" ", 1)[-1]
        if len(after) > context + 4:
            after = after[: context + 1].rsplit(" ", 1)[0] + "..."
        edges = [edge for part in mention.parts for edge in (part.start_char, part.end_char)]
        pieces = [self._text[start:end] for start, end in pairwise(edges)]
        pieces[1::2] = [f"]{between}[" for between in pieces[1::2]]
        return before + one_line("".join(pieces)) + after


def _in_full(event: Event, sentences: _Sentences) -> Iterator[str]:
    count = len(event.mentions)
    subtype = one_line(event.subtype) or "Event"
    yield subtype + (f", {count} mentions" if count > 1 else "")
    for mention in event.mentions:
        yield f"  {sentences.label(mention)}  {sentences.in_context(mention)}{_remark(mention)}"
    indent = " " * (len(sentences.label(event.mentions[0])) + 4)
    yield from _wrapped(_roles(event), indent)


def _in_brief(events: list[Event], sentences: _Sentences) -> Iterator[str]:
    names = [trigger_words(event.mentions[0]) + _remark(event.mentions[0]) for event in events]
    width = min(max(map(cell_len, names)), 24)
    for event, name in zip(events, names, strict=True):
        padded = name + " " * (width - cell_len(name))
        start = f"  {sentences.label(event.mentions[0])}  {padded}  "
        yield from _wrapped(_roles(event), start) or [start.rstrip()]


def _remark(mention: EventMention) -> str:
    return f" ({words})" if (words := modality(mention)) else ""


def _roles(event: Event) -> str:
    return "; ".join(f"{role}: {', '.join(names)}" for role, names in participants(event).items())


def _wrapped(text: str, start: str) -> list[str]:
    return textwrap.wrap(
        text,
        len(start) + _fitting(max(_WIDTH - cell_len(start), _CONTEXT), text),
        initial_indent=start,
        subsequent_indent=" " * cell_len(start),
        break_on_hyphens=False,
    )


def _fitting(columns: int, text: str) -> int:
    """How many of a text's characters fill the columns. A Chinese one takes two."""
    return columns * len(text) // cell_len(text) if has_chinese(text) else columns
