"""An incident as a JSON record, and as a row of a table."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

from ..doc.table import joined
from ..values.fillers import in_words
from .incident import Incident
from .merging import IncidentArgument, Statement
from .reports import Article, Extent, Report

INCIDENT_FORMAT_VERSION: Final = 1

_COLUMNS: Final = (
    *("id", "subtype", "date", "trigger", "document_count", "realis", "negated", "score"),
)
_SOURCE_COLUMNS: Final = ("fact_words", "fact_scores", "trigger_sentence", "documents", "events")


def incident_record(incident: Incident) -> dict[str, Any]:
    return {
        "incident_format_version": INCIDENT_FORMAT_VERSION,
        **_summary(incident),
        "documents": incident.documents,
        "arguments": [*map(_argument, incident.arguments)],
        "events": [*map(_event, incident.reports)],
    }


def _summary(incident: Incident) -> dict[str, Any]:
    leading = incident.leading
    cells = (
        *(
            incident.id,
            incident.subtype,
            incident.date,
            leading.article.quote(leading.main_trigger),
        ),
        *(len(incident.documents), leading.realis, leading.negated, incident.score),
    )
    return dict(zip(_COLUMNS, cells, strict=True))


def _argument(argument: IncidentArgument) -> dict[str, Any]:
    return {
        "role": argument.role,
        "text": argument.text,
        "value": argument.value,
        "score": argument.score,
        "documents": argument.documents,
        "statements": [*map(_statement, argument.statements)],
    }


def _statement(statement: Statement) -> dict[str, Any]:
    article, fact = statement.report.article, statement.fact
    return {"document": article.id, **_span(article, fact.words), "score": fact.score}


def _event(report: Report) -> dict[str, Any]:
    article = report.article
    return {
        "document": article.id,
        "document_date": article.day and article.day.isoformat(),
        "id": report.id,
        "subtype": report.subtype,
        "mentions": [_span(article, trigger) for trigger in report.triggers],
    }


def _span(article: Article, extent: Extent) -> dict[str, Any]:
    start, end = article.characters(extent)
    sentence = article.quote(article.sentence(extent[0]))
    return {"start": start, "end": end, "text": article.text[start:end], "sentence": sentence}


def incident_rows(incidents: Sequence[Incident]) -> Iterator[list[Any]]:
    """The header, then a row for each. Only the roles and values that occur have columns."""
    facts = (fact for incident in incidents for x in incident.reports for fact in x.facts)
    kinds = {(fact.role, bool(fact.value)) for fact in facts}
    roles = sorted({role for role, _ in kinds})
    own = {role: f"role_{role}" if role in _COLUMNS + _SOURCE_COLUMNS else role for role in roles}
    header = [*_COLUMNS]
    for role in roles:
        header += [own[role], *[f"{role}_value"] * ((role, True) in kinds)]
    header += [*_SOURCE_COLUMNS, *(f"{role}_documents" for role in roles)]
    yield header
    for incident in incidents:
        row = _summary(incident) | _sources(incident)
        for role in {argument.role for argument in incident.arguments}:
            arguments = [x for x in incident.arguments if x.role == role]
            row[own[role]] = joined(x.text for x in arguments)
            row[f"{role}_value"] = joined(in_words(x.value) for x in arguments if x.value)
            row[f"{role}_documents"] = joined(", ".join(x.documents) for x in arguments)
        yield [row.get(column) for column in header]


def _sources(incident: Incident) -> dict[str, Any]:
    leading, arguments = incident.leading, incident.arguments
    cells = (
        joined(f"{x.role}: {x.shown.report.article.quote(x.shown.fact.words)}" for x in arguments),
        joined(f"{x.role}: {x.score}" for x in arguments if x.score is not None),
        leading.article.quote(leading.article.sentence(leading.main_trigger[0])),
        joined(incident.documents),
        joined(f"{report.article.id}#{report.id}" for report in incident.reports),
    )
    return dict(zip(_SOURCE_COLUMNS, cells, strict=True))
