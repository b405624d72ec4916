"""Solve a Doc under its pins, widening the candidates where a user's rule reaches past them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..doc.layers import ChainLayer
from ..doc.pins import Pin, describe_pin
from ..errors import EventCorefError
from ..mln.formulas import Literal
from ..mln.indexing import matches
from ..mln.network import FALSE, Infeasible
from ..mln.reductions import require
from ..mln.solver import Solution, solve
from .aligned import JointInputs
from .atoms import LINK_PREDICATES
from .decisions import Decision
from .library import STRUCTURE
from .pinning import holds, make_room, pin_literals, place
from .plausible import Candidates, Floors
from .prices import PRICE_WEIGHTS, prices
from .problem import Grounded, Problem
from .rules import HARD, Rule, Weight


@dataclass(frozen=True, slots=True)
class Model:
    """Everything that decides the answer, besides the Doc."""

    rules: Sequence[Rule]
    weights: Mapping[str, Weight]
    roles: Sequence[str] | None
    floors: Floors
    work_limit: float
    time_limit: float | None = None

    @property
    def users_hard_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.is_users and self.weights[rule.name] == HARD]


@dataclass(frozen=True, slots=True)
class Outcome:
    problem: Problem
    weights: Mapping[str, Weight]
    """The model's, and those of the prices."""
    pins: Sequence[Pin]
    """Those that had to be enforced."""
    solution: Solution
    decision: Decision


def infer(inputs: JointInputs, model: Model, pins: Sequence[Pin]) -> Outcome:
    placed = place(inputs, pins)
    with suppress(Infeasible):
        # Even a tie, or a search that ends at the work limit, then comes out as without the pins.
        free = solve_with(inputs, model, (), ())
        if all(holds(pin, inputs, free.decision) for pin in placed):
            return free
    try:
        return solve_with(inputs, model, pins, pins)
    except Infeasible:
        raise EventCorefError(describe_conflict(inputs, model, pins)) from None


def solve_with(
    inputs: JointInputs, model: Model, pins: Sequence[Pin], opened: Sequence[Pin]
) -> Outcome:
    """Enforce `pins`. The atoms of the `opened` pins are candidates, whether enforced or not."""
    try:
        return _solve(inputs, model, pins, opened)
    except Infeasible:
        if not (model.users_hard_rules and model.floors.label):
            raise
    # The only way out may be a subtype that seemed too unlikely to keep.
    return _solve(inputs, replace(model, floors=replace(model.floors, label=0)), pins, opened)


def describe_conflict(inputs: JointInputs, model: Model, pins: Sequence[Pin]) -> str:
    """Name a set of pins and rules that cannot all hold, and from which none can be left out."""
    hard = [rule for rule in model.rules if model.weights[rule.name] == HARD]

    def fails(kept_pins: Sequence[Pin], dropped: Sequence[Rule]) -> bool:
        lean = replace(model, rules=[rule for rule in hard if rule not in dropped], work_limit=0)
        try:
            solve_with(inputs, lean, kept_pins, pins)
        except Infeasible:
            return True
        return False

    needed, stride = list(pins), len(pins)
    while stride:
        # Most pins are innocent, so they are tried in ever shorter runs.
        for start in reversed(range(0, len(needed), stride)):
            if fails(others := needed[:start] + needed[start + stride :], ()):
                needed = others
        stride //= 2
    innocent: list[Rule] = []
    for rule in hard:
        if fails(needed, [*innocent, rule]):
            innocent.append(rule)
    facts = [f"the pin: {describe_pin(inputs.doc, pin)}" for pin in needed]
    facts += [f"the hard formula {x.name}: {x.text}" for x in hard if x not in innocent]
    given = " with the triggers that were given" if inputs.triggers_given else ""
    return (
        f"These cannot all hold{given}:\n  - " + "\n  - ".join(facts) + "\n"
        "Remove a pin with doc._.eventcoref.unpin, or give a rule a finite weight."
    )


def _solve(
    inputs: JointInputs, model: Model, pins: Sequence[Pin], opened: Sequence[Pin]
) -> Outcome:
    candidates = Candidates(inputs, model.floors)
    if opened:
        make_room(candidates, place(inputs, opened))
    weights = {**model.weights, **PRICE_WEIGHTS}
    while True:
        problem = Problem(candidates, model.rules, model.roles)
        asked = [_ask_for_conclusions(candidates, problem, found) for found in problem.grounded]
        if any(asked):
            continue
        problem.grounded += prices(problem, model.weights)
        network = problem.network(weights)
        if pins:
            network = require(network, pin_literals(problem.atoms, place(inputs, pins)))
        solution = solve(network, model.work_limit, model.time_limit)
        decision = problem.atoms.decision(solution.values)
        if not _ask_for_implied_pairs(candidates, problem, model, decision):
            return Outcome(problem, weights, pins, solution, decision)


def _ask_for_conclusions(candidates: Candidates, problem: Problem, found: Grounded) -> bool:
    """Make candidates of the atoms that a user's rule concludes. Say if any is new."""
    if not found.rule.is_users:
        return False
    literals = (x for x in found.rule.formula.literals if x.negated and not x.is_function)
    asked = [_ask_for(candidates, problem, found, literal) for literal in literals]
    return any(asked)


def _ask_for(candidates: Candidates, problem: Problem, found: Grounded, literal: Literal) -> bool:
    inputs, atoms = problem.inputs, problem.atoms
    values = found.groundings.values(literal, atoms.symbols)
    if (layer := LINK_PREDICATES.get(literal.predicate)) in inputs.links:
        assert layer is not None
        return candidates.ask_for_pairs(layer, values[0], values[1])
    if literal.predicate == "Trigger":
        chosen, probabilities = candidates.subtypes, inputs.triggers.probabilities
        rows, columns = matches(values[1], atoms.subtype_symbols)
        rows = values[0][rows]
    elif literal.predicate == "Argument":
        table = inputs.arguments
        chosen, probabilities = candidates.roles, table.probabilities
        scored = (table.triggers << 32) + table.entities
        wanted, rows = matches((values[0] << 32) + values[1], scored)
        known, columns = matches(values[2][wanted], atoms.role_symbols)
        rows = rows[known]
    else:
        return False
    new = ~chosen[rows, columns] & (probabilities[rows, columns] > 0)
    chosen[rows[new], columns[new]] = True
    return bool(new.any())


def _ask_for_implied_pairs(
    candidates: Candidates, problem: Problem, model: Model, decision: Decision
) -> bool:
    """A chain implies links that were never scored, and hard rules must hold for those too."""
    optional = (x for x in model.rules if model.weights[x.name] == HARD and x not in STRUCTURE)
    premises = {x.predicate for rule in optional for x in rule.formula.literals if not x.negated}
    asked = False
    for predicate in sorted(premises & LINK_PREDICATES.keys()):
        layer: ChainLayer = LINK_PREDICATES[predicate]
        if layer in decision.chains:
            first, second = matches(decision.chains[layer], decision.chains[layer])
            listed = problem.evidence.relation(predicate).lookup([first, second])[0] != FALSE
            missing = (first < second) & ~listed
            asked |= candidates.ask_for_pairs(layer, first[missing], second[missing], neutral=True)
    return asked
