"""A ground network: the arrays that the solver works on.

Atom 0 is the constant "true". Then come the options, of which exactly one holds in each choice,
then the links, which must describe a partition of their nodes: a link holds if and only if a path
of true links joins its ends. That is symmetry and transitivity (formulas 3 to 6).

Literal 2a is atom a, and 2a + 1 its negation. A term is a conjunction of literals that earns its
weight when it holds; the clause `A => B` of weight w is the term `A & !B` of weight -w.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from ..arrays import Bools, Floats, Ints
from .indexing import components, members, totals

TRUE: Final = 0
FALSE: Final = 1
FORBIDDEN: Final = -np.inf


class Infeasible(Exception):
    """No assignment satisfies the hard formulas."""


@dataclass(frozen=True, slots=True)
class Network:
    choices: Ints
    """The choice that each option belongs to, in rising order."""
    ends: Ints
    """Shape (links, 2): two different nodes for each link, and no pair twice."""
    units: Floats
    """What each literal earns by holding. `units[TRUE]` is a constant."""
    terms: Ints
    """Shape (terms, width), padded with TRUE."""
    weights: Floats
    """FORBIDDEN for a hard term."""

    @property
    def size(self) -> int:
        """The number of atoms, counting the constant."""
        return len(self.units) // 2

    @property
    def options(self) -> slice:
        return slice(1, 1 + len(self.choices))

    @property
    def links(self) -> slice:
        return slice(1 + len(self.choices), self.size)

    @property
    def node_count(self) -> int:
        return int(self.ends.max(initial=-1)) + 1

    @property
    def gains(self) -> Floats:
        """What each atom's own weight pays for true over false."""
        return self.units[::2] - self.units[1::2]

    def blocks(self, joined: Bools) -> Ints:
        """A label for each node, shared by the nodes that the given links connect."""
        return components(self.node_count, self.ends[joined, 0], self.ends[joined, 1])

    def closure(self, joined: Bools) -> Bools:
        """The links that the given ones imply."""
        blocks = self.blocks(joined)
        implied: Bools = blocks[self.ends[:, 0]] == blocks[self.ends[:, 1]]
        return implied

    def objective(self, values: Bools) -> float:
        """The weight of an assignment; FORBIDDEN if it breaks a hard formula."""
        chosen = self.choices[values[self.options]]
        joined = values[self.links]
        if not np.array_equal(chosen, np.unique(self.choices)):
            return FORBIDDEN
        if not np.array_equal(joined, self.closure(joined)):
            return FORBIDDEN
        truth = literal_values(values)
        return float(self.units[truth].sum() + self.weights[truth[self.terms].all(axis=1)].sum())

    def ceiling(self) -> float:
        """A bound on the objective that takes no search."""
        best = np.maximum(self.units[::2], self.units[1::2])
        return float(best.sum() + self.weights[self.weights > 0].sum())

    def exclusions(self) -> tuple[Ints, Ints]:
        """The pairs of an option and a link that a hard term forbids together."""
        terms = self.terms[(self.weights == FORBIDDEN) & ((self.terms != TRUE).sum(axis=1) == 2)]
        links = terms.max(axis=1)
        options = terms.sum(axis=1) - links
        first_link = 2 * self.links.start
        found = (options < first_link) & (links >= first_link) & ((options | links) & 1 == 0)
        keys = np.unique((options[found] << 32) + links[found])
        return keys >> 33, (keys & 0xFFFFFFFF) >> 1

    def parts(self) -> Ints:
        """Number each atom by the independent part that it is in. The constant has -1."""
        options = np.arange(self.size)[self.options]
        links = np.arange(self.size)[self.links]
        atoms = self.terms >> 1
        rows, columns = atoms.nonzero()
        first = [options, links, links, atoms[rows, columns]]
        second = [
            1 + self.choices.searchsorted(self.choices),
            *(self.size + self.ends.T),
            atoms.max(axis=1)[rows],
        ]
        labels = components(
            self.size + self.node_count, np.concatenate(first), np.concatenate(second)
        )
        return np.unique(labels[: self.size], return_inverse=True)[1] - 1

    def split(self, groups: Ints) -> list[tuple[Ints, "Network"]]:
        """One network for each group of whole parts, with its atoms. Group -1 is left out."""
        count = int(groups.max()) + 1
        term_groups = groups[self.terms.max(axis=1) >> 1]
        renumbered = np.zeros(self.size, dtype=np.int64)
        pieces = []
        for atoms, rows in zip(members(groups, count), members(term_groups, count), strict=True):
            renumbered[atoms] = np.arange(1, len(atoms) + 1)
            is_option = atoms <= len(self.choices)
            ends = self.ends[atoms[~is_option] - self.links.start]
            terms = self.terms[rows]
            piece = Network(
                self.choices[atoms[is_option] - 1],
                np.unique(ends.ravel(), return_inverse=True)[1].reshape(-1, 2),
                np.concatenate([[0.0, 0.0], self.units.reshape(-1, 2)[atoms].ravel()]),
                2 * renumbered[terms >> 1] + (terms & 1),
                self.weights[rows],
            )
            pieces.append((atoms, piece))
        return pieces


def build_network(
    choices: Ints, ends: Ints, terms: Ints, weights: Floats, units: Floats | None = None
) -> Network:
    """Make a network, dropping the terms that cannot hold and folding those of one literal."""
    size = 2 * (1 + len(choices) + len(ends))
    live = (terms != FALSE).all(axis=1) & (weights != 0)
    short = live & ((terms != TRUE).sum(axis=1) <= 1)
    folded = totals(terms[short].max(axis=1), weights[short], size)
    if units is not None:
        folded += units
    folded[FALSE] = 0
    if folded[TRUE] == FORBIDDEN or (np.maximum(folded[::2], folded[1::2]) == FORBIDDEN).any():
        raise Infeasible
    return Network(choices, ends, folded, terms[live & ~short], weights[live & ~short])


def join(networks: Sequence[Network]) -> tuple[Network, list[Ints]]:
    """One network with these as its parts, and where each one's atoms are in it."""
    option, link = 1, 1 + sum(len(network.choices) for network in networks)
    units = np.zeros((link + sum(len(network.ends) for network in networks), 2))
    width = max(network.terms.shape[1] for network in networks)
    terms = np.full((sum(len(network.terms) for network in networks), width), TRUE)
    choices, ends, places = [], [], []
    choice = node = row = 0
    for network in networks:
        options, links = np.arange(len(network.choices)), np.arange(len(network.ends))
        atoms = np.concatenate([[0], option + options, link + links])
        units[atoms] += network.units.reshape(-1, 2)
        rows, columns = network.terms.shape
        terms[row : row + rows, :columns] = 2 * atoms[network.terms >> 1] + (network.terms & 1)
        choices.append(choice + network.choices)
        ends.append(node + network.ends)
        places.append(atoms)
        option, link, row = option + len(options), link + len(links), row + rows
        choice, node = choice + int(network.choices.max(initial=0)) + 1, node + network.node_count
    weights = np.concatenate([network.weights for network in networks])
    whole = Network(np.concatenate(choices), np.concatenate(ends), units.ravel(), terms, weights)
    return whole, places


def literal_values(values: Bools) -> Bools:
    """The truth of every literal, given that of every atom."""
    truth = values.repeat(2)
    truth[1::2] = ~values
    return truth
