"""The pairs worth scoring, found through an index. Their number is linear in the pile's size."""

from typing import Final

import numpy as np

from ..arrays import Floats, Ints, group_starts, ranges
from .pile import Pile

_KEYS: Final = 24
"""The terms under which an article is indexed."""
_WINDOW: Final = 10
"""In a term's list, an article meets only this many after it. The lists are in order of date."""
_LEAST_OVERLAP: Final = 0.1
_PARTNERS: Final = 8
"""An article keeps this many of the closest, and as many again from among the others."""
_LEAST_AFFINITY: Final = 0.3
_ACROSS_STORIES: Final = 0.75
_REPORTS_AT_ONCE: Final = 256
_PER_PARTNER: Final = 2
_PAIRS_AT_ONCE: Final = 20_000


def similar_articles(pile: Pile) -> Ints:
    """Shape (pairs, 2), the lower number first."""
    texts = pile.texts.matrix
    owners = np.arange(texts.shape[0]).repeat(np.diff(texts.indptr))
    weights = np.where(pile.article_counts[texts.indices] > 1, texts.data, 0)
    keys = np.flatnonzero((ranks(owners, weights)[0] < _KEYS) & (weights > 0))
    keys = keys[np.argsort(texts.indices[keys], kind="stable")]
    terms, listed = texts.indices[keys], owners[keys]
    met = [
        np.column_stack([listed[:-step], listed[step:]])[terms[:-step] == terms[step:]]
        for step in range(1, _WINDOW + 1)
    ]
    pairs = distinct(np.concatenate(met))
    parts = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
    overlaps = np.concatenate([pile.texts.cosines(*part.T) for part in parts])
    pairs, overlaps = pairs[overlaps >= _LEAST_OVERLAP], overlaps[overlaps >= _LEAST_OVERLAP]
    rank, count = ranks(pairs.ravel(), overlaps.repeat(2))
    # With only the closest, the reprints of one agency's story would link to none but each other.
    stride = -(-count // (_PARTNERS + 1))
    is_kept = (rank < _PARTNERS) | (rank % stride == 0)
    return np.asarray(pairs[is_kept.reshape(-1, 2).any(axis=1)])


def similar_reports(pile: Pile, articles: Ints, stories: Ints) -> Ints:
    """For each report, those most like it in each of its article's partners."""
    found = [np.zeros((0, 2), dtype=np.int64)]
    starts = pile.starts.tolist()
    for one, other in articles.tolist():
        least = _LEAST_AFFINITY if stories[one] == stories[other] else _ACROSS_STORIES
        columns = slice(*starts[other : other + 2])
        for first in range(starts[one], starts[one + 1], _REPORTS_AT_ONCE):
            rows = slice(first, min(first + _REPORTS_AT_ONCE, starts[one + 1]))
            scores = _affinities(pile, rows, columns)
            is_kept = scores >= least
            if is_kept.any():
                is_kept &= scores >= np.minimum(*_bars(scores))
                found.append(np.argwhere(is_kept) + np.array([rows.start, columns.start]))
    return np.concatenate(found)


def _affinities(pile: Pile, rows: slice, columns: slice) -> Floats:
    triggers = pile.trigger_vectors[rows] @ pile.trigger_vectors[columns].T
    sentences = pile.sentence_vectors[rows] @ pile.sentence_vectors[columns].T
    one, other = pile.subtypes[rows, None], pile.subtypes[columns]
    # +1 for the same subtype, and -2 for two that differ.
    subtypes = ((one > 0) & (other > 0)) * np.where(one == other, 1, -2)
    # The bars would keep every one of many equal scores, so the nearest in the text wins a tie.
    gaps = np.abs(np.arange(len(one))[:, None] - np.arange(len(other)))
    return np.asarray(0.6 * triggers + 0.4 * sentences + 0.25 * subtypes - 1e-6 * gaps)


def _bars(scores: Floats) -> tuple[Floats, Floats]:
    rows, columns = (max(size - _PER_PARTNER, 0) for size in scores.shape)
    return np.partition(scores, columns, 1)[:, [columns]], np.partition(scores, rows, 0)[rows]


def pairs_within(groups: Ints, most: int) -> Ints:
    """All the pairs of a small group. In a large one, each meets `most` others, far apart."""
    order = np.argsort(groups, kind="stable")
    starts = group_starts(groups[order])
    sizes = np.diff(starts, append=len(groups))
    start, size = starts.repeat(sizes), sizes.repeat(sizes)
    counts = np.minimum(size // 2, most)
    places, steps = ranges(np.ones_like(counts), counts + 1)
    steps = steps * (size // 2)[places] // counts[places]
    others = start[places] + (places - start[places] + steps) % size[places]
    return distinct(np.column_stack([order[places], order[others]]))


def distinct(pairs: Ints) -> Ints:
    # On millions of pairs, `np.unique` takes ten times as long as sorting.
    codes = np.sort(pair_codes(pairs))
    return code_pairs(codes[group_starts(codes)])


def code_pairs(codes: Ints) -> Ints:
    return np.column_stack([codes >> 32, codes & 0xFFFFFFFF])


def pair_codes(pairs: Ints) -> Ints:
    return np.asarray((pairs.min(axis=1).astype(np.int64) << 32) + pairs.max(axis=1))


def ranks(groups: Ints, scores: Floats) -> tuple[Ints, Ints]:
    """Each score's place in its group, from 0 for the highest; and the size of that group."""
    order = np.lexsort((-scores, groups))
    sizes = np.bincount(groups)
    places = np.empty(len(order), dtype=np.int64)
    places[order] = np.arange(len(order)) - (sizes.cumsum() - sizes)[groups[order]]
    return places, sizes[groups]
