"""MUC, B³, CEAF, BLANC and LEA, as the CoNLL scorer 8.01 and Moosavi and Strube define them."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import linear_sum_assignment

from .counts import PRF, Counts, divide, prf

Chains: TypeAlias = Sequence[Collection[Hashable]]
_Overlaps: TypeAlias = dict[tuple[int, int], int]
"""How many mentions a key chain and a response chain share, where they share any."""

METRICS: Final = ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea")
_COUNTED: Final = (
    "mentions",
    "muc",
    "bcub",
    "ceafm",
    "ceafe",
    "blanc_coref",
    "blanc_noncoref",
    "lea",
)


class Fractions(NamedTuple):
    recall_numerator: float
    recall_denominator: float
    precision_numerator: float
    precision_denominator: float

    def scores(self) -> PRF:
        return prf(
            divide(self.precision_numerator, self.precision_denominator),
            divide(self.recall_numerator, self.recall_denominator),
        )


@dataclass(frozen=True)
class CoreferenceCounts(Counts):
    """Every metric's numerators and denominators. With no arguments, the counts of nothing."""

    values: tuple[float, ...] = (0,) * (4 * len(_COUNTED))

    @property
    def gold(self) -> float:
        return self.fractions("mentions").recall_denominator

    def fractions(self, name: str) -> Fractions:
        start = 4 * _COUNTED.index(name)
        return Fractions(*self.values[start : start + 4])

    def scores(self) -> dict[str, Any]:
        """P, R and F of each metric and of the mentions; `conll` and `avg` (AVG-F) as numbers."""
        scores: dict[str, Any] = {
            name: self._blanc() if name == "blanc" else self.fractions(name).scores()
            for name in METRICS
        }
        conll_total = sum(scores[name]["f"] for name in ("muc", "bcub", "ceafe"))
        scores["conll"] = conll_total / 3
        scores["avg"] = (conll_total + scores["blanc"]["f"]) / 4
        scores["mentions"] = self.fractions("mentions").scores()
        return scores

    def _blanc(self) -> PRF:
        """The mean over the kinds of link that the key has; so F is not the harmonic mean."""
        kinds = (self.fractions("blanc_coref"), self.fractions("blanc_noncoref"))
        present = [kind.scores() for kind in kinds if kind.recall_denominator]
        return {part: divide(sum(kind[part] for kind in present), len(present)) for part in "prf"}


def count_coreference(key: Chains, response: Chains) -> CoreferenceCounts:
    """Count one document. Each side is disjoint sets of mentions; singletons count as given."""
    key, response = [chain for chain in key if chain], [chain for chain in response if chain]
    key_chain, response_chain = _chain_numbers(key, "key"), _chain_numbers(response, "response")
    overlaps = Counter(
        (number, response_chain[mention])
        for mention, number in key_chain.items()
        if mention in response_chain
    )
    key_sizes, response_sizes = [len(c) for c in key], [len(c) for c in response]
    recall = _side(key_sizes, response_sizes, overlaps)
    precision = _side(response_sizes, key_sizes, {(j, i): n for (i, j), n in overlaps.items()})

    shared = sum(overlaps.values())
    shared_links = sum(map(_pairs, overlaps.values()))
    shared_non_links = _pairs(shared) - recall.twin_links - precision.twin_links + shared_links
    muc = shared - len(overlaps)
    ceafm = _best_pairing(dict(overlaps))
    ceafe = _best_pairing(
        {(i, j): 2 * n / (key_sizes[i] + response_sizes[j]) for (i, j), n in overlaps.items()}
    )

    def halves(side: _Side) -> list[tuple[float, float]]:
        by_name: dict[str, tuple[float, float]] = {
            "mentions": (shared, side.mentions),
            "muc": (muc, side.mentions - side.chains),
            "bcub": (side.bcub, side.mentions),
            "ceafm": (ceafm, side.mentions),
            "ceafe": (ceafe, side.chains),
            "blanc_coref": (shared_links, side.links),
            "blanc_noncoref": (shared_non_links, _pairs(side.mentions) - side.links),
            "lea": (side.lea, side.mentions),
        }
        return [by_name[name] for name in _COUNTED]

    rows = zip(halves(recall), halves(precision), strict=True)
    return CoreferenceCounts(tuple(value for r, p in rows for value in (*r, *p)))


class _Side(NamedTuple):
    """What the key contributes to recall, or the response to precision."""

    mentions: int
    chains: int
    links: int
    twin_links: int
    """Links between mentions that the other side has too."""
    bcub: float
    lea: float


def _side(sizes: list[int], other_sizes: list[int], overlaps: _Overlaps) -> _Side:
    twins = [0] * len(sizes)
    bcub = lea = 0.0
    for (chain, other), shared in overlaps.items():
        size = sizes[chain]
        twins[chain] += shared
        bcub += shared * shared / size
        # LEA gives a singleton one link, to itself, which only a singleton can match.
        lea += shared * (shared - 1) / (size - 1) if size > 1 else other_sizes[other] == 1
    links, twin_links = sum(map(_pairs, sizes)), sum(map(_pairs, twins))
    return _Side(sum(sizes), len(sizes), links, twin_links, bcub, lea)


def _pairs(size: int) -> int:
    return size * (size - 1) // 2


def _chain_numbers(chains: Chains, side: str) -> dict[Hashable, int]:
    numbers = {mention: number for number, chain in enumerate(chains) for mention in chain}
    if len(numbers) != sum(map(len, chains)):
        raise ValueError(f"A mention occurs twice in the {side}. Chains must be disjoint sets.")
    return numbers


def _best_pairing(similarities: dict[tuple[int, int], float]) -> float:
    """The greatest total similarity of a one-to-one pairing of key and response chains."""
    key_degree = Counter(i for i, _ in similarities)
    response_degree = Counter(j for _, j in similarities)
    # Most pairs have no rival. Leaving them out keeps the matrix small in long documents.
    total = 0.0
    rows: dict[int, int] = {}
    columns: dict[int, int] = {}
    contested = {}
    for (i, j), similarity in similarities.items():
        if key_degree[i] == response_degree[j] == 1:
            total += similarity
        else:
            cell = rows.setdefault(i, len(rows)), columns.setdefault(j, len(columns))
            contested[cell] = similarity
    if not contested:
        return total
    matrix = np.zeros((len(rows), len(columns)))
    for cell, similarity in contested.items():
        matrix[cell] = similarity
    return total + float(matrix[linear_sum_assignment(matrix, maximize=True)].sum())
