"""What the scorer sees of two reports. Every feature is the same whichever comes first."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Final, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints
from .candidates import distinct, pair_codes
from .clashes import dates_clash
from .pile import Pile, overlap
from .reports import Report

_KINDS: Final = ("Conflict.Attack", "Life.Injure", "Life.Die", "Contact.Broadcast")
_Column: TypeAlias = tuple[str, Floats | Bools]


def as_rows(columns: Iterable[_Column]) -> Floats:
    return np.column_stack([column for _, column in columns]).astype(np.float32)


def article_features(pile: Pile, pairs: Ints) -> Iterator[_Column]:
    first, second = pairs.T
    for name in ("texts", "leads", "names", "protagonists", "numbers"):
        bags = getattr(pile, name)
        yield name, np.sqrt(overlap(bags, first, bags, second))
    for name in ("leads", "names", "lead_names", "protagonists"):
        crossed = [share(getattr(pile, name), a, pile.texts, b) for a, b in _both(first, second)]
        yield from _extremes(f"{name} in text", *crossed)
    one, other = pile.openers[first], pile.openers[second]
    are_timed = (one >= 0) & (other >= 0)
    clash = np.zeros(len(pairs), dtype=bool)
    clash[are_timed] = dates_clash(pile, one[are_timed], other[are_timed])
    yield "first dates clash", clash
    yield "first dates agree", are_timed & ~clash
    gap = np.abs(pile.days[first] - pile.days[second])
    yield "dated", ~np.isnan(gap)
    yield "days apart", np.log1p(np.nan_to_num(gap).clip(max=365))


class PairFeatures:
    def __init__(self, pile: Pile, stories: Ints) -> None:
        self._pile, self._stories = pile, stories

    def __call__(self, pairs: Ints) -> Floats:
        return as_rows(self.named(pairs))

    def named(self, pairs: Ints) -> Iterator[_Column]:
        yield from self._of_articles(self._pile.owners[pairs])
        yield from self._of_triggers(*pairs.T)
        yield from self._of_contexts(*pairs.T)
        yield from self._of_facts(*pairs.T)

    def _of_articles(self, owners: Ints) -> Iterator[_Column]:
        articles = distinct(owners)
        back = pair_codes(articles).searchsorted(pair_codes(owners))
        first, second = articles.T
        yield "one article", (first == second)[back]
        yield "one story", (self._stories[first] == self._stories[second])[back]
        for name, column in article_features(self._pile, articles):
            yield name, np.where(first == second, 0, column)[back]

    def _of_triggers(self, first: Ints, second: Ints) -> Iterator[_Column]:
        pile = self._pile
        yield "trigger vectors", _dot(pile.trigger_vectors, first, second)
        lemmas = overlap(pile.heads, first, pile.heads, second)
        yield "lemmas", lemmas
        yield "any lemma", lemmas > 0
        yield "spellings", overlap(pile.spellings, first, pile.spellings, second)
        one, other = pile.subtypes[first], pile.subtypes[second]
        yield "same subtype", (one == other) & (one > 0)
        yield "no subtype", (one == 0) & (other == 0)
        yield from _extremes("rarity", pile.head_rarity[first], pile.head_rarity[second])
        for name, own in self._traits.items():
            yield from _extremes(name, own[first], own[second])

    def _of_contexts(self, first: Ints, second: Ints) -> Iterator[_Column]:
        pile = self._pile
        for name in ("neighbours", "sentences"):
            bags = getattr(pile, name)
            yield name, np.sqrt(overlap(bags, first, bags, second))
        crossed = [
            share(pile.sentences, a, pile.texts, pile.owners[b]) for a, b in _both(first, second)
        ]
        yield from _extremes("sentences in text", *crossed)

    def _of_facts(self, first: Ints, second: Ints) -> Iterator[_Column]:
        pile = self._pile
        for name in (
            "doers",
            "undergoers",
            "participants",
            "named_participants",
            "times",
            "places",
        ):
            bags = getattr(pile, name)
            is_filled = np.diff(bags.indptr) > 0
            yield name, np.sqrt(overlap(bags, first, bags, second))
            yield f"both have {name}", is_filled[first] & is_filled[second]
        for name in ("participants", "named_participants", "places"):
            bags = getattr(pile, name)
            is_filled = np.diff(bags.indptr) > 0
            pairs = _both(first, second)
            near = [is_filled[a] - share(bags, a, pile.sentences, b) for a, b in pairs]
            far = [is_filled[a] - share(bags, a, pile.texts, pile.owners[b]) for a, b in pairs]
            yield from _extremes(f"{name} not in sentences", *near)
            yield from _extremes(f"{name} not in text", *far)
        yield "both timed", pile.is_timed[first] & pile.is_timed[second]
        one, other = self._quantities[first], self._quantities[second]
        yield "same quantity", one == other
        yield "quantities apart", np.nan_to_num(np.abs(one - other)).clip(max=3)

    @cached_property
    def _traits(self) -> dict[str, Floats]:
        traits: dict[str, Callable[[Report], float]] = {
            "mentions": lambda report: np.log(len(report.heads)),
            "position": lambda report: np.log(10 + report.heads[0]),
            "actual": lambda report: report.realis in ("actual", None),
            "negated": lambda report: bool(report.negated),
            "generic": lambda report: report.realis == "generic",
            **{kind: (lambda report, kind=kind: report.subtype == kind) for kind in _KINDS},
        }
        reports = self._pile.reports
        return {name: np.array([*map(of, reports)], np.float32) for name, of in traits.items()}

    @cached_property
    def _quantities(self) -> Floats:
        """The logarithm of each report's largest count or amount."""

        def largest(report: Report) -> float:
            values = [fact.value for fact in report.facts if fact.value]
            numbers = [x.get("count") or x.get("amount", 0) for x in values if "date" not in x]
            return float(min(max(numbers, default=np.nan), 1e18))

        return np.log1p([*map(largest, self._pile.reports)])


def share(left: csr_array, first: Ints, right: csr_array, second: Ints) -> Floats:
    """How much of each left bag's weight lies on terms that the right one has."""
    own, other = left[first], right[second]
    own.data **= 2
    other.data[:] = 1
    return np.asarray(own.multiply(other).sum(axis=1), dtype=np.float32)


def _dot(vectors: Floats, first: Ints, second: Ints) -> Floats:
    return np.asarray((vectors[first] * vectors[second]).sum(axis=1))


def _both(first: Ints, second: Ints) -> list[tuple[Ints, Ints]]:
    return [(first, second), (second, first)]


def _extremes(name: str, one: Floats | Bools, other: Floats | Bools) -> Iterator[_Column]:
    yield f"{name}, less", np.minimum(one, other)
    yield f"{name}, more", np.maximum(one, other)
