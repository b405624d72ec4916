"""Solve a Doc under its pins, widening the candidates where a user's rule reaches past them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..doc.layers import ChainLayer
from ..doc.pins import Pin, describe_pin
from ..errors import EventCorefError, MissingAnnotationError
from ..mln.formulas import Literal
from ..mln.grounding import Relation
from ..mln.indexing import components, matches
from ..mln.network import FALSE, TRUE, Infeasible
from ..mln.reductions import require
from ..mln.solver import Solution, solve
from .aligned import JointInputs
from .atoms import LINK_PREDICATES
from .decisions import Decision
from .library import STRUCTURE
from .plausible import Candidates, Floors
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
    solution: Solution
    decision: Decision


def infer(inputs: JointInputs, model: Model, pins: Sequence[Pin]) -> Outcome:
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

    def fails(kept_pins: Sequence[Pin], dropped: Sequence[Rule]) -> bool:
        rules = [rule for rule in model.rules if model.weights[rule.name] == HARD]
        lean = replace(model, rules=[rule for rule in rules if rule not in dropped], work_limit=0)
        try:
            solve_with(inputs, lean, kept_pins, pins)
        except Infeasible:
            return True
        return False

    needed = list(pins)
    for pin in pins:
        if fails(others := [other for other in needed if other is not pin], ()):
            needed = others
    innocent: list[Rule] = []
    hard = [rule for rule in model.rules if model.weights[rule.name] == HARD]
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
    _open_pins(candidates, opened)
    while True:
        problem = Problem(candidates, model.rules, model.roles)
        asked = [_ask_for_conclusions(candidates, problem, found) for found in problem.grounded]
        if any(asked):
            continue
        network = problem.network(model.weights)
        if pins:
            network = require(network, np.array([_pin_literal(problem, pin) for pin in pins]))
        solution = solve(network, model.work_limit, model.time_limit)
        decision = problem.atoms.decision(solution.values)
        if not _ask_for_implied_pairs(candidates, problem, model, decision):
            return Outcome(problem, solution, decision)


def pin_rows(inputs: JointInputs, pin: Pin) -> Ints:
    layer = pin["layer"]
    ids = inputs.entities.ids if layer == "entity_coref" else inputs.triggers.ids
    if any(mention["id"] not in ids for mention in pin["mentions"]):
        raise EventCorefError(
            f'The pin "{describe_pin(inputs.doc, pin)}" names a mention that this Doc lacks. Add '
            "it to its span group, or remove the pin with doc._.eventcoref.unpin."
        )
    if layer != "event_triggers" and layer not in inputs.links:
        raise MissingAnnotationError(
            f'"{describe_pin(inputs.doc, pin)}" is about a layer that was never scored. Run the '
            f"'{layer}' component on this Doc first."
        )
    return np.array([ids.index(mention["id"]) for mention in pin["mentions"]])


def _open_pins(candidates: Candidates, pins: Sequence[Pin]) -> None:
    inputs, subtypes = candidates.inputs, candidates.subtypes
    joined = []
    for pin in pins:
        rows, layer = pin_rows(inputs, pin), pin["layer"]
        if layer == "entity_coref" or layer == "event_coref":
            candidates.ask_for_pairs(layer, rows[:1], rows[1:])
            if layer == "event_coref" and pin["value"]:
                joined.append(rows)
        elif not inputs.triggers_given:
            subtypes[rows, [None, *inputs.triggers.labels].index(pin["value"])] = True  # type: ignore[arg-type]
    if joined and not inputs.triggers_given:
        # Mentions pinned together may take any subtype that one of them may take.
        blocks = components(len(subtypes), *np.array(joined).T)
        pooled = np.zeros_like(subtypes[:, 1:])
        np.logical_or.at(pooled, blocks, subtypes[:, 1:])
        subtypes[:, 1:] = pooled[blocks]


def _pin_literal(problem: Problem, pin: Pin) -> int:
    rows, value = pin_rows(problem.inputs, pin), pin["value"]
    if isinstance(value, bool):
        predicate = "EventCoref" if pin["layer"] == "event_coref" else "EntityCoref"
        literals, _ = problem.evidence.relation(predicate).lookup([rows[:1], rows[1:]])
        return int(literals[0]) ^ (not value)
    subtype = problem.atoms.symbols.numbers([value])
    literal = int(problem.evidence.relation("Trigger").lookup([rows, subtype])[0][0])
    if literal == FALSE:
        raise Infeasible
    return literal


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
            pairs = problem.atoms.pairs[layer]
            first, second = matches(decision.chains[layer], decision.chains[layer])
            listed = Relation([pairs.first, pairs.second]).lookup([first, second])[0] == TRUE
            missing = (first < second) & ~listed
            asked |= candidates.ask_for_pairs(layer, first[missing], second[missing], neutral=True)
    return asked
