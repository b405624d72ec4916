"""Which two reports can never be of one incident."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

import numpy as np

from ..arrays import Bools, Ints, group_starts, ranges
from .pile import Pile

_PAIRS_AT_ONCE: Final = 2**18
_ALL: Final = 0.999


def clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    found = dates_clash(pile, first, second) | subtypes_clash(pile, first, second)
    return np.asarray(found | places_clash(pile, first, second))


class Claims:
    """The reports of each group, in sets that say the same and so clash alike.

    One report speaks for its set, so a thousand reports of an incident are not a million pairs.
    """

    def __init__(self, pile: Pile, groups: Ints) -> None:
        self._pile = pile
        codes = groups.astype(np.int64) * len(groups) + pile.claims
        self._members = codes.argsort(kind="stable")
        self._starts = group_starts(codes[self._members])
        self._sizes = np.diff(self._starts, append=len(groups))
        self._speakers = self._members[self._starts]
        self._groups = groups[self._speakers]

    def clash(self, pairs: Ints) -> Bools:
        """For pairs of groups, whether any report of the one clashes with any of the other."""
        found = np.zeros(len(pairs), dtype=bool)
        owners, sets = ranges(*self._sets_of(pairs[:, 0]))
        for rows, _ in self._clashing(sets, pairs[owners, 1]):
            found[owners[rows]] = True
        return found

    def clashes_within(self) -> Ints:
        """For each report that clashes with others of its group, a pair with a few of them.

        The partners vary. If all had the same, the solver would only expel those.
        """
        found = [np.zeros((0, 2), dtype=np.int64)]
        sets = np.flatnonzero(np.bincount(self._groups)[self._groups] > 1)
        for rows, others in self._clashing(sets, self._groups[sets]):
            firsts = group_starts(rows)
            own, counts = sets[rows[firsts]], np.diff(firsts, append=len(rows))
            at, places = ranges(self._starts[own], self._starts[own] + self._sizes[own])
            for turn in (places, places + counts[at] // 2):
                other = others[firsts[at] + turn % counts[at]]
                partners = self._starts[other] + places % self._sizes[other]
                found.append(self._members[np.column_stack([places, partners])])
        return np.concatenate(found)

    def _sets_of(self, groups: Ints) -> tuple[Ints, Ints]:
        return self._groups.searchsorted(groups), self._groups.searchsorted(groups, "right")

    def _clashing(self, sets: Ints, groups: Ints) -> Iterator[tuple[Ints, Ints]]:
        """In batches: a row of the arguments, and a set of its group that clashes with its set."""
        starts, ends = self._sets_of(groups)
        parts = group_starts((ends - starts).cumsum() // _PAIRS_AT_ONCE).tolist()
        for begin, end in pairwise([*parts, len(sets)]):
            rows, others = ranges(starts[begin:end], ends[begin:end])
            found = clash(self._pile, self._speakers[sets[begin + rows]], self._speakers[others])
            yield begin + rows[found], others[found]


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
