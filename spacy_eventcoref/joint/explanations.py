"""Why two mentions do or do not corefer."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..doc.layers import ChainLayer
from ..doc.pins import Pin, Target, link_pin, read_pins
from ..mln.formulas import COMPARISONS, Constant, Literal
from ..mln.network import Infeasible
from .aligned import JointInputs
from .inference import Model, Outcome, describe_conflict, infer, solve_with
from .pinning import place
from .problem import Grounded
from .report import list_changes
from .rules import HARD


@dataclass(frozen=True)
class GroundFormula:
    name: str
    text: str
    weight: float
    """Infinite for a hard formula."""
    holds: bool
    holds_otherwise: bool | None
    """Whether it holds in the best world with the opposite decision; None if there is none."""


@dataclass(frozen=True)
class Explanation:
    corefer: bool
    probability: float | None
    """The pair classifier's; None if it never scored the pair."""
    cost: float
    """The objective that the opposite decision would lose; infinite if it is impossible."""
    exact: bool
    """False if the work limit ended either solve, which makes `cost` an estimate."""
    formulas: list[GroundFormula]
    """Those that hold the pair's atom, and those that the opposite decision would change."""
    consequences: list[dict[str, Any]]
    """What the opposite decision would change, in the form of the report's changes."""
    conflict: str | None
    """What makes the opposite decision impossible, if it is."""
    clashes: list[str] = field(default_factory=list)
    """What speaks against one chain, in a user's words, the weightiest first."""

    def __str__(self) -> str:
        verdict = "They corefer" if self.corefer else "They do not corefer"
        if self.conflict:
            lines = [f"{verdict}, and the opposite is impossible. {self.conflict}"]
        else:
            lines = [f"{verdict}. The opposite would cost {self.cost:.3f}."]
        outcome = "joined despite" if self.corefer else "kept apart"
        lines += [f"{outcome}: {clash}" for clash in self.clashes]
        for formula in self.formulas:
            weight = HARD if math.isinf(formula.weight) else f"{formula.weight:+.3f}"
            state = "holds" if formula.holds else "fails"
            lines.append(f"{weight:>7}  {state}  {formula.name}: {formula.text}")
        return "\n".join(lines)


def explain(inputs: JointInputs, model: Model, first: Target, second: Target) -> Explanation:
    pins = read_pins(inputs.reading.groups)
    asked = link_pin(inputs.reading, first, second, corefer=True)
    rows = sorted(place(inputs, [asked])[0].rows)
    layer: ChainLayer = "event_coref" if asked["layer"] == "event_coref" else "entity_coref"
    decided = infer(inputs, model, pins).decision
    corefer = bool(decided.chains[layer][rows[0]] == decided.chains[layer][rows[1]])
    same, opposite = (Pin(asked, value=value) for value in (corefer, not corefer))  # type: ignore[misc]
    # Both worlds are found among the same candidates, so their atoms and objectives compare.
    actual = solve_with(inputs, model, [*pins, same], [*pins, asked])
    try:
        other = solve_with(inputs, model, [*pins, opposite], [*pins, asked])
    except Infeasible:
        other = None
    table = inputs.links[layer]
    scored = table.probabilities[(table.first == rows[0]) & (table.second == rows[1])]
    pairs = actual.problem.atoms.pairs[layer]
    own = (pairs.first == rows[0]) & (pairs.second == rows[1])
    atom = int(actual.problem.atoms.numbers[layer][own][0])
    return Explanation(
        corefer,
        float(scored[0]) if len(scored) else None,
        _cost(actual, other) if other else math.inf,
        not (actual.solution.gap or (other and other.solution.gap)),
        _formulas(actual, other, atom),
        list_changes(other, actual.decision, [opposite]) if other else [],
        None if other else describe_conflict(inputs, model, [*pins, opposite]),
        _clashes(actual, other, corefer=corefer) + _subtype_clash(actual, layer, rows),
    )


def _cost(actual: Outcome, other: Outcome) -> float:
    """The best world may lie above the one found by the gap, and it is no worse than the other."""
    best = actual.solution.objective
    if actual.solution.gap:
        best = max(best, other.solution.objective)
    return round(best - other.solution.objective, 9) + 0.0


def _clashes(actual: Outcome, other: Outcome | None, *, corefer: bool) -> list[str]:
    """The formulas that fail with the two in one chain, and hold with them apart."""
    if other is None:
        return []
    worlds = actual.solution.values, actual.problem.atoms.values(other.decision)
    joined, apart = worlds if corefer else worlds[::-1]
    clashes = []
    for found in actual.problem.grounded:
        if found.rule.clash:
            costs = found.weights(actual.weights[found.rule.name])
            violated = found.holds(joined) & ~found.holds(apart) & (costs < 0)
            for row in np.flatnonzero(violated).tolist():
                words = {name: _words(actual, found, name, row) for name in found.rule.sorts}
                clashes.append((costs[row], found.rule.clash.format_map(words)))
    return list(dict.fromkeys(words for _, words in sorted(clashes)))


def _subtype_clash(actual: Outcome, layer: ChainLayer, rows: list[int]) -> list[str]:
    if layer == "entity_coref":
        return []
    labels = ["no trigger", *actual.problem.inputs.triggers.labels]
    earlier, later = (labels[column] for column in actual.decision.subtypes[rows])
    return [] if earlier == later else [f"{later} against {earlier}"]


def _formulas(actual: Outcome, other: Outcome | None, atom: int) -> list[GroundFormula]:
    values = actual.solution.values
    other_values = actual.problem.atoms.values(other.decision) if other else values
    formulas = []
    for found in actual.problem.grounded:
        weight = actual.weights[found.rule.name]
        # An implication's term is its violation.
        inverted = found.rule.formula.is_implication
        now, otherwise = found.holds(values) != inverted, found.holds(other_values) != inverted
        weights = found.weights(weight) * (-1 if inverted else 1)
        bears = ((found.terms >> 1 == atom).any(axis=1) | (now != otherwise)) & (weights != 0)
        formulas += [
            GroundFormula(
                found.rule.name,
                _ground_text(actual, found, row),
                float(weights[row]),
                bool(now[row]),
                bool(otherwise[row]) if other else None,
            )
            for row in np.flatnonzero(bears).tolist()
        ]
    return sorted(formulas, key=lambda x: (x.holds == x.holds_otherwise, -abs(x.weight)))


def _words(outcome: Outcome, found: Grounded, variable: str, row: int) -> str:
    """What a variable stands for in one instance of its formula."""
    number, sort = int(found.groundings.bindings[variable][row]), found.rule.sorts[variable]
    return " ".join(str(outcome.problem.thing(sort, number)).split())


def _ground_text(outcome: Outcome, found: Grounded, row: int) -> str:
    inputs, formula = outcome.problem.inputs, found.rule.formula

    def value(argument: str | Constant) -> str:
        if isinstance(argument, Constant):
            return repr(argument.value)
        number, sort = int(found.groundings.bindings[argument][row]), found.rule.sorts[argument]
        if sort == "name":
            return repr(outcome.problem.atoms.symbols.name(number))
        table = inputs.triggers if sort == "trigger" else inputs.entities
        return f"{_words(outcome, found, argument, row)}#{table.ids[number]}"

    def text(literal: Literal, *, concluded: bool = False) -> str:
        values = [value(argument) for argument in literal.arguments]
        if literal.predicate in COMPARISONS:
            return f" {literal.predicate} ".join(values)
        return f"{'!' * (literal.negated != concluded)}{literal.predicate}({', '.join(values)})"

    premises = " & ".join(map(text, formula.literals[: formula.premise_count]))
    conclusions = [text(x, concluded=True) for x in formula.literals[formula.premise_count :]]
    return f"{premises} => {' | '.join(conclusions)}" if conclusions else premises
