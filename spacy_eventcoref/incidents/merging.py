"""The facts of an incident: what all its reports say, with each thing said once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Span

from ..doc.roles import is_place, is_time
from ..values.fillers import Value, in_words
from .reports import Fact, Report
from .spellings import Spelling, spelling_of


class Statement(NamedTuple):
    report: Report
    fact: Fact


@dataclass(frozen=True)
class IncidentArgument:
    """A participant, time or place of an incident."""

    role: str
    text: str
    value: Value | None
    score: float | None
    """That of its surest statement."""
    documents: list[str]
    """Those that state it, the latest first."""
    statements: list[Statement] = field(repr=False, compare=False)
    shown: Statement = field(repr=False, compare=False)

    @property
    def span(self) -> Span | None:
        """`text`, in the Doc that it is taken from."""
        event = self.shown.report.event
        return event.mentions[0].trigger.doc[slice(*self.shown.fact.extent)] if event else None


def merged_arguments(reports: Sequence[Report]) -> list[IncidentArgument]:
    """`reports` come the latest first, and so do the values of each role."""
    by_role = defaultdict(list)
    for report in reports:
        for fact in report.facts:
            by_role[fact.role].append(Statement(report, fact))
    arguments: list[IncidentArgument] = []
    for role in sorted(by_role, key=lambda role: (is_place(role), is_time(role), role)):
        # "He" adds nothing to another article's name for him.
        telling = [x for x in by_role[role] if not x.fact.is_pronoun] or by_role[role]
        valued = _by_value(x for x in telling if x.fact.value)
        named = _by_spelling([x for x in telling if not x.fact.value], is_place(role))
        named.sort(key=lambda group: -len({x.report.article.text for x in group}))
        arguments += map(_argument, _said_once(valued, named))
    return arguments


def _by_value(statements: Iterable[Statement]) -> list[list[Statement]]:
    """One report's "two men" and "two women" are two facts, and the next report's match them."""
    groups: dict[Hashable, list[Statement]] = {}
    statements = list(statements)
    uses = Counter((x.report, in_words(x.fact.value or {})) for x in statements)
    repeated = {value for (_, value), count in uses.items() if count > 1}
    for statement in statements:
        value = statement.fact.value or {}
        is_repeated = "date" not in value and in_words(value) in repeated
        head = spelling_of(statement.fact.text).words[-1] if is_repeated else ""
        groups.setdefault((in_words(value), head), []).append(statement)
    return list(groups.values())


def _said_once(
    valued: list[list[Statement]], named: list[list[Statement]]
) -> list[list[Statement]]:
    """An undated article's "Sunday" joins another's that has a date, and a cause its namesake."""
    if len(valued) + len(named) < 2:
        return valued + named
    groups = valued.copy()
    words = [{x.fact.text.casefold() for x in group} for group in groups]
    for group in named:
        own = {x.fact.text.casefold() for x in group}
        same = [other for other, said in zip(groups, words, strict=True) if own <= said]
        if len(same) == 1:
            same[0] += group
        else:
            groups.append(group)
            words.append(own)
    return groups


def _by_spelling(statements: list[Statement], are_places: bool) -> list[list[Statement]]:
    """A short spelling joins a fuller one only if no other fits: two people may be "Lee"."""
    if len(statements) < 2:
        return [statements] if statements else []
    spellings = [*map(_spelling, statements)]
    fullest: dict[Spelling, Spelling] = {}
    for spelling in sorted({*spellings}, key=lambda x: (-len(x.words), not x.is_name, x.words)):
        fitting = {
            own
            for other, own in fullest.items()
            if spelling.fits(other) or (not are_places and spelling.is_first_name_of(other))
        }
        fullest[spelling] = fitting.pop() if len(fitting) == 1 else spelling
    groups = defaultdict(list)
    for statement, spelling in zip(statements, spellings, strict=True):
        groups[fullest[spelling]].append(statement)
    return list(groups.values())


def _spelling(statement: Statement) -> Spelling:
    """Words as unlike as "bombing" and "exploded" are one cause if they are one incident."""
    report, fact = statement
    cause = report.article.report_at(fact.extent) if fact.role in ("Cause", "Crime") else None
    return Spelling((f"#{cause.label}",), is_name=False) if cause else spelling_of(fact.text)


def _argument(statements: list[Statement]) -> IncidentArgument:
    shown = statements[0]
    if len(statements) > 1:
        statements.sort(key=lambda x: -x.report.article.timestamp)
        uses = Counter(
            text for text, _ in {(x.fact.text, x.report.article.text) for x in statements}
        )

        def rank(statement: Statement) -> tuple[bool, bool, int, int]:
            text, has_value = statement.fact.text, bool(statement.fact.value)
            return has_value, len(spelling_of(text).words) > 1, uses[text], -len(text)

        shown = max(statements, key=rank)
    scores = [x.fact.score for x in statements if x.fact.score is not None]
    return IncidentArgument(
        shown.fact.role,
        shown.fact.text,
        shown.fact.value,
        max(scores, default=None),
        [*dict.fromkeys(x.report.article.id for x in statements)],
        statements,
        shown,
    )
