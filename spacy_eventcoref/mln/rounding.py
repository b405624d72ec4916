"""A quick feasible assignment: SCIP's warm start, and the answer when the budget runs out."""

import heapq
from collections import defaultdict

import numpy as np

from ..arrays import Bools, Floats, Ints
from .indexing import best_of_groups, totals
from .network import FORBIDDEN, Infeasible, Network, literal_values
from .reductions import reduce, require

_SCRAMBLER = 2654435761
_LEAST_PROGRESS = 0.02


def round_greedily(network: Network, hints: Floats | None = None) -> Bools | None:
    """Settle the choices, then merge chains while that pays. None if that meets a dead end.

    `hints` has a value between 0 and 1 for each atom, such as a relaxed solution.
    """
    image = 2 * np.arange(network.size)
    rest = network
    try:
        while rest.size > 1:
            wishes = rest.gains.clip(-1e3, 1e3)
            if hints is not None:
                counts = np.bincount(image >> 1, minlength=rest.size)
                wishes += 1e4 * (totals(image >> 1, hints, rest.size) / counts - 0.5).round(3)
            decided = (
                _pick_options(rest, wishes) if len(rest.choices) else _pick_links(rest, wishes)
            )
            rest, step = reduce(require(rest, decided))
            image = step[image >> 1] ^ (image & 1)
    except Infeasible:
        return None
    values: Bools = image == 0
    return values if network.objective(values) > FORBIDDEN else None


def _pick_options(network: Network, wishes: Floats) -> Ints:
    """Each choice's favourite, except the last of any that are forbidden together."""
    # An option forgoes its half of the links that it rules out.
    options, links = network.exclusions()
    wishes = wishes - totals(options, network.gains[links].clip(0, 1e3) / 2, network.size)
    values = np.zeros(network.size, dtype=bool)
    values[0] = True
    values[1 + best_of_groups(network.choices, wishes[network.options])] = True
    hard = network.terms[network.weights == FORBIDDEN]
    hard = hard[hard.max(axis=1) >> 1 < network.links.start]
    last = hard[literal_values(values)[hard].all(axis=1)].max(axis=1) >> 1
    picks = np.flatnonzero(values)[1:]
    waiting = np.isin(network.choices[picks - 1], network.choices[last - 1])
    waiting[0] = False
    return 2 * picks[~waiting]


def _pick_links(network: Network, wishes: Floats) -> Ints:
    """The links that are the favourite of both their ends; failing any, cut all that are free."""
    links = np.arange(network.size)[network.links]
    gains = network.gains[links]
    wanted = np.flatnonzero((wishes[links] > 0) & (gains > FORBIDDEN))
    if not len(wanted):
        return 2 * links + (gains < np.inf)
    # Scrambled ties let many links win at once where all weigh the same.
    ranks = np.lexsort((wanted * _SCRAMBLER % 2**32, wishes[links[wanted]].round(1))).argsort()
    votes = best_of_groups(network.ends[wanted].ravel(), ranks.repeat(2)) // 2
    mutual = wanted[np.bincount(votes, minlength=len(wanted)) == 2]
    # A hub that is everyone's favourite would take them in one a round.
    if len(mutual) < _LEAST_PROGRESS * len(votes) and (network.weights > FORBIDDEN).all():
        weights = np.where(gains > FORBIDDEN, wishes[links], FORBIDDEN)
        return np.asarray(2 * links[_merge_one_by_one(network.ends, weights)])
    return np.asarray(2 * links[mutual])


def _merge_one_by_one(ends: Ints, weights: Floats) -> list[int]:
    """Keep merging the two chains whose links weigh most in sum. Gives a link for each merge."""
    neighbours: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for link, (first, second) in enumerate(ends.tolist()):
        neighbours[first][second] = neighbours[second][first] = link
    sums, current_ends, merges = weights.tolist(), ends.tolist(), []
    queue = [(-weight, link) for link, weight in enumerate(sums) if weight > 0]
    heapq.heapify(queue)
    while queue:
        priority, link = heapq.heappop(queue)
        if sums[link] != -priority:
            continue
        merges.append(link)
        small, large = sorted(current_ends[link], key=lambda node: len(neighbours[node]))
        for third, moved in neighbours.pop(small).items():
            del neighbours[third][small]
            if third == large:
                sums[moved] = 0
            elif (twin := neighbours[large].get(third)) is None:
                neighbours[large][third] = neighbours[third][large] = moved
                current_ends[moved] = [large, third]
            else:
                sums[twin], sums[moved] = sums[twin] + sums[moved], 0
                if sums[twin] > 0:
                    heapq.heappush(queue, (-sums[twin], twin))
    return merges
