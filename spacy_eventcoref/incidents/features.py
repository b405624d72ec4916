"""What the scorers see of two articles, or two reports. It is the same whichever comes first."""

from collections.abc import Iterable, Iterator
from typing import Final, TypeAlias

import numpy as np

from ..arrays import Bools, Floats, Ints
from .bags import Bags
from .candidates import distinct, pair_codes
from .clashes import dates_clash
from .pile import Pile
from .reports import Report

_KINDS: Final = ("Conflict.Attack", "Life.Injure", "Life.Die", "Contact.Broadcast")
_Column: TypeAlias = Floats | Bools


def article_features(pile: Pile, pairs: Ints) -> Floats:
    return _as_rows(_of_articles(pile, *pairs.T))


def _of_articles(pile: Pile, first: Ints, second: Ints) -> Iterator[_Column]:
    for bags in (pile.texts, pile.leads, pile.names, pile.protagonists, pile.numbers):
        yield np.sqrt(bags.cosines(first, second))
    for bags in (pile.leads, pile.names, pile.lead_names, pile.protagonists):
        yield from _both_ways(bags, pile.texts, (first, second), (first, second))
    one, other = pile.first_timed[first], pile.first_timed[second]
    are_timed = (one >= 0) & (other >= 0)
    yield are_timed
    yield are_timed & dates_clash(pile, one, other)
    gap = np.abs(pile.days[first] - pile.days[second])
    yield np.isnan(gap)
    yield np.log1p(np.nan_to_num(gap).clip(max=365))


class ReportFeatures:
    def __init__(self, pile: Pile, stories: Ints) -> None:
        self._pile, self._stories = pile, stories
        every = np.arange(len(pile.reports))
        self._traits = _as_rows(
            [
                np.array([*map(_traits, pile.reports)], dtype=np.float32),
                pile.head_rarity,
                np.log(pile.namesakes),
                np.log([len(article.tokens) for article in pile.articles])[pile.owners],
                pile.sentences.missing(every, pile.leads, pile.owners),
                pile.heads.missing(every, pile.leads, pile.owners),
                pile.participants.is_filled,
            ]
        )
        self._quantities = np.log1p([*map(_largest_quantity, pile.reports)])

    def __call__(self, pairs: Ints) -> Floats:
        columns = [*self._of_triggers(*pairs.T), *self._of_facts(*pairs.T)]
        return np.hstack([self._of_articles(self._pile.owners[pairs]), _as_rows(columns)])

    def _of_articles(self, owners: Ints) -> Floats:
        articles = distinct(owners)
        first, second = articles.T
        rows = article_features(self._pile, articles) * (first != second)[:, None]
        own = _as_rows([first == second, self._stories[first] == self._stories[second]])
        return np.hstack([own, rows])[pair_codes(articles).searchsorted(pair_codes(owners))]

    def _of_triggers(self, first: Ints, second: Ints) -> Iterator[_Column]:
        pile = self._pile
        for vectors in (pile.trigger_vectors, pile.sentence_vectors):
            yield np.einsum("ij,ij->i", vectors[first], vectors[second])
        lemmas = pile.heads.cosines(first, second)
        yield from (lemmas, lemmas > 0, pile.spellings.cosines(first, second))
        one, other = pile.subtypes[first], pile.subtypes[second]
        yield from ((one == other) & (one > 0), (one == 0) & (other == 0))
        yield from _extremes(self._traits[first], self._traits[second])
        for bags in (pile.neighbours, pile.sentences):
            yield np.sqrt(bags.cosines(first, second))

    def _of_facts(self, first: Ints, second: Ints) -> Iterator[_Column]:
        pile, owners = self._pile, (self._pile.owners[first], self._pile.owners[second])
        named = pile.named_participants, pile.surnames, pile.places
        for bags in (pile.doers, pile.undergoers, pile.participants, pile.times, *named):
            yield np.sqrt(bags.cosines(first, second))
            yield bags.is_filled[first] & bags.is_filled[second]
        for bags in (pile.neighbours, pile.sentence_years):
            yield from _both_ways(bags, pile.sentences, (first, second), (first, second))
        for bags in (pile.participants, *named):
            yield from _both_ways(bags, pile.sentences, (first, second), (first, second))
            yield from _both_ways(bags, pile.texts, (first, second), owners)
        yield pile.is_timed[first] & pile.is_timed[second]
        one, other = self._quantities[first], self._quantities[second]
        yield one == other
        yield np.nan_to_num(np.abs(one - other)).clip(max=3)


def _traits(report: Report) -> list[float]:
    return [
        len(report.heads) ** -0.5,
        (10 + report.heads[0]) ** -0.25,
        report.is_actual,
        bool(report.negated),
        report.realis == "generic",
        *(report.subtype == kind for kind in _KINDS),
    ]


def _largest_quantity(report: Report) -> float:
    values = [fact.value for fact in report.facts if fact.value and "date" not in fact.value]
    return float(max((x.get("count") or x.get("amount", 0) for x in values), default=np.nan))


def _both_ways(
    bags: Bags, wider: Bags, rows: tuple[Ints, Ints], wider_rows: tuple[Ints, Ints]
) -> tuple[Floats, Floats]:
    """How much of each side's bag is missing from the other side's wider one."""
    one, other = (bags.missing(rows[side], wider, wider_rows[1 - side]) for side in (0, 1))
    return _extremes(one, other)


def _extremes(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    return np.minimum(one, other), np.maximum(one, other)


def _as_rows(columns: Iterable[_Column]) -> Floats:
    return np.column_stack([*columns]).astype(np.float32)
