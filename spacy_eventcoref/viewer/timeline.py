"""A self-contained web page of incidents. It holds them as data, and shows a few at a time."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..incidents.incident import Incident
from ..incidents.merging import IncidentArgument
from ..incidents.reports import Article, Extent
from ..values.fillers import in_words
from . import wording
from .templates import CLOSING, macros, page_opening


def timeline(incidents: Sequence[Incident]) -> str:
    sources = _Sources()
    rows = [_incident(incident, sources) for incident in incidents]
    data = {"incidents": rows, "documents": sources.documents, "sentences": sources.sentences}
    return page_opening("Incidents", "timeline") + str(macros().timeline(data)) + CLOSING


class _Sources:
    """Each document and sentence is in the page once, under a number."""

    def __init__(self) -> None:
        self.documents: list[tuple[str, str]] = []
        self.sentences: list[tuple[int, str]] = []
        self._documents: dict[Article, int] = {}
        self._sentences: dict[tuple[int, Extent], int] = {}

    def quotes(self, article: Article, marked: Iterable[Extent]) -> list[list[int]]:
        """For each sentence, its number and then the start and end of each mark within it."""
        quotes: dict[int, list[int]] = {}
        for extent in sorted(marked):
            sentence = article.sentence(extent[0])
            number, offset = self._sentence(article, sentence), article.characters(sentence)[0]
            quotes.setdefault(number, [number]).extend(
                x - offset for x in article.characters(extent)
            )
        return list(quotes.values())

    def _sentence(self, article: Article, extent: Extent) -> int:
        document = self._documents.setdefault(article, len(self._documents))
        if document == len(self.documents):
            self.documents.append((article.id, str(article.day or "")))
        number = self._sentences.setdefault((document, extent), len(self._sentences))
        if number == len(self.sentences):
            self.sentences.append((document, article.text[slice(*article.characters(extent))]))
        return number


def _incident(incident: Incident, sources: _Sources) -> dict[str, Any]:
    leading = incident.leading
    return {
        "id": incident.id,
        "subtype": incident.subtype or "Event",
        "minor": incident.is_minor,
        "date": incident.date or "",
        "trigger": leading.article.quote(leading.main_trigger),
        "modality": wording.modality(leading),
        "score": incident.score,
        "quotes": [
            x for own in incident.reports for x in sources.quotes(own.article, own.triggers)
        ],
        "facts": [_fact(argument, sources) for argument in incident.arguments],
    }


def _fact(argument: IncidentArgument, sources: _Sources) -> list[Any]:
    quotes = [
        quote
        for report, fact in argument.statements
        for quote in sources.quotes(report.article, fact.evidence)
    ]
    value = in_words(argument.value) if argument.value else ""
    return [argument.role, argument.text, value, argument.score, quotes]
