"""From each mention's choice of antecedent to the probability that two mentions corefer."""

from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints, group_starts

_MENTIONS_AT_ONCE = 600


def coreference_probabilities(first: Ints, second: Ints, chosen: Floats) -> Floats:
    """`chosen` is the probability that `first` is the antecedent that `second` takes.

    A mention corefers with an earlier one if its antecedent does: the sum runs over all of them.
    Pairs are sorted by second. In a long text only the listed pairs carry over between stretches.
    """
    together = np.zeros(len(first), dtype=np.float32)
    starts = [*group_starts(second).tolist(), len(first)]
    for block in range(0, len(starts) - 1, _MENTIONS_AT_ONCE):
        bounds = starts[block : block + _MENTIONS_AT_ONCE + 1]
        low, high = bounds[0], bounds[-1]
        involved = np.union1d(first[low:high], second[low:high])
        local = np.full(involved[-1] + 1, -1)
        local[involved] = np.arange(len(involved))
        earlier, later = local[first[:high]], local[second[:high]]
        matrix = np.eye(len(involved), dtype=np.float32)
        done = np.flatnonzero((earlier[:low] >= 0) & (later[:low] >= 0))
        matrix[earlier[done], later[done]] = matrix[later[done], earlier[done]] = together[done]
        for start, end in pairwise(bounds):
            mention = later[start]
            row = chosen[start:end] @ matrix[earlier[start:end], :mention]
            matrix[mention, :mention] = matrix[:mention, mention] = row
        together[low:high] = matrix[earlier[low:], later[low:]]
    return together.clip(0, 1)
