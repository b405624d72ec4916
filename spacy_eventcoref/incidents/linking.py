"""From Docs, or what was kept of them, to incidents."""

import hashlib
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence, Sized
from dataclasses import replace
from itertools import islice

from spacy.tokens import Doc, Span

from ..doc.groups import Groups
from ..doc.state import read_meta
from ..errors import EventCorefError, MissingAnnotationError
from .incident import Incident
from .limits import MAX_ARTICLES, check_size
from .linker import Linker, load_linker
from .reports import Article, Report, read_article


def link(docs: Iterable[Doc]) -> list[Incident]:
    """One incident for each thing that happened, the most reported first. Every event is in one.

    Documents are named by `meta["id"]`, else by their position from 1.
    """
    if isinstance(docs, Doc | Span | str):
        raise EventCorefError("link takes several Docs. Give it nlp.pipe(texts), or [doc].")
    check_size(len(docs) if isinstance(docs, Sized) else 0, 0)
    articles, characters = [], 0
    for position, doc in enumerate(islice(docs, MAX_ARTICLES + 1), start=1):
        if not isinstance(doc, Doc):
            raise EventCorefError(
                f"link takes Docs, not a {type(doc).__name__}. Give it nlp.pipe(texts)."
            )
        name = read_meta(doc).get("id")
        articles.append(annotated_article(doc, str(position if name is None else name), True))
        check_size(position, characters := characters + len(articles[-1].text))
    return link_articles(articles)


def linked_triggers(docs: Sequence[Doc]) -> list[list[tuple[int, str]]]:
    """The triggers of each incident, as their Doc's position and their id."""
    check_size(len(docs), 0)
    articles = [annotated_article(doc, str(number), True) for number, doc in enumerate(docs)]
    return [
        [(int(number), mention.id) for number, event in x.events for mention in event.mentions]
        for x in link_articles(articles)
    ]


def annotated_article(doc: Doc, name: str, keep_events: bool = False) -> Article:
    if len(doc) and not Groups(doc).has("event_triggers"):
        raise MissingAnnotationError(
            f"Document {name} has not been searched for events. Run the pipeline on it first."
        )
    return read_article(doc, name, keep_events=keep_events)


def link_articles(articles: Iterable[Article], linker: Linker | None = None) -> list[Incident]:
    """The linker sees each distinct article once, in an order that their content decides."""
    contents = {article: _content(article) for article in articles if article.reports}
    _check_names(contents)
    distinct = dict(sorted({content: article for article, content in contents.items()}.items()))
    labels = iter((linker or load_linker())([*distinct.values()]).tolist() if distinct else ())
    labels_of = {content: [*islice(labels, len(x.reports))] for content, x in distinct.items()}
    groups: defaultdict[int, list[Report]] = defaultdict(list)
    for article in sorted(contents, key=lambda x: (-x.timestamp, contents[x], x.id)):
        for label, report in zip(labels_of[contents[article]], article.reports, strict=True):
            report.label = label
            groups[label].append(report)
    ranked = sorted((Incident.of("", groups[label]) for label in sorted(groups)), key=_rank)
    return [replace(x, id=f"incident-{number}") for number, x in enumerate(ranked, start=1)]


def _content(article: Article) -> tuple[str, bytes]:
    """The same for exact copies. On another day, the same words may tell of other events."""
    events = [(x.subtype, x.is_actual, x.triggers, x.heads, x.facts) for x in article.reports]
    digest = hashlib.blake2b(ascii((article.text, events)).encode(), digest_size=16)
    return str(article.day), digest.digest()


def _check_names(articles: Iterable[Article]) -> None:
    texts: dict[str, str] = {}
    for article in articles:
        if texts.setdefault(article.id, article.text) != article.text:
            warnings.warn(
                f"Different documents have the id {article.id!r}, so the sources of a fact cannot "
                "be told apart. Give each its own.",
                stacklevel=1,
            )
            return


def _rank(incident: Incident) -> tuple[bool, int]:
    return incident.is_minor, -len({report.article.text for report in incident.reports})
