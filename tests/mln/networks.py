"""Random networks, and their optimum by trying every assignment."""

from itertools import combinations, product

import numpy as np

from spacy_eventcoref.mln.network import FORBIDDEN, Network


def random_network(seed, nodes=5, choices=3, terms=6, density=0.8):
    rng = np.random.default_rng(seed)
    pairs = list(combinations(range(rng.integers(nodes // 2, nodes + 1)), 2))
    ends = np.array([pair for pair in pairs if rng.random() < density], dtype=int).reshape(-1, 2)
    count = rng.integers(choices + 1)
    groups = np.arange(count).repeat(rng.integers(1, 4, count))
    size = 1 + len(groups) + len(ends)
    # Coarse weights make ties, which are where unsound reductions show.
    units = rng.normal(size=2 * size).round(rng.choice([0, 1, 6]))
    units[2:][(rng.random(2 * size - 2) < 0.3 / size).astype(bool)] = FORBIDDEN
    units[1] = 0
    units[::2][units[1::2] == FORBIDDEN] = 0
    count = rng.integers(terms + 1) if size > 1 else 0
    literals = rng.integers(2, max(2 * size, 3), (count, 4))
    literals[:, 2:][rng.random((count, 2)) < 0.6] = 0
    weights = rng.normal(size=count).round(1) * rng.choice([0.2, 1, 3])
    weights[rng.random(count) < 0.3] = FORBIDDEN
    if len(groups) and len(ends) and rng.random() < 0.5:
        # As in formula 2: an option rules out every link of some node.
        for option in rng.integers(1, 1 + len(groups), 2):
            links = 1 + len(groups) + np.flatnonzero((ends == rng.choice(ends.ravel())).any(axis=1))
            literals = np.vstack([literals, *([2 * option, 2 * link, 0, 0] for link in links)])
            weights = np.append(weights, np.full(len(links), FORBIDDEN))
    return Network(groups, ends, units, literals, weights)


def partitions(size):
    if not size:
        yield []
        return
    for blocks in partitions(size - 1):
        for block in range(max(blocks, default=-1) + 2):
            yield [*blocks, block]


def worth(network, values):
    """The objective, leaving choices and transitivity to the caller."""
    truth = [holds for value in values for holds in (value, not value)]
    total = sum(unit for unit, holds in zip(network.units, truth, strict=True) if holds)
    terms = zip(network.terms.tolist(), network.weights, strict=True)
    return total + sum(weight for term, weight in terms if all(truth[x] for x in term))


def brute_force(network):
    options = [np.flatnonzero(network.choices == choice) for choice in set(network.choices)]
    links = {
        tuple(blocks[a] == blocks[b] for a, b in network.ends)
        for blocks in partitions(network.node_count)
    }
    return max(
        worth(network, [True, *(x in picked for x in range(len(network.choices))), *joined])
        for picked in product(*options)
        for joined in links
    )
