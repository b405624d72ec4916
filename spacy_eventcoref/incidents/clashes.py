"""Which two reports can never be of one incident."""

from typing import Final

import numpy as np

from ..arrays import Bools, Ints
from ..mln.indexing import members
from .pile import Pile, overlap

_PAIRS_AT_ONCE: Final = 2**18
_PER_REPORT: Final = 2


def clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    found = dates_clash(pile, first, second) | subtypes_clash(pile, first, second)
    return np.asarray(found | places_clash(pile, first, second))


def clashes_within(pile: Pile, groups: Ints) -> Ints:
    """For each report that clashes with others of its group, a pair with a few of them."""
    found = [np.zeros((0, 2), dtype=np.int64)]
    shared = np.flatnonzero(np.bincount(groups)[groups] > 1)
    labels, numbers = np.unique(groups[shared], return_inverse=True)
    for rows in members(numbers, len(labels)):
        group = shared[rows]
        for part in np.array_split(group, len(group) ** 2 // _PAIRS_AT_ONCE + 1):
            first, second = part.repeat(len(group)), np.tile(group, len(part))
            found_here = clash(pile, first, second).reshape(len(part), len(group))
            few = np.flatnonzero(found_here & (found_here.cumsum(axis=1) <= _PER_REPORT))
            found.append(np.column_stack([first[few], second[few]]))
    return np.concatenate(found)


def dates_clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    one, other = pile.when[first].T, pile.when[second].T
    return np.asarray((one[0] > other[1]) | (other[0] > one[1]) | (one[2] & other[2] == 0))


def places_clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    """Both name a place, and neither article so much as mentions that of the other.

    Two names alone prove nothing: one may be a street, and the other its city.
    """
    is_placed = np.diff(pile.places.indptr) > 0
    clash = is_placed[first] & is_placed[second]
    for one, other in ((first, second), (second, first)):
        clash[clash] = overlap(pile.places, one[clash], pile.texts, pile.owners[other[clash]]) == 0
    return np.asarray(clash)


def subtypes_clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    one, other = pile.subtypes[first], pile.subtypes[second]
    return np.asarray((one != other) & (one > 0) & (other > 0))
