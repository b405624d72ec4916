"""Solve the linear relaxation with SCIP's LP solver, which starts in a fraction of SCIP's time."""

from dataclasses import dataclass

import numpy as np
from pyscipopt import LP, SCIP_LPPARAM

from ..arrays import Floats
from .budget import Budget
from .cycles import CycleFinder
from .network import Network
from .program import UNBOUNDED, Program, Row


@dataclass(frozen=True, slots=True)
class Relaxed:
    solution: Floats
    """Optimal for the rows added so far, so its objective bounds the network's."""
    transitive: bool


def relax(network: Network, program: Program, budget: Budget) -> Relaxed | None:
    """Add violated cycles until there are none or the budget ends. None if no LP was solved."""
    lp = LP(sense="maximize")
    columns: list[list[tuple[int, float]]] = [[] for _ in program.gains]
    lp.addCols(columns, program.gains.tolist(), program.lower.tolist(), program.upper.tolist())
    finder = CycleFinder(network)
    rows = program.rows
    relaxed = None
    while True:
        budget.work -= len(rows)
        if budget.spent:
            return relaxed
        _add_rows(lp, rows)
        lp.setIntParam(SCIP_LPPARAM.LPITLIM, budget.iterations_left(lp.nrows()))
        lp.setRealParam(SCIP_LPPARAM.LPTILIM, float(np.clip(budget.seconds, 1e-6, UNBOUNDED)))
        lp.solve()
        budget.charge(lp.getNIterations(), lp.nrows())
        if not lp.isOptimal():
            budget.work = 0
            return relaxed
        solution = np.array(lp.getPrimal())
        rows = finder.violated(solution)
        relaxed = Relaxed(solution, transitive=not rows)
        if not rows:
            return relaxed


def _add_rows(lp: LP, rows: list[Row]) -> None:
    if rows:
        entries, lower, upper = zip(*rows, strict=True)
        infinity = lp.infinity()
        lp.addRows(entries, [-infinity if low == -UNBOUNDED else low for low in lower], upper)
