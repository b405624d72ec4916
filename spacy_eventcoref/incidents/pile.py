"""Articles and their reports as arrays, from which pairs are found and described."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Final

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, ranges, unit
from ..doc.layers import UNTYPED
from ..doc.roles import is_place, is_time
from .lexicon import TERMS, Lexicon
from .reports import Article, Extent, Fact, Report
from .timing import ANY_WEEKDAY, EARLIEST, sure_facts, when_of, with_causes

_BACKGROUND: Final = 1000
"""The lexicon's shares weigh as much as this many articles, so that three articles are enough."""
_LEAD: Final = 60
_NEARBY: Final = 4
_DOERS: Final = frozenset(
    "Agent Attacker Entity Giver Adjudicator Prosecutor Plaintiff Instrument".split()  # noqa: SIM905
)


class Pile:
    """A bag is a row of weighted terms of length 1, or empty."""

    def __init__(self, articles: Sequence[Article], lexicon: Lexicon) -> None:
        self.articles, self.lexicon = articles, lexicon
        self.reports = [report for article in articles for report in article.reports]
        self.starts = np.cumsum([0, *(len(article.reports) for article in articles)])
        """Where each article's reports begin."""
        self.owners = np.arange(len(articles)).repeat(np.diff(self.starts))
        self._offsets = np.cumsum([0, *(len(article.tokens) for article in articles)])
        rows, capitals, digits = [], [], []
        for article in articles:
            words = article.words()
            rows.append(lexicon.look_up(words))
            capitals.append(np.array([word[0].isupper() for word in words], dtype=bool))
            digits.append(np.array([word[0].isdigit() for word in words], dtype=bool))
        self._rows = np.concatenate(rows)
        self._terms = lexicon.terms(self._rows)
        self._is_digits = np.concatenate(digits)
        self._is_name = np.concatenate(capitals) & lexicon.may_be_name(self._rows)
        whole = self._counts(self._offsets[:-1], self._offsets[1:], None, len(articles))
        self.article_counts = np.bincount(whole.indices, minlength=TERMS)
        """How many articles have each term."""
        known = np.zeros(TERMS, dtype=np.float32)
        known[: len(lexicon.shares)] = lexicon.shares
        shares = (self.article_counts + _BACKGROUND * known + 0.5) / (len(articles) + _BACKGROUND)
        self.rarity = np.log(1 / shares.clip(1e-3, 1)).astype(np.float32)
        self.texts = self._weighed(whole)

    @cached_property
    def leads(self) -> csr_array:
        return self._of_articles(length=_LEAD)

    @cached_property
    def lead_names(self) -> csr_array:
        return self._of_articles(self._is_name, _LEAD)

    @cached_property
    def names(self) -> csr_array:
        return self._of_articles(self._is_name)

    @cached_property
    def protagonists(self) -> csr_array:
        """The names that take part in an article's events, by how many events."""
        starts, ends, owners = self._extents(_fillers(_takes_part))
        terms, size = self._terms * self._is_name, len(self.articles)
        counts = self._counts(starts, ends, self.owners[owners], size, terms)
        return self._weighed(counts, damped=False)

    @cached_property
    def openers(self) -> Ints:
        """Each article's first report with a time; or -1."""
        timed = np.flatnonzero(self.is_timed)[::-1]
        found = np.full(len(self.articles), -1)
        found[self.owners[timed]] = timed
        return found

    @cached_property
    def is_timed(self) -> Bools:
        return np.asarray((self.when[:, 0] > EARLIEST) | (self.when[:, 2] != ANY_WEEKDAY))

    @cached_property
    def numbers(self) -> csr_array:
        return self._of_articles(self._is_digits)

    @cached_property
    def days(self) -> Floats:
        return np.array([x.day.toordinal() if x.day else np.nan for x in self.articles])

    @cached_property
    def when(self) -> Ints:
        """Shape (reports, 3): the fields of `When`."""
        return np.array([*map(when_of, self.reports)], dtype=np.int32).reshape(-1, 3)

    @cached_property
    def subtypes(self) -> Ints:
        """A number for each subtype; 0 for `Other` and for none."""
        numbers = dict.fromkeys(UNTYPED, 0)
        return np.array([numbers.setdefault(x.subtype, len(numbers)) for x in self.reports], int)

    @cached_property
    def heads(self) -> csr_array:
        return self._bags(_heads)

    @cached_property
    def spellings(self) -> csr_array:
        """The heads as they stand, not their lemmas."""
        starts, ends, owners = self._extents(_heads)
        return self._weighed(self._counts(starts, ends, owners, len(self.reports), self._rows))

    @cached_property
    def neighbours(self) -> csr_array:
        def nearby(report: Report) -> Iterable[Extent]:
            for head in report.heads:
                start, end = report.article.sentence(head)
                yield max(start, head - _NEARBY), head
                yield head + 1, min(end, head + 1 + _NEARBY)

        return self._bags(nearby)

    @cached_property
    def sentences(self) -> csr_array:
        return self._bags(_sentences)

    @cached_property
    def doers(self) -> csr_array:
        return self._bags(_fillers(lambda role: role in _DOERS))

    @cached_property
    def undergoers(self) -> csr_array:
        return self._bags(_fillers(lambda role: role not in _DOERS and _takes_part(role)))

    @cached_property
    def participants(self) -> csr_array:
        return self._bags(_fillers(_takes_part))

    @cached_property
    def named_participants(self) -> csr_array:
        return self._bags(_fillers(_takes_part), self._is_name)

    @cached_property
    def times(self) -> csr_array:
        return self._bags(_fillers(is_time))

    @cached_property
    def places(self) -> csr_array:
        """The names in its sure places or, if it has none, in those of its cause."""

        def places(report: Report) -> list[Extent]:
            own = (sure_facts(report) for report in with_causes(report))
            found = ([fact.extent for fact in facts if is_place(fact.role)] for facts in own)
            return next(filter(None, found), [])

        return self._bags(places, self._is_name)

    @cached_property
    def trigger_vectors(self) -> Floats:
        return self._vectors(lambda report: report.triggers)

    @cached_property
    def sentence_vectors(self) -> Floats:
        return self._vectors(_sentences)

    @cached_property
    def head_rarity(self) -> Floats:
        starts, _, owners = self._extents(_heads)
        return np.bincount(owners, self.rarity[self._terms[starts]]) / np.bincount(owners)

    def _extents(self, find: Callable[[Report], Iterable[Extent]]) -> tuple[Ints, Ints, Ints]:
        """Starts and ends among all the pile's tokens, and the report of each."""
        found = [(*extent, n) for n, report in enumerate(self.reports) for extent in find(report)]
        starts, ends, owners = np.array(found, dtype=np.int64).reshape(-1, 3).T
        offsets = self._offsets[self.owners[owners]]
        return starts + offsets, ends + offsets, owners

    def _bags(
        self, find: Callable[[Report], Iterable[Extent]], only: Bools | None = None
    ) -> csr_array:
        terms = self._terms if only is None else self._terms * only
        return self._weighed(self._counts(*self._extents(find), len(self.reports), terms))

    def _of_articles(self, only: Bools | None = None, length: int | None = None) -> csr_array:
        starts, ends = self._offsets[:-1], self._offsets[1:]
        ends = ends if length is None else np.minimum(starts + length, ends)
        terms = self._terms if only is None else self._terms * only
        return self._weighed(self._counts(starts, ends, None, len(self.articles), terms))

    def _vectors(self, find: Callable[[Report], Iterable[Extent]]) -> Floats:
        known = self.lexicon.known(self._rows)
        counts = self._counts(*self._extents(find), len(self.reports), known)
        weights = self.rarity[self.lexicon.lemmas[counts.indices]] * counts.data
        shape = len(self.reports), len(self.lexicon.words)
        weighed = csr_array((weights, counts.indices, counts.indptr), shape)
        return unit(weighed @ self.lexicon.vectors.astype(np.float32))

    def _counts(
        self, starts: Ints, ends: Ints, owners: Ints | None, size: int, terms: Ints | None = None
    ) -> csr_array:
        extents, tokens = ranges(starts, ends)
        columns = (self._terms if terms is None else terms)[tokens]
        rows = (extents if owners is None else owners[extents]).astype(np.int32)[columns > 0]
        ones = np.ones(len(rows), dtype=np.float32)
        return csr_array((ones, (rows, columns[columns > 0])), shape=(size, TERMS))

    def _weighed(self, counts: csr_array, *, damped: bool = True) -> csr_array:
        weights = (1 + np.log(counts.data) if damped else counts.data) * self.rarity[counts.indices]
        rows = np.arange(counts.shape[0]).repeat(np.diff(counts.indptr))
        lengths = np.sqrt(np.bincount(rows, weights**2))[rows] + 1e-6
        weights = (weights / lengths).astype(np.float32)
        return csr_array((weights, counts.indices, counts.indptr), counts.shape)


def overlap(left: csr_array, first: Ints, right: csr_array, second: Ints) -> Floats:
    """The dot product of each pair of rows."""
    return np.asarray(left[first].multiply(right[second]).sum(axis=1), dtype=np.float32)


def _heads(report: Report) -> Iterable[Extent]:
    return ((head, head + 1) for head in report.heads)


def _sentences(report: Report) -> Iterable[Extent]:
    return dict.fromkeys(map(report.article.sentence, report.heads))


def _takes_part(role: str) -> bool:
    return not (is_time(role) or is_place(role))


def _fillers(is_wanted: Callable[[str], bool]) -> Callable[[Report], Iterable[Extent]]:
    def extents(fact: Fact) -> set[Extent]:
        return {fact.main} if fact.is_pronoun else {fact.main, fact.extent}

    return lambda report: (x for f in report.facts if is_wanted(f.role) for x in extents(f))
