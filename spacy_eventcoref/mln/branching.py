"""Branch and cut in SCIP, for the parts whose relaxation is fractional."""

from typing import Any

import numpy as np
from pyscipopt import SCIP_PARAMSETTING, SCIP_RESULT, Conshdlr, ExprCons, Model, quicksum

from ..arrays import Bools
from .budget import Budget
from .cycles import CycleFinder
from .network import FORBIDDEN, Infeasible, Network, literal_values
from .program import UNBOUNDED, Program, Row, to_program

_ITERATIONS_PER_NODE = 20


def branch_and_cut(network: Network, start: Bools | None, budget: Budget) -> tuple[Bools, float]:
    """The best assignment found, and a bound on the objective.

    Hard formulas come before the budget: with no `start`, it runs until it has an assignment.
    """
    model, variables = build_model(network, to_program(network))
    handler = _Transitivity(network, variables[: network.size], budget)
    model.includeConshdlr(
        handler,
        "transitivity",
        "links describe a partition",
        sepapriority=1,
        enfopriority=-1,
        chckpriority=-1,
        sepafreq=1,
        needscons=False,
    )
    model.setPresolve(SCIP_PARAMSETTING.OFF)
    model.setHeuristics(SCIP_PARAMSETTING.OFF)
    model.setSeparating(SCIP_PARAMSETTING.OFF)
    model.setParams(
        {
            "constraints/transitivity/sepafreq": 1,
            "separating/zerohalf/freq": 0,
            # SCIP cannot see the missing cycles, so links that look alike to it are not.
            "misc/usesymmetry": 0,
            "misc/allowstrongdualreds": False,
            "misc/allowweakdualreds": False,
            # Strong branching would be work that the budget does not see.
            "branching/pscost/priority": 10**6,
            "misc/catchctrlc": False,
        }
    )
    if start is not None:
        model.setParam("lp/iterlim", budget.iterations_left(model.getNConss()) + 1)
        soft_terms = network.terms[network.weights != FORBIDDEN]
        columns = np.concatenate([start, literal_values(start)[soft_terms].all(axis=1)])
        known = model.createSol()
        for variable, value in zip(variables, columns.tolist(), strict=True):
            model.setSolVal(known, variable, float(value))
        model.addSol(known)
    model.optimize()
    try:
        if not model.getNSols():
            raise Infeasible
        values = handler.read(model.getBestSol()) > 0.5
        proven = model.getStatus() == "optimal"
        return values, network.objective(values) if proven else model.getDualbound()
    finally:
        model.freeProb()


def build_model(network: Network, program: Program) -> tuple[Model, list[Any]]:
    """The program in SCIP, without transitivity."""
    model = Model()
    model.hideOutput()
    model.setMaximize()
    columns = zip(
        program.lower.tolist(), program.upper.tolist(), program.gains.tolist(), strict=True
    )
    variables = [
        model.addVar(vtype="B" if column < network.size else "C", lb=lower, ub=upper, obj=gain)
        for column, (lower, upper, gain) in enumerate(columns)
    ]
    add_rows(model, variables, program.rows)
    return model, variables


def add_rows(model: Model, variables: list[Any], rows: list[Row]) -> None:
    for entries, lower, upper in rows:
        total = quicksum(coefficient * variables[column] for column, coefficient in entries)
        model.addCons(ExprCons(total, lhs=None if lower == -UNBOUNDED else lower, rhs=upper))


class _Transitivity(Conshdlr):  # type: ignore[misc]
    """Separates cycle inequalities, and stops SCIP when the budget is spent."""

    def __init__(self, network: Network, atoms: list[Any], budget: Budget) -> None:
        self._network = network
        self._atoms = atoms
        self._finder = CycleFinder(network)
        self._budget = budget
        self._charged = 0

    def read(self, solution: Any) -> Any:
        return np.array([self.model.getSolVal(solution, atom) for atom in self._atoms])

    def conscheck(self, constraints: Any, solution: Any, *flags: Any) -> dict[str, Any]:
        joined = self.read(solution)[self._network.links] > 0.5
        closed = np.array_equal(joined, self._network.closure(joined))
        return {"result": SCIP_RESULT.FEASIBLE if closed else SCIP_RESULT.INFEASIBLE}

    def conssepalp(self, *arguments: Any) -> dict[str, Any]:
        return self._cut(self.read(None), SCIP_RESULT.DIDNOTFIND)

    def consenfolp(self, *arguments: Any) -> dict[str, Any]:
        return self._cut(self.read(None).round(), SCIP_RESULT.FEASIBLE)

    def consenfops(self, *arguments: Any) -> dict[str, Any]:
        self._mind_budget()
        return self.conscheck((), None)

    def conslock(self, constraint: Any, kind: Any, positive: int, negative: int) -> None:
        for link in self._atoms[self._network.links]:
            self.model.addVarLocksType(link, kind, positive + negative, positive + negative)

    def _cut(self, solution: Any, otherwise: Any) -> dict[str, Any]:
        model = self.model
        rows = self._finder.violated(solution)
        for entries, _, upper in rows:
            cut = model.createEmptyRowUnspec(lhs=None, rhs=upper, local=False)
            for column, coefficient in entries:
                model.addVarToRow(cut, self._atoms[column], coefficient)
            model.addCut(cut, forcecut=True)
            model.releaseRow(cut)
        self._budget.work -= len(rows)
        self._mind_budget()
        return {"result": SCIP_RESULT.SEPARATED if rows else otherwise}

    def _mind_budget(self) -> None:
        model = self.model
        done = model.getNLPIterations() + _ITERATIONS_PER_NODE * model.getNNodes()
        self._budget.charge(done - self._charged, model.getNLPRows())
        self._charged = done
        if self._budget.spent and model.getNSols():
            model.interruptSolve()
