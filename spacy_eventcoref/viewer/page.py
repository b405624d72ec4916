"""A self-contained web page of a Doc's events."""

import html
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from ..doc.findings import Findings
from ..doc.state import read_meta
from ..doc.views import Event
from ..errors import EventCorefError
from ..incidents.incident import Incident
from . import wording
from .stretches import Mark, stretches
from .templates import CLOSING, macros, page_opening
from .timeline import timeline

_COLOURS = 8


class Page(str):
    """The page's HTML. A notebook shows it in a frame, which keeps the two's styles apart."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Events" sandbox="allow-scripts" srcdoc="{html.escape(self)}" '
            'style="display:block;width:100%;height:36rem;border:1px solid #8886"></iframe>'
        )


def render(doc: Doc | Iterable[Doc] | Iterable[Incident]) -> Page:
    """One page with the events of one or more Docs, or with incidents. It needs no other file."""
    is_many = isinstance(doc, Iterable) and not isinstance(doc, Doc | Span | str)
    docs: list[Any] = list(doc) if is_many else [doc]
    if docs and all(isinstance(each, Incident) for each in docs):
        return Page(timeline(docs))
    for each in docs:
        if not isinstance(each, Doc):
            raise EventCorefError(
                f"render takes a Doc or several, not a {type(each).__name__}. Give it nlp(text)."
            )
    title = read_meta(docs[0]).get("id", "Events") if len(docs) == 1 else "Events"
    return Page(opening(str(title)) + "".join(map(section, docs)) + CLOSING)


def opening(title: str) -> str:
    return page_opening(title, "page")


def section(doc: Doc) -> str:
    """One document. Sections use no ids, so that any number can follow one opening."""
    found = Findings(doc)
    events = found.events
    main, minor = wording.by_prominence(events)
    cards = [_Card(number, event) for number, event in enumerate(main + minor, start=1)]
    changes = found.report.get("changes")
    marks = [mark for card in cards for mark in card.marks()] + list(_change_marks(changes or []))
    return str(
        macros().section(
            title=read_meta(doc).get("id", "Events"),
            lang=doc.lang_ if doc.lang_ != "xx" else "",
            tally=wording.tally(events),
            stretches=stretches(doc.text, marks),
            main=cards[: len(main)],
            minor=cards[len(main) :],
            changes=changes,
            hit_limit=found.report.get("status") == "limit",
        )
    )


@dataclass(frozen=True)
class _Card:
    number: int
    event: Event

    @property
    def is_chain(self) -> bool:
        return len(self.event.mentions) > 1

    @property
    def style(self) -> str:
        if self.is_chain:
            return f"chain colour{(self.number - 1) % _COLOURS}"
        return "single" if wording.is_typed(self.event) else "minor"

    def marks(self) -> Iterator[Mark]:
        event, count = self.event, len(self.event.mentions)
        for position, mention in enumerate(event.mentions, start=1):
            facts = [
                event.subtype or "Event",
                f"event {self.number}, mention {position} of {count}" if self.is_chain else "",
                wording.modality(mention),
            ]
            for part in mention.parts:
                yield Mark(
                    part.start_char,
                    part.end_char,
                    "trigger",
                    str(self.number),
                    label=", ".join(filter(None, facts)),
                    style=self.style,
                    mention=f"{self.number}.{position}" if part is mention.parts[0] else "",
                    tag=str(self.number) if self.is_chain and part is mention.parts[-1] else "",
                )
            for argument in mention.arguments:
                start, end = argument.span.start_char, argument.span.end_char
                yield Mark(start, end, "argument", str(self.number), label=argument.role)


def _change_marks(changes: list[dict[str, Any]]) -> Iterator[Mark]:
    for number, change in enumerate(changes, start=1):
        for mention in change["mentions"]:
            yield Mark(mention["start"], mention["end"], "change", str(number))
