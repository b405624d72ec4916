"""Piles of annotated articles with what is known of their incidents, to train and to score on."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from scipy.sparse import csr_array
from spacy.language import Language
from spacy.tokens import Doc

import spacy_eventcoref
from spacy_eventcoref.arrays import Bools, Ints
from spacy_eventcoref.cli.reporting import tell
from spacy_eventcoref.doc.findings import Findings
from spacy_eventcoref.doc.layers import Layer
from spacy_eventcoref.doc.state import edit_meta, read_meta
from spacy_eventcoref.evaluation.across import CorpusKey
from spacy_eventcoref.evaluation.key import Rules
from spacy_eventcoref.evaluation.predicting import predict
from spacy_eventcoref.formats.files import read_docs, write_docs
from spacy_eventcoref.incidents.candidates import pair_codes
from spacy_eventcoref.incidents.cores import Cores
from spacy_eventcoref.incidents.reports import Article, read_article
from spacy_eventcoref.mln.indexing import components

from .english_labels import read_labels

CACHE = Path("training/incidents")


@dataclass
class GoldPile:
    """A corpus whose chains run across documents. Reports are numbered as the linker does."""

    references: list[Doc]
    docs: list[Doc]
    given: list[Layer]

    @cached_property
    def articles(self) -> list[Article]:
        return [read_article(doc, read_meta(doc)["id"]) for doc in self.docs]

    @cached_property
    def _key(self) -> CorpusKey:
        rules = Rules(match="head", given=frozenset(self.given))
        return CorpusKey(self.references, self.docs, rules)

    @cached_property
    def _triggers(self) -> list[list[tuple[int, str]]]:
        events = ((n, event) for n, doc in enumerate(self.docs) for event in Findings(doc).events)
        return [
            [(position, mention.id) for mention in event.mentions] for position, event in events
        ]

    @cached_property
    def incidents(self) -> Ints:
        """The gold incident of most of each report's mentions; -1 if none of them is marked."""
        numbers: dict[Hashable, int] = {None: -1}
        votes = (Counter(filter(None, map(self._key.incident_of, own))) for own in self._triggers)
        names = (max(own, key=own.__getitem__, default=None) for own in votes)
        return np.array([numbers.setdefault(name, len(numbers)) for name in names])

    def known_reports(self, pairs: Ints) -> tuple[Ints, Bools]:
        pairs = pairs[(self.incidents[pairs] >= 0).all(axis=1)]
        return pairs, self.incidents[pairs[:, 0]] == self.incidents[pairs[:, 1]]

    def known_articles(self, pairs: Ints) -> tuple[Ints, Bools]:
        """Articles tell one story if incidents connect them."""
        owners = np.array([own[0][0] for own in self._triggers])[self.incidents >= 0]
        marked = self.incidents[self.incidents >= 0]
        stories = components(len(self.docs) + marked.max() + 1, owners, len(self.docs) + marked)
        return pairs, stories[pairs[:, 0]] == stories[pairs[:, 1]]

    def known_cores(self, cores: Cores) -> tuple[Ints, Bools]:
        """Two cores are one if at least half the pairs between their marked reports are."""
        marked = self.incidents >= 0
        counts = csr_array(
            (np.ones(marked.sum()), (cores.of_report[marked], self.incidents[marked])),
            shape=(len(cores.sizes), self.incidents.max() + 1),
        )
        first, second = cores.candidates.T
        every = counts.sum(axis=1)[first] * counts.sum(axis=1)[second]
        right = counts[first].multiply(counts[second]).sum(axis=1)
        return cores.candidates[every > 0], (2 * right >= every)[every > 0]

    def scores(self, labels: Iterable[Hashable]) -> dict[str, Any]:
        incidents: dict[Hashable, list[tuple[int, str]]] = {}
        for label, triggers in zip(labels, self._triggers, strict=True):
            incidents.setdefault(label, []).extend(triggers)
        return self._key.scores(incidents.values())


def among_cores(cores: Cores, pairs: Ints, answers: Bools) -> tuple[Ints, Bools]:
    """Labelled pairs of reports as the pairs of their cores, where those are candidates."""
    ends = cores.of_report[pairs]
    is_candidate = np.isin(pair_codes(ends), pair_codes(cores.candidates))
    return ends[is_candidate], answers[is_candidate]


@dataclass
class JudgedPile:
    """General news, in which some pairs of articles and of their events are model-labelled."""

    articles: list[Article]
    labels: list[dict[str, Any]]

    def known_articles(self, _: Ints) -> tuple[Ints, Bools]:
        numbers = {article.id: number for number, article in enumerate(self.articles)}
        pairs = [[numbers[name] for name in label["documents"]] for label in self.labels]
        return np.array(pairs), np.array([label["one_story"] for label in self.labels])

    def known_reports(self, _: Ints) -> tuple[Ints, Bools]:
        return self.pairs

    def known_cores(self, cores: Cores) -> tuple[Ints, Bools]:
        return among_cores(cores, *self.pairs)

    @cached_property
    def pairs(self) -> tuple[Ints, Bools]:
        """A label holds for the events that have a trigger's head at its two offsets."""
        reports = (report for article in self.articles for report in article.reports)
        numbers = {
            (report.article.id, int(report.article.tokens[head, 0])): number
            for number, report in enumerate(reports)
            for head in report.heads
        }
        rows = np.array(
            [
                [*(numbers.get(x, -1) for x in zip(label["documents"], heads, strict=True)), same]
                for label in self.labels
                for *heads, same in label["events"]
            ]
        )
        rows = rows[(rows >= 0).all(axis=1)]
        return rows[:, :2], rows[:, 2].astype(bool)


class Piles:
    """The English model's output is kept in `cache`. Delete that when the model changes."""

    def __init__(self, corpus: Path, cache: Path) -> None:
        self.corpus, self._cache, self._vocab = corpus, cache, spacy.blank("en").vocab

    @cached_property
    def _nlp(self) -> Language:
        return spacy_eventcoref.load("en")

    def read(self, *names: str) -> list[Doc]:
        return [x for name in names for x in read_docs(self.corpus / f"{name}.spacy", self._vocab)]

    def gold(self, *names: str, mentions: bool = False, dated: bool = True) -> GoldPile:
        given: list[Layer] = ["event_triggers"] if mentions else []
        references = self.read(*names)
        docs = [
            doc
            for name in names
            for doc in self._annotated(
                f"{name}.{'gold' if mentions else 'raw'}",
                lambda name=name: [
                    x.doc for x in predict(self._nlp, self.read(name), gold=given).predictions
                ],
            )
        ]
        for doc in () if dated else docs:
            edit_meta(doc).pop("date", None)
        return GoldPile(references, docs, given)

    def news(self, split: str) -> list[Article]:
        """For train and dev, the whole articles that the English model learned from."""
        if split == "test":
            references = self.read("hieve-test", "m2e2-test")
        else:
            references = [
                doc
                for doc in self.read("en-train", "en-unlabelled")
                if read_meta(doc)["id"].startswith(("wikinews-", "ntrex-"))
                or read_meta(doc)["source"] == "wikievents-train"
            ]
        texts = {read_meta(doc)["id"]: doc.text for doc in references}

        def annotate() -> Iterable[Doc]:
            for name, doc in zip(texts, self._nlp.pipe(texts.values()), strict=True):
                edit_meta(doc)["id"] = name
                yield doc

        docs = self._annotated("news-test" if split == "test" else "news", annotate)
        return [read_article(doc, read_meta(doc)["id"]) for doc in docs]

    def _annotated(self, name: str, annotate: Callable[[], Iterable[Doc]]) -> list[Doc]:
        path = self._cache / f"{name}.spacy"
        if not path.is_file():
            tell(f"Annotating {name}.")
            write_docs(path, annotate())
        return read_docs(path, self._vocab)


def judged(articles: list[Article], split: str) -> JudgedPile:
    labels: Sequence[dict[str, Any]] = [*read_labels("incidents").values()]
    return JudgedPile(articles, [label for label in labels if label["split"] == split])
