"""A network as a linear program. Column a is atom a; a column for each soft term follows them."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..arrays import Floats, Ints
from .indexing import members, totals
from .network import FORBIDDEN, Network

Row: TypeAlias = tuple[list[tuple[int, float]], float, float]
"""(column, coefficient) pairs, and the least and the most that their sum may be."""

UNBOUNDED = 1e20


@dataclass(frozen=True, slots=True)
class Program:
    """Everything but transitivity, which `cycles` supplies as it is needed."""

    gains: Floats
    lower: Floats
    upper: Floats
    rows: list[Row]
    owners: Ints
    """For each column, an atom of the same part."""


def to_program(network: Network) -> Program:
    soft = network.weights != FORBIDDEN
    columns = network.size - 1 + soft.cumsum()
    rewarded = network.weights > 0
    # A hard or penalised term: the sum of its literals, less its own column, is below their count.
    rows, places = network.terms[~rewarded].nonzero()
    literals = network.terms[~rewarded][rows, places]
    own = np.flatnonzero(soft[~rewarded])
    ceilings = _rows(
        np.concatenate([rows, own]),
        np.concatenate([literals >> 1, columns[~rewarded][own]]),
        np.concatenate([1 - 2 * (literals & 1), np.full(len(own), -1)]),
        np.bincount(rows, 1 - (literals & 1)) - 1,
    )
    # A rewarded term: its column is no greater than any of its literals.
    rows, places = network.terms[rewarded].nonzero()
    literals = network.terms[rewarded][rows, places]
    floors = _rows(
        np.tile(np.arange(len(rows)), 2),
        np.concatenate([literals >> 1, columns[rewarded][rows]]),
        np.concatenate([2 * (literals & 1) - 1, np.ones_like(rows)]),
        (literals & 1).astype(float),
    )
    choices, numbers = np.unique(network.choices, return_inverse=True)
    exactly_one: list[Row] = [
        ([(option + 1, 1.0) for option in options.tolist()], 1.0, 1.0)
        for options in members(numbers, len(choices))
    ]
    finite = np.where(network.units == FORBIDDEN, 0, network.units)
    gains = np.concatenate([finite[::2] - finite[1::2], network.weights[soft]])
    gains[0] += finite[1::2].sum()
    lower, upper = np.zeros(len(gains)), np.ones(len(gains))
    lower[: network.size] = network.units[1::2] == FORBIDDEN
    upper[: network.size] = network.units[::2] != FORBIDDEN
    lower[0] = 1
    owners = np.concatenate([np.arange(network.size), network.terms[soft].max(axis=1) >> 1])
    return Program(gains, lower, upper, exactly_one + ceilings + floors, owners)


def _rows(rows: Ints, columns: Ints, coefficients: Ints, limits: Floats | Ints) -> list[Row]:
    # An atom may stand twice in a term, but a column only once in a row.
    keys, merged = np.unique((rows << 32) + columns, return_inverse=True)
    sums = totals(merged, coefficients.astype(float), len(keys))
    keys, sums = keys[sums != 0], sums[sums != 0]
    entries = list(zip((keys & 0xFFFFFFFF).tolist(), sums.tolist(), strict=True))
    edges = (keys >> 32).searchsorted(np.arange(len(limits) + 1)).tolist()
    return [
        (entries[edges[row] : edges[row + 1]], -UNBOUNDED, limit)
        for row, limit in enumerate(limits.tolist())
    ]
