"""Articles and their reports as arrays, from which pairs are found and described."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Final

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, group_starts, ranges, unit
from ..doc.layers import UNTYPED
from ..doc.roles import is_place, is_time
from .bags import Bags
from .circumstances import ANY_WEEKDAY, EARLIEST, places_of, when_of
from .lexicon import TERMS, Lexicon
from .reports import Article, Report

_BACKGROUND: Final = 1000
"""The lexicon's shares weigh as much as this many articles, so that two articles are enough."""
LEAD: Final = 60
"""The tokens that count as an article's opening."""
_NEARBY: Final = 4
_DOERS: Final = ("Agent", "Attacker", "Entity", "Giver", "Adjudicator", "Prosecutor", "Plaintiff")
_DOER, _UNDERGOER, _TIME, _PLACE = range(4)
_PLAIN, _CAPITALISED, _NUMBER, _YEAR = range(4)


class Pile:
    """A table of extents has the columns owner, start and end, in the whole pile's tokens."""

    def __init__(self, articles: Sequence[Article], lexicon: Lexicon) -> None:
        self.articles, self._lexicon = articles, lexicon
        self.reports = [report for article in articles for report in article.reports]
        self.starts = np.cumsum([0, *(len(article.reports) for article in articles)])
        """Where each article's reports begin."""
        self.owners = np.arange(len(articles)).repeat(np.diff(self.starts))
        self._offsets = np.cumsum([0, *(len(article.tokens) for article in articles)])
        self._read_words()
        self._read_articles()
        self._read_triggers()
        self._read_facts()

    def _read_words(self) -> None:
        rows, shapes = [], []
        for article in self.articles:
            words = article.words()
            rows.append(self._lexicon.look_up(words))
            shape = np.array([*map(_shape, words)], dtype=np.int8)
            if article.named is not None:
                is_name = article.named & self._lexicon.may_be_name(rows[-1])
                shape[is_name & (shape == _PLAIN)] = _CAPITALISED
            shapes.append(shape)
        self._rows, shape = np.concatenate(rows), np.concatenate(shapes)
        self._terms = self._lexicon.terms(self._rows)
        self._is_capitalised = shape == _CAPITALISED
        self._names = self._terms * (self._is_capitalised & self._lexicon.may_be_name(self._rows))
        self._numbers, self._years = (
            self._terms * (shape >= _NUMBER),
            self._terms * (shape == _YEAR),
        )

    def _read_articles(self) -> None:
        size = len(self.articles)
        whole = np.column_stack([np.arange(size), self._offsets[:-1], self._offsets[1:]])
        lead = np.column_stack([whole[:, :2], np.minimum(whole[:, 1] + LEAD, whole[:, 2])])
        counts = _counts(whole, self._terms, size)
        self.article_counts = np.bincount(counts.indices, minlength=TERMS)
        """How many articles have each term."""
        shares = (self.article_counts + 0.5).astype(np.float32)
        shares[: len(self._lexicon.shares)] += _BACKGROUND * self._lexicon.shares
        self._rarity = -np.log((shares / (size + _BACKGROUND)).clip(1e-3, 0.99))
        self.texts = self._weighed(counts)
        self.names = self._bags(whole, self._names, size)
        self.numbers = self._bags(whole, self._numbers, size)
        self.leads = self._bags(lead, self._terms, size)
        self.lead_names = self._bags(lead, self._names, size)
        self.days = np.array([x.day.toordinal() if x.day else np.nan for x in self.articles])

    def _read_triggers(self) -> None:
        size = len(self.reports)
        mentions = self._table(
            [(head, head + 1, *extent, *x.article.sentence(head)) for head, extent in _mentions(x)]
            for x in self.reports
        )
        heads, triggers, sentences = (mentions[:, [0, at, at + 1]] for at in (1, 3, 5))
        owners, head = heads[:, 0], heads[:, 1]
        before = [owners, np.maximum(sentences[:, 1], head - _NEARBY), head]
        after = [owners, head + 1, np.minimum(sentences[:, 2], head + 1 + _NEARBY)]
        self.heads = self._bags(heads, self._terms, size)
        self.spellings = self._bags(heads, self._rows, size)
        """The heads as they stand, not their lemmas."""
        self.neighbours = self._bags(np.hstack([before, after]).T, self._terms, size)
        self.sentences = self._bags(sentences, self._terms, size)
        self.sentence_years = self._bags(sentences, self._years, size)
        self.trigger_vectors = self._vectors(triggers)
        self.sentence_vectors = self._vectors(sentences)
        rarities = self._rarity[self._terms[head]]
        self.head_rarity = np.bincount(owners, rarities) / np.bincount(owners)
        firsts = self._terms[head[group_starts(owners)]] + self.owners * TERMS
        _, kinds, counts = np.unique(firsts, return_inverse=True, return_counts=True)
        self.namesakes = counts[kinds]
        """How many of its article's reports, with itself, begin with the same lemma."""
        numbers = dict.fromkeys(UNTYPED, 0)
        self.subtypes = np.array(
            [numbers.setdefault(x.subtype, len(numbers)) for x in self.reports]
        )
        """A number for each subtype; 0 for `Other` and for none."""

    def _read_facts(self) -> None:
        size = len(self.reports)
        stated = [[*_fillers(x)] for x in self.reports]
        fillers = self._table([extent for extent, _ in own] for own in stated)
        parts = np.array([part for own in stated for _, part in own], dtype=np.int8)
        self.doers, self.undergoers, self.times = (
            self._bags(fillers[parts == part], self._terms, size)
            for part in (_DOER, _UNDERGOER, _TIME)
        )
        taking_part = fillers[parts <= _UNDERGOER]
        self.participants = self._bags(taking_part, self._terms, size)
        self.named_participants = self._bags(taking_part, self._names, size)
        heads = self._table(
            [(fact.head, fact.head + 1) for fact in x.facts if _part(fact.role) <= _UNDERGOER]
            for x in self.reports
        )
        self.surnames = self._bags(heads, self._names, size)
        """Without the "Chargers" of "Chargers receiver Vincent Jackson"."""
        heads[:, 0] = self.owners[heads[:, 0]]
        counts = _counts(heads, self._names, len(self.articles))
        counts.data *= self._rarity[counts.indices]
        self.protagonists = Bags(counts)
        """The names that take part in an article's events, by how many events."""
        places = self._table([fact.extent for fact in places_of(x)] for x in self.reports)
        self.places = self._bags(places, self._names, size)
        self.telling_names = [self.places, *map(self._named, (_DOER, _UNDERGOER))]
        """Where, by whom and to whom: two reports clash if they plainly differ in one of these."""
        self.when = np.array([*map(when_of, self.reports)], dtype=np.int32)
        """Shape (reports, 3): the fields of `When`."""
        both = np.column_stack([self.when, self.subtypes])
        self.whens_and_subtypes = np.unique(both, axis=0, return_inverse=True)[1].ravel()
        """The same number for reports that agree in both."""
        self.is_timed = (self.when[:, 0] > EARLIEST) | (self.when[:, 2] != ANY_WEEKDAY)
        timed = np.flatnonzero(self.is_timed)
        articles, firsts = np.unique(self.owners[timed], return_index=True)
        self.first_timed = np.full(len(self.articles), -1)
        """Each article's first report with a time, or -1."""
        self.first_timed[articles] = timed[firsts]

    def _named(self, part: int) -> Bags:
        """The names in the fillers that are names, so not the "Syrian" of "Syrian rebels"."""
        fillers = self._table(
            (
                [(x.head, *x.main) for x in own.facts if _part(x.role) == part]
                for own in self.reports
            ),
            width=3,
        )
        names = np.delete(fillers[self._is_capitalised[fillers[:, 1]]], 1, axis=1)
        return self._bags(names, self._names, len(self.reports))

    def _table(self, places: Iterable[Sequence[tuple[int, ...]]], width: int = 2) -> Ints:
        """From each report's places in its own article."""
        rows = [(number, *row) for number, own in enumerate(places) for row in own]
        table = np.array(rows or np.zeros((0, 1 + width)), dtype=np.int64)
        table[:, 1:] += self._offsets[self.owners[table[:, :1]]]
        return table

    def _bags(self, extents: Ints, terms: Ints, size: int) -> Bags:
        return self._weighed(_counts(extents, terms, size))

    def _weighed(self, counts: csr_array) -> Bags:
        counts.data = (1 + np.log(counts.data)) * self._rarity[counts.indices]
        return Bags(counts)

    def _vectors(self, extents: Ints) -> Floats:
        lexicon, size = self._lexicon, len(self.reports)
        counts = _counts(extents, lexicon.known(self._rows), size, len(lexicon.words))
        return unit(counts @ (lexicon.vectors * self._rarity[lexicon.lemmas, None]))


def _counts(extents: Ints, terms: Ints, size: int, width: int = TERMS) -> csr_array:
    numbers, tokens = ranges(extents[:, 1], extents[:, 2])
    columns = terms[tokens]
    rows, columns = extents[:, 0].astype(np.int32)[numbers[columns > 0]], columns[columns > 0]
    return csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=(size, width))


def _shape(word: str) -> int:
    if word[0].isdigit():
        is_year = len(word.removesuffix("年")) == 4 and word.startswith(("19", "20"))
        return _YEAR if is_year else _NUMBER
    return _CAPITALISED if word[0].isupper() else _PLAIN


def _mentions(report: Report) -> Iterable[tuple[int, tuple[int, int]]]:
    return zip(report.heads, report.triggers, strict=True)


def _fillers(report: Report) -> Iterable[tuple[tuple[int, int], int]]:
    """Each filler, and the most telling mention of its entity, with the part that it plays."""
    for fact in report.facts:
        yield fact.main, _part(fact.role)
        if fact.extent != fact.main and not fact.is_pronoun:
            yield fact.extent, _part(fact.role)


@cache
def _part(role: str) -> int:
    if is_time(role) or is_place(role):
        return _TIME if is_time(role) else _PLACE
    return _DOER if role in _DOERS else _UNDERGOER
