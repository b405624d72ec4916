"""Exact MAP inference: reduce, relax, and branch only on the parts that are still fractional."""

import math
import time
from collections import Counter
from dataclasses import dataclass
from typing import Final

import numpy as np

from ..arrays import Bools, Floats, Ints
from .branching import branch_and_cut
from .budget import Budget
from .cycles import TOLERANCE
from .indexing import totals
from .network import Network, literal_values
from .program import to_program
from .reductions import reduce
from .relaxation import relax
from .rounding import round_greedily

DEFAULT_WORK_LIMIT: Final = 30_000

# Small parts share an LP, since setting one up costs more than solving it.
_BATCH_SIZE = 400
_PATIENCE = 0.1


@dataclass(frozen=True, slots=True)
class Solution:
    values: Bools
    """The truth of each atom. It never breaks a hard formula."""
    objective: float
    gap: float
    """How much higher the objective could be; 0 if it is proven optimal."""
    settled_by: Counter[str]
    """How many atoms each stage decided."""


def solve(
    network: Network, work_limit: float = DEFAULT_WORK_LIMIT, time_limit: float | None = None
) -> Solution:
    """Find the best assignment, or raise `Infeasible`.

    `work_limit` holds for each independent part, and `time_limit`, in seconds, for the whole.
    """
    search = _Search(
        work_limit, time.monotonic() + (math.inf if time_limit is None else time_limit)
    )
    reduced, image = reduce(network, patience=_PATIENCE)
    search.settled_by["reductions"] = network.size - reduced.size
    values = np.ones(reduced.size, dtype=bool)
    if reduced.size > 1:
        for atoms, batch in _batches(reduced):
            values[atoms] = search.solve_batch(batch)[1:]
    values = literal_values(values)[image]
    return Solution(values, network.objective(values), search.gap, search.settled_by)


def _batches(network: Network) -> list[tuple[Ints, Network]]:
    if network.size <= _BATCH_SIZE:
        return [(np.arange(1, network.size), network)]
    parts = network.parts()
    sizes = np.bincount(parts[1:])
    large = sizes > _BATCH_SIZE
    numbers = np.where(large, -1 - np.arange(len(sizes)), (sizes * ~large).cumsum() // _BATCH_SIZE)
    return network.split(np.append(np.unique(numbers, return_inverse=True)[1], -1)[parts])


class _Search:
    def __init__(self, work_limit: float, deadline: float) -> None:
        self._work_limit = work_limit
        self._deadline = deadline
        self.gap = 0.0
        self.settled_by: Counter[str] = Counter()

    def solve_batch(self, network: Network) -> Bools:
        budget = Budget(self._work_limit, self._deadline)
        relaxed = None
        if network.size + len(network.terms) < budget.work:
            program = to_program(network)
            relaxed = relax(network, program, budget)
        if relaxed is None or not relaxed.transitive:
            # A batch of small parts is never this large, and `parts` is slow on a huge one.
            if network.size <= 2 * _BATCH_SIZE and (parts := network.parts()).max() > 0:
                values = np.ones(network.size, dtype=bool)
                for atoms, part in network.split(parts):
                    values[atoms] = self.solve_batch(part)[1:]
                return values
            bound = float(program.gains @ relaxed.solution) if relaxed else network.ceiling()
            return self._finish(network, None, bound, budget)

        x = relaxed.solution[: network.size]
        values = x > 0.5
        fractional = np.abs(x - values) > TOLERANCE
        self.settled_by["relaxation"] += network.size - 1
        if fractional.any():
            parts = network.parts()
            open_parts = np.unique(parts[fractional])
            groups = np.where(np.isin(parts, open_parts), open_parts.searchsorted(parts), -1)
            # The LP's objective falls apart by part, up to each part's constant.
            earned = totals(program.owners, program.gains * relaxed.solution, network.size)
            earned += np.where(np.isfinite(network.units[1::2]), network.units[1::2], 0)
            for atoms, part in network.split(groups):
                self.settled_by["relaxation"] -= len(atoms)
                hints, bound = np.append(1, x[atoms]), float(earned[atoms].sum())
                share = Budget(budget.work, self._deadline)
                values[atoms] = self._finish(part, hints, bound, share)[1:]
        return values

    def _finish(self, part: Network, hints: Floats | None, bound: float, budget: Budget) -> Bools:
        """Decide one part that the relaxation left open."""
        values = round_greedily(part, hints)
        stage = "rounding"
        affordable = not budget.spent and part.size + len(part.terms) < budget.work
        if values is None or (affordable and part.objective(values) < bound - TOLERANCE):
            values, proven = branch_and_cut(part, values, budget)
            stage, bound = "branching", min(bound, proven)
        gap = bound - part.objective(values)
        self.gap += gap if gap > TOLERANCE else 0.0
        self.settled_by[stage] += part.size - 1
        return values
