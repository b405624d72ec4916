"""Which two reports can never be of one incident."""

from itertools import pairwise
from typing import Final

import numpy as np

from ..arrays import Bools, Ints, group_starts, ranges
from .pile import Pile

_PAIRS_AT_ONCE: Final = 2**18
_PER_REPORT: Final = 2
_SIDES: Final = ("left", "right")
_ALL: Final = 0.999


def clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    found = dates_clash(pile, first, second) | subtypes_clash(pile, first, second)
    return np.asarray(found | places_clash(pile, first, second))


def clashes_within(pile: Pile, groups: Ints) -> Ints:
    """For each report that clashes with others of its group, a pair with a few of them."""
    found = [np.zeros((0, 2), dtype=np.int64)]
    shared = np.flatnonzero(np.bincount(groups)[groups] > 1)
    shared = shared[np.argsort(groups[shared], kind="stable")]
    starts, ends = (groups[shared].searchsorted(groups[shared], side) for side in _SIDES)
    parts = group_starts((ends - starts).cumsum() // _PAIRS_AT_ONCE).tolist()
    for begin, end in pairwise([*parts, len(shared)]):
        rows, partners = ranges(starts[begin:end], ends[begin:end])
        pairs = shared[np.column_stack([begin + rows, partners])]
        pairs = pairs[clash(pile, *pairs.T)]
        firsts = group_starts(pairs[:, 0])
        found.append(pairs[ranges(firsts, np.minimum(firsts + _PER_REPORT, len(pairs)))[1]])
    return np.concatenate(found)


def dates_clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    one, other = pile.when[first].T, pile.when[second].T
    return np.asarray((one[0] > other[1]) | (other[0] > one[1]) | (one[2] & other[2] == 0))


def places_clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    """Both name a place, and neither article so much as mentions that of the other.

    Two names alone prove nothing: one may be a street, and the other its city.
    """
    clash = pile.places.is_filled[first] & pile.places.is_filled[second]
    for one, other in ((first, second), (second, first)):
        missing = pile.places.missing(one[clash], pile.texts, pile.owners[other[clash]])
        clash[clash] = missing > _ALL
    return np.asarray(clash)


def subtypes_clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    one, other = pile.subtypes[first], pile.subtypes[second]
    return np.asarray((one != other) & (one > 0) & (other > 0))
