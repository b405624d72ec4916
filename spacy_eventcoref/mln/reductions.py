"""Shrink a network without losing its optimum.

Each rule compares an assignment with a neighbour that is feasible and no worse, whatever the other
atoms are. They all use two bounds on what an atom earns by turning true, so they hold with terms
of either sign, such as formula 7, which can pay for a link whose own weight is negative.
"""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from .indexing import best_of_groups, matches, positions, totals
from .network import FALSE, FORBIDDEN, TRUE, Infeasible, Network, build_network

_MARGIN = 1e-9
_STEPS_PER_LINK = 8


def reduce(network: Network, *, patience: float = 0.0) -> tuple[Network, Ints]:
    """The smaller network, and the literal in it that stands for each atom of the given one.

    It stops once a round removes no more than the share `patience` of the atoms and terms.
    """
    image: Ints = 2 * np.arange(network.size)
    while network.size > 1:
        before = network.size + len(network.terms)
        network = _simplify_terms(network)
        least, most = gain_bounds(network)
        network, step = substitute(
            network, _viable_options(network, least, most), *_decide_links(network, least, most)
        )
        image = step[image]
        if network.size + len(network.terms) >= before * (1 - patience):
            break
    return network, image


def substitute(network: Network, viable: Bools, joined: Bools, cut: Bools) -> tuple[Network, Ints]:
    """Drop options, contract and cut links. Also give the new literal for each old one."""
    choices = network.choices
    rivals = np.bincount(choices, viable)[choices]
    if not rivals.all():
        raise Infeasible
    open_options = viable & (rivals > 1)
    option_image = np.where(open_options, 2 * open_options.cumsum(), np.where(viable, TRUE, FALSE))

    ends = np.sort(network.blocks(joined)[network.ends], axis=1)
    inside = ends[:, 0] == ends[:, 1]
    open_links = ~(inside | cut)
    ends = ends[open_links]
    # Links that contraction has made parallel become one atom.
    _, kept, merged = np.unique(
        (ends[:, 0] << 32) + ends[:, 1], return_index=True, return_inverse=True
    )
    link_image = np.where(inside, TRUE, FALSE)
    link_image[open_links] = 2 * (1 + open_options.sum() + merged)

    image = np.concatenate([[TRUE], option_image, link_image]).repeat(2)
    image[1::2] ^= 1
    units = totals(image, network.units, 2 * (1 + int(open_options.sum()) + len(kept)))
    terms = image[network.terms]
    return build_network(choices[open_options], ends[kept], terms, network.weights, units), image


def _simplify_terms(network: Network) -> Network:
    """Propagate the forbidden literals, and drop the hard terms that shorter ones imply."""
    if not len(network.terms):
        return network
    image = np.arange(2 * network.size)
    # In a choice of two, "not this" is "that".
    first = 1 + network.choices.searchsorted(network.choices)
    in_pair = np.flatnonzero(np.bincount(network.choices)[network.choices] == 2)
    image[2 * in_pair + 3] = 2 * (2 * first[in_pair] - in_pair)
    known = np.arange(2 * network.size)
    forbidden = np.flatnonzero(network.units == FORBIDDEN)
    known[forbidden], known[forbidden ^ 1] = FALSE, TRUE
    terms = np.sort(known[image[known]][network.terms], axis=1)
    weights = np.where(_subsumed(terms, network.weights == FORBIDDEN), 0, network.weights)
    return build_network(network.choices, network.ends, terms, weights, network.units)


def _subsumed(terms: Ints, hard: Bools) -> Bools:
    """Terms whose last literal and another are a hard term already. Rows must be sorted."""
    subsumed = np.zeros(len(terms), dtype=bool)
    if terms.shape[1] > 2:
        longer = terms[:, -3] != TRUE
        keys = (terms[:, :-1] << 32) + terms[:, -1:]
        pairs = np.sort(keys[hard & ~longer, -1])
        found = positions(pairs, keys[longer, -2:].ravel()) >= 0
        subsumed[longer] = found.reshape(-1, 2).any(axis=1)
    return subsumed


def gain_bounds(network: Network) -> tuple[Floats, Floats]:
    """The least and the most that each atom can earn by turning from false to true."""
    rows, columns = network.terms.nonzero()
    literals = network.terms[rows, columns]
    effects = np.where(literals & 1, -network.weights[rows], network.weights[rows])
    gains = network.gains
    free = np.isfinite(gains)
    least = gains + np.where(free, totals(literals >> 1, effects.clip(max=0), network.size), 0)
    most = gains + np.where(free, totals(literals >> 1, effects.clip(min=0), network.size), 0)
    return least, most


def _viable_options(network: Network, least: Floats, most: Floats) -> Bools:
    """An option goes if, at its best, it does not beat a rival at that rival's worst."""
    least, most = least[network.options], most[network.options]
    safest = best_of_groups(network.choices, least)
    viable = most > least[safest][network.choices[safest].searchsorted(network.choices)]
    if (network.gains[network.options] == np.inf).sum() > (least[safest] == np.inf).sum():
        raise Infeasible
    viable[safest] = most[safest] > FORBIDDEN
    return viable


def _decide_links(network: Network, least: Floats, most: Floats) -> tuple[Bools, Bools]:
    """The links to contract and the links to cut."""
    least, most = least[network.links], most[network.links]
    ends, node_count = network.ends, network.node_count
    # Splitting a chain along links that can earn nothing costs nothing.
    blocks = network.blocks(most > 0)[ends]
    cut = blocks[:, 0] != blocks[:, 1]
    # Nor does merging a whole block in which no link can lose anything.
    doubtful = np.zeros(node_count, dtype=bool)
    doubtful[blocks[~cut & (least < 0), 0]] = True
    joined = ~cut & (~doubtful[blocks[:, 0]] | (least == np.inf))
    left = np.flatnonzero(~cut & doubtful[blocks[:, 0]])
    joined[left[_dominant_links(ends[left], least[left], most[left])]] = True
    return joined, cut


def _dominant_links(ends: Ints, least: Floats, most: Floats) -> Ints:
    """Links that hold in every optimum: else one end would gain by moving to the other's chain."""
    sure = np.flatnonzero(least > 0)
    if not len(sure):
        return sure
    links = np.unique(sure[best_of_groups(ends[sure].ravel(), least[sure].repeat(2)) // 2])
    # A hub that is everyone's favourite would make the work quadratic, so the dearest are left out.
    costs = np.bincount(ends.ravel())[ends[links]].sum(axis=1)
    cheapest = costs.argsort(kind="stable")
    links = links[cheapest[costs[cheapest].cumsum() <= _STEPS_PER_LINK * len(ends)]]
    # Every link at either end of a candidate, with the third node that it leads to.
    owners, steps = matches(ends[links].ravel(), ends.ravel())
    other = steps // 2 != links[owners // 2]
    owners, steps = owners[other], steps[other]
    low, high = least[steps // 2], most[steps // 2]
    # Moving one end risks no more than its other links.
    alone = totals(owners, np.maximum(high, -low), 2 * len(links)).reshape(-1, 2).min(axis=1)
    # Averaged over the two moves, what both ends think alike of a third node cancels out.
    keys, thirds = np.unique((owners // 2 << 32) + ends.ravel()[steps ^ 1], return_inverse=True)
    finite = np.isfinite(low) & np.isfinite(high)
    risks = [
        totals(
            thirds, np.where(finite, np.where(owners % 2 == side, high, -low), np.inf), len(keys)
        )
        for side in (0, 1)
    ]
    averaged = totals(keys >> 32, np.maximum(*risks).clip(min=0), len(links)) / 2
    return np.asarray(links[least[links] > np.minimum(alone, averaged) + _MARGIN])


def require(network: Network, literals: Ints) -> Network:
    """The same network with these literals made certain."""
    units = network.units.copy()
    units[literals ^ 1] = FORBIDDEN
    if (units[literals] == FORBIDDEN).any():
        raise Infeasible
    return replace(network, units=units)
