"""One thing that happened, with all its reports."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from ..doc.layers import UNTYPED
from ..doc.selection import Selection
from ..doc.views import Event
from .circumstances import dates_in, times_of
from .merging import IncidentArgument, merged_arguments
from .reports import Report

_Opinion = TypeVar("_Opinion", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Incident:
    id: str
    subtype: str
    date: str | None
    """The day, else the month or the year, that most articles give."""
    reports: list[Report] = field(repr=False)
    """The latest first."""

    @classmethod
    def of(cls, id: str, reports: list[Report]) -> "Incident":
        subtypes = _votes(reports, lambda report: [report.subtype])
        subtype = max(sorted(subtypes), key=lambda name: (subtypes[name], name not in UNTYPED))
        dates = _votes(reports, lambda report: dates_in(times_of(report)))
        date = max(sorted(dates), key=lambda date: (len(date), dates[date]), default=None)
        return cls(id, subtype, date, reports)

    @property
    def events(self) -> list[tuple[str, Event]]:
        """Each with its document's id."""
        return [(report.article.id, report.event) for report in self.reports if report.event]

    @property
    def documents(self) -> list[str]:
        return [*dict.fromkeys(report.article.id for report in self.reports)]

    @cached_property
    def arguments(self) -> list[IncidentArgument]:
        return merged_arguments(self.reports)

    @property
    def score(self) -> float | None:
        """That of its surest event."""
        return max((x.score for x in self.reports if x.score is not None), default=None)

    @property
    def is_minor(self) -> bool:
        """Most events are of no listed type, or are someone's saying something."""
        return self.subtype in (*UNTYPED, "Contact.Broadcast")

    @cached_property
    def leading(self) -> Report:
        """The report that stands for it. What one article plans, a later one reports as done."""
        if len(self.reports) == 1:
            return self.reports[0]
        words = {x: x.article.quote(x.main_trigger).casefold() for x in self.reports}
        uses = _votes(self.reports, lambda report: [words[report]])
        return max(
            self.reports,
            key=lambda x: (x.is_actual, x.subtype == self.subtype, uses[words[x]], len(x.facts)),
        )

    def selected(self, selection: Selection) -> "Incident | None":
        """With only the events and facts that are asked for."""
        if not selection.covers(self.subtype):
            return None
        reports = [
            replace(x, facts=tuple(fact for fact in x.facts if selection.trusts(fact.score)))
            for x in self.reports
            if selection.trusts(x.score) and (x.is_actual or not selection.actual)
        ]
        return replace(Incident.of(self.id, reports), subtype=self.subtype) if reports else None


def _votes(reports: list[Report], of: Callable[[Report], Iterable[_Opinion]]) -> Counter[_Opinion]:
    """The copies of an article have one vote between them."""
    opinions = {(opinion, report.article.text) for report in reports for opinion in of(report)}
    return Counter(opinion for opinion, _ in opinions)
