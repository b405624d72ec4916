"""Which two reports can never be of one incident."""

from collections.abc import Callable
from functools import partial
from typing import Final, TypeAlias

import numpy as np

from ..arrays import Bools, Ints, group_starts, ranges
from .bags import Bags
from .candidates import ranks
from .pile import Pile

_PER_REPORT: Final = 2
_ALL: Final = 0.999
_Rejects: TypeAlias = Callable[[Ints, Ints], Bools]


def clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    found = _dates_or_subtypes_clash(pile, first, second)
    for names in pile.telling_names:
        is_open = ~found & names.is_filled[first] & names.is_filled[second]
        for one, other in ((first, second), (second, first)):
            is_open[is_open] = _never_mentions(pile, names, one[is_open], other[is_open])
        found |= is_open
    return found


def dates_clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    one, other = pile.when[first].T, pile.when[second].T
    return np.asarray((one[0] > other[1]) | (other[0] > one[1]) | (one[2] & other[2] == 0))


def _dates_or_subtypes_clash(pile: Pile, first: Ints, second: Ints) -> Bools:
    one, other = pile.subtypes[first], pile.subtypes[second]
    return np.asarray((one != other) & (one > 0) & (other > 0) | dates_clash(pile, first, second))


def _never_mentions(pile: Pile, names: Bags, first: Ints, second: Ints) -> Bools:
    """Whether the first's article lacks every word of the second's names.

    Two names alone prove nothing: one may be a street, and the other its city.
    """
    return names.missing(second, pile.texts, pile.owners[first]) > _ALL


class GroupClashes:
    """The clashes within and between groups of reports, found without trying every pair."""

    def __init__(self, pile: Pile, groups: Ints) -> None:
        self._sizes = np.bincount(groups)
        self._kinds = [
            _Claims(groups, pile.whens_and_subtypes, partial(_dates_or_subtypes_clash, pile)),
            *(
                _Claims(groups, x.kinds, partial(_never_mentions, pile, x))
                for x in pile.telling_names
            ),
        ]

    def between(self, pairs: Ints) -> Bools:
        """For pairs of groups, whether any report of the one clashes with any of the other."""
        is_turned = self._sizes[pairs[:, 0]] > self._sizes[pairs[:, 1]]
        pairs, found = np.where(is_turned[:, None], pairs[:, ::-1], pairs), np.zeros_like(is_turned)
        for claims in self._kinds:
            found[claims.clashing(pairs)[0]] = True
        return found

    def within(self) -> Ints:
        """For each report that clashes with others of its group, a pair with a few of them.

        The partners vary. If all had the same, the solver would only expel those.
        """
        shared = np.flatnonzero(self._sizes > 1)[:, None].repeat(2, axis=1)
        pairs = np.concatenate([claims.clashing(shared)[1] for claims in self._kinds])
        lots = np.random.default_rng(0).random(len(pairs))
        return np.asarray(pairs[ranks(pairs[:, 0], lots)[0] < _PER_REPORT])


class _Claims:
    """Each group's reports in sets that claim the same, so that one can speak for its set.

    `claims` is -1 for a report that makes none. Two reports clash if each rejects the other's.
    """

    def __init__(self, groups: Ints, claims: Ints, rejects: _Rejects) -> None:
        self._rejects = rejects
        stated = np.flatnonzero(claims >= 0)
        codes = groups[stated].astype(np.int64) * len(groups) + claims[stated]
        self._members = stated[codes.argsort(kind="stable")]
        self._starts = group_starts(np.sort(codes))
        self._ends = np.append(self._starts[1:], len(codes))
        self._sets = self._starts.searchsorted(np.arange(len(codes)), "right") - 1
        self._speakers, self._groups = self._members[self._starts], groups[self._members]

    def clashing(self, pairs: Ints) -> tuple[Ints, Ints]:
        """The rows of `pairs` that clash, each as often as it has a pair of reports to show it.

        It is quickest with the smaller group first.
        """
        rows, places = ranges(*_bounds(self._groups, pairs[:, 0]))
        at, others = ranges(*_bounds(self._groups[self._starts], pairs[rows, 1]))
        found = self._rejects(self._members[places[at]], self._speakers[others])
        rows, places, others = rows[at[found]], places[at[found]], others[found]
        # One run for each two sets. The second's reports are then asked about the first's claim.
        order = np.lexsort((self._sets[places], others, rows))
        rows, places, others = rows[order], places[order], others[order]
        keys = np.stack([rows, others, self._sets[places]])
        runs = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
        at, asked = ranges(self._starts[others[runs]], self._ends[others[runs]])
        partners = places[runs[at] + asked % np.diff(runs, append=len(rows))[at]]
        reports = self._members[np.column_stack([asked, partners])]
        found = self._rejects(*reports.T)
        return rows[runs[at[found]]], reports[found]


def _bounds(ordered: Ints, values: Ints) -> tuple[Ints, Ints]:
    return ordered.searchsorted(values), ordered.searchsorted(values, "right")
