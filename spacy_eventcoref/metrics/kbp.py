"""The mention alignment and scores of the TAC KBP event nugget scorer 1.7.2."""

import string
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Final

from .coreference import CoreferenceCounts, count_coreference
from .counts import MatchCounts, count_matches, prf

ATTRIBUTES: Final[dict[str, tuple[str, ...]]] = {
    "span": (),
    "type": ("type",),
    "realis": ("realis",),
    "type+realis": ("type", "realis"),
}
"""The four ways to align mentions, and what must be equal in each."""

_IGNORED_CHARACTERS = str.maketrans("", "", string.punctuation + string.whitespace)


def canonical_label(label: str) -> str:
    """The form in which labels are compared: `Life.Die` equals `life_die`."""
    return label.lower().translate(_IGNORED_CHARACTERS)


_NOT_ANNOTATED = canonical_label("NOT_ANNOTATED")


@dataclass(frozen=True, slots=True)
class Nugget:
    """An event mention."""

    span: frozenset[Hashable]
    """Its token ids, or the positions of all its characters."""
    type: str
    realis: str
    chain: Hashable
    """Equal for the mentions of one event."""


def align(
    key: Sequence[Nugget], response: Sequence[Nugget], attributes: str
) -> list[tuple[int, int, float]]:
    """One-to-one (key index, response index, Dice overlap), greedily; ties go by order."""
    holders: dict[Hashable, list[int]] = {}
    for index, gold in enumerate(key):
        for position in gold.span:
            holders.setdefault(position, []).append(index)
    candidates = []
    for j, found in enumerate(response):
        for i in {i for position in found.span for i in holders.get(position, ())}:
            if all(_agree(key[i], found, name) for name in ATTRIBUTES[attributes]):
                dice = 2 * len(key[i].span & found.span) / (len(key[i].span) + len(found.span))
                candidates.append((-dice, j, i))
    pairs, taken_key, taken_response = [], set(), set()
    for negative_dice, j, i in sorted(candidates):
        if i not in taken_key and j not in taken_response:
            pairs.append((i, j, -negative_dice))
            taken_key.add(i)
            taken_response.add(j)
    return pairs


def count_nuggets(
    key: Sequence[Nugget], response: Sequence[Nugget], attributes: str
) -> MatchCounts:
    """Count one document's mentions, with partial credit for partial overlap."""
    credit = sum(dice for _, _, dice in align(key, response, attributes))
    return count_matches(correct=credit, predicted=len(response), gold=len(key))


def nugget_scores(documents: Iterable[MatchCounts]) -> dict[str, Any]:
    """Micro and macro scores. Like the official scorer, it skips documents with no gold mention."""
    scored = [counts for counts in documents if counts.gold]
    each = [counts.scores() for counts in scored] or [prf(0, 0)]
    macro = prf(fmean(scores["p"] for scores in each), fmean(scores["r"] for scores in each))
    return {"micro": sum(scored, MatchCounts()).scores(), "macro": macro}


def count_nugget_coreference(
    key: Sequence[Nugget],
    response: Sequence[Nugget],
    attributes: str = "type",
    min_overlap: float = 1.0,
) -> CoreferenceCounts:
    """Count one document's chains. A mention with no twin is both missed and spurious."""
    twins = {j: i for i, j, dice in align(key, response, attributes) if dice >= min_overlap}
    response_ids = [twins.get(j, len(key) + j) for j in range(len(response))]
    return count_coreference(_chains(key, range(len(key))), _chains(response, response_ids))


def _agree(gold: Nugget, found: Nugget, attribute: str) -> bool:
    wanted = canonical_label(getattr(gold, attribute))
    return wanted in (_NOT_ANNOTATED, canonical_label(getattr(found, attribute)))


def _chains(nuggets: Sequence[Nugget], ids: Iterable[int]) -> list[set[int]]:
    chains: dict[Hashable, set[int]] = {}
    for nugget, mention in zip(nuggets, ids, strict=True):
        chains.setdefault(nugget.chain, set()).add(mention)
    return list(chains.values())
