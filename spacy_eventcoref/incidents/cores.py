"""Groups of reports that are surely one incident, and what tells whether two of them are one.

"The Oscars" and "the Academy Awards" look unlike in any one pair. But as two groups they share
their participants, and hardly an article has both.
"""

from typing import Final

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, unit
from ..mln.indexing import positions, totals
from .bags import Bags
from .candidates import code_pairs, pair_codes
from .clashes import GroupClashes
from .pile import Pile

_PLAUSIBLE: Final = 0.05


class Cores:
    def __init__(self, pile: Pile, labels: Ints, pairs: Ints, probabilities: Floats) -> None:
        """`pairs` are the candidate pairs of reports, each with its probability."""
        self._pile = pile
        self.of_report = np.unique(labels, return_inverse=True)[1]
        self.sizes = np.bincount(self.of_report)
        self.clash = GroupClashes(pile, self.of_report).between
        tellings = np.unique(np.column_stack([self.of_report, pile.sentences.kinds]), axis=0)
        self._tellings = np.bincount(tellings[:, 0])
        """Reprints of one sentence are no further evidence."""
        ends = self.of_report[pairs]
        is_across = ends[:, 0] != ends[:, 1]
        self._codes, rows = np.unique(pair_codes(ends[is_across]), return_inverse=True)
        # A last row of zeros stands for two cores with no candidate pair between them.
        size, chances = len(self._codes) + 1, probabilities[is_across]
        self._counts, self._best = np.bincount(rows, minlength=size), np.zeros(size)
        self._means = totals(rows, chances, size) / self._counts.clip(min=1)
        np.maximum.at(self._best, rows, chances)
        self.candidates = code_pairs(self._codes[self._best[:-1] > _PLAUSIBLE])

        ones = np.ones(len(labels), dtype=np.float32)
        pooling = csr_array((ones, (self.of_report, np.arange(len(labels)))))
        self._vectors = unit(pooling @ pile.trigger_vectors)
        self._articles = Bags(csr_array((ones, (self.of_report, pile.owners))))
        pooled = pile.heads, pile.neighbours, pile.participants, pile.surnames, pile.undergoers
        self._bags = [Bags(pooling @ bags.matrix) for bags in pooled]

    def features(self, pairs: Ints) -> Floats:
        is_turned = self._tellings[pairs[:, 0]] > self._tellings[pairs[:, 1]]
        small, large = np.where(is_turned[:, None], pairs[:, ::-1], pairs).T
        rows = positions(self._codes, pair_codes(pairs))
        best, mean = self._best[rows], self._means[rows]
        together = 1 - self._articles.missing(small, self._articles, large)
        columns = [
            *(best, mean, np.log(best + 0.01), np.log(mean + 0.01)),
            *(np.log(self._tellings[small]), np.log(self._tellings[large])),
            *(together, np.log1p(together * self._tellings[small])),
            self._counts[rows] / self.sizes[small] / self.sizes[large],
            np.einsum("ij,ij->i", self._vectors[small], self._vectors[large]),
            *(np.sqrt(bags.cosines_with_long(small, large)) for bags in self._bags),
        ]
        return np.column_stack(columns).astype(np.float32)

    def clashes_within(self, groups: Ints) -> Ints:
        return self.of_report[GroupClashes(self._pile, groups[self.of_report]).within()]
