"""What linking keeps of a Doc: far less than the Doc, so that a pile of articles fits in memory.

It reads no tags, so that a Doc restored from its record links in the same way.
"""

import datetime as dt
import math
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from spacy.tokens import Doc, Span

from ..arrays import Bools, Ints
from ..chinese import is_chinese
from ..doc.groups import Groups
from ..doc.naming import is_pronoun
from ..doc.selection import is_actual
from ..doc.valuing import time_of_writing
from ..doc.views import Argument, Event, read_entities, read_events, single_spaced
from ..values.fillers import Value

Extent: TypeAlias = tuple[int, int]
"""In the article's tokens; the end is exclusive."""

_NAMED_TYPES = ("person", "organization", "place")


class Fact(NamedTuple):
    """An argument of an event, as one article states it."""

    role: str
    text: str
    value: Value | None
    score: float | None
    extent: Extent
    evidence: tuple[Extent, ...]
    words: Extent
    """The filler as it stands, where `extent` may be a name for it."""
    main: Extent
    """The most telling mention of its entity, be the link sure or not."""
    head: int
    """That mention's head word."""
    is_pronoun: bool


@dataclass(slots=True, eq=False)
class Article:
    id: str
    text: str
    written: dt.datetime | None
    tokens: Ints
    """Shape (tokens, 2): where each starts and ends in the text."""
    sentence_starts: list[int]
    reports: list["Report"] = field(default_factory=list)
    named: Bools | None = None
    """Only for Chinese, which has no capitals: the tokens of people, bodies and places."""
    _by_end: dict[int, "Report"] = field(default_factory=dict)

    @property
    def day(self) -> dt.date | None:
        return self.written.date() if self.written else None

    @property
    def timestamp(self) -> float:
        """For ordering. An undated article counts as earliest, and a time with no zone as UTC."""
        if self.written is None:
            return -math.inf
        return self.written.replace(tzinfo=self.written.tzinfo or dt.timezone.utc).timestamp()

    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.tokens.tolist()]

    def characters(self, extent: Extent) -> tuple[int, int]:
        return int(self.tokens[extent[0], 0]), int(self.tokens[extent[1] - 1, 1])

    def quote(self, extent: Extent) -> str:
        return " ".join(self.text[slice(*self.characters(extent))].split())

    def report_at(self, filler: Extent) -> "Report | None":
        """The event that a filler is, if it ends in a trigger."""
        if not self._by_end:
            self._by_end = {end: x for x in self.reports for _, end in x.triggers}
        return self._by_end.get(filler[1])

    def sentence(self, token: int) -> Extent:
        after = bisect_right(self.sentence_starts, token)
        is_last = after == len(self.sentence_starts)
        end = len(self.tokens) if is_last else self.sentence_starts[after]
        return self.sentence_starts[after - 1], end


@dataclass(slots=True, eq=False)
class Report:
    """One article's account of an event."""

    article: Article = field(repr=False)
    id: str
    subtype: str
    score: float | None
    realis: str | None
    negated: bool | None
    triggers: tuple[Extent, ...]
    heads: tuple[int, ...]
    facts: tuple[Fact, ...]
    event: Event | None = field(default=None, repr=False)
    """It holds on to its Doc, so the command leaves it out."""
    label: int = -1
    """Linking gives all the reports of an incident the same."""

    @property
    def main_trigger(self) -> Extent:
        """The one that has the most facts."""
        return max(self.triggers, key=lambda own: sum(own in x.evidence for x in self.facts))

    @property
    def is_actual(self) -> bool:
        return is_actual(self.realis, self.negated)


def read_article(doc: Doc, name: str, *, keep_events: bool = False) -> Article:
    starts, lengths, opens = doc.to_array(["IDX", "LENGTH", "SENT_START"]).reshape(-1, 3).T
    tokens = np.column_stack([starts, starts + lengths]).astype(np.int32)
    sentences = sorted({0, *np.flatnonzero(opens == 1).tolist()})
    article = Article(name, doc.text, time_of_writing(doc), tokens, sentences)
    groups = Groups(doc)
    if is_chinese(article.text):
        article.named = np.zeros(len(doc), dtype=bool)
        for mention in groups.mentions("entity_mentions"):
            article.named[mention.start : mention.end] |= mention.label in _NAMED_TYPES
    heads = {x.id: x.head for x in groups.mentions("entity_mentions") if x.head is not None}
    for event in read_events(groups, read_entities(groups)):
        report = Report(
            article,
            event.id,
            event.subtype,
            event.score,
            event.realis,
            event.negated,
            tuple(_extent(mention.trigger) for mention in event.mentions),
            tuple(mention.head.i for mention in event.mentions),
            tuple(_fact(argument, heads) for argument in event.arguments),
            event if keep_events else None,
        )
        article.reports.append(report)
    return article


def _fact(argument: Argument, heads: dict[str, int]) -> Fact:
    span = argument.span
    main = argument.entity.main if argument.entity else span
    return Fact(
        argument.role,
        single_spaced(span),
        argument.value,
        argument.score,
        _extent(span),
        tuple(map(_extent, argument.evidence)),
        _extent(argument.words),
        _extent(main),
        heads.get(main.id_, main.end - 1),
        len(span) == 1 and is_pronoun(span[0]),
    )


def _extent(span: Span) -> Extent:
    return span.start, span.end
