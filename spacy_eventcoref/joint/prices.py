"""What an implausible atom costs when a pin has made it a candidate.

It pays back the most that it could earn. So no world beats the best one among the plausible atoms:
a pin never raises the objective, and the opposite of a decision never costs less than nothing.
"""

from collections.abc import Mapping
from typing import Final

import numpy as np

from ..arrays import Floats, Ints
from ..mln.grounding import Groundings
from ..mln.indexing import best_of_groups, totals
from ..mln.reductions import gain_bounds
from .atoms import LINK_PREDICATES, Atoms
from .problem import Grounded, Problem
from .rules import HARD, Rule, Weight

_REASON: Final = "too unlikely to be a candidate"
_RULES: Final = {
    "EventCoref": Rule("implausible_event_link", "EventCoref(t1,t2)", _REASON),
    "EntityCoref": Rule("implausible_entity_link", "EntityCoref(a1,a2)", _REASON),
    "Trigger": Rule("implausible_subtype", "Trigger(t,p)", _REASON),
}
PRICE_WEIGHTS: Final = {rule.name: -1.0 for rule in _RULES.values()}


def prices(problem: Problem, weights: Mapping[str, Weight]) -> list[Grounded]:
    atoms = problem.atoms
    if not (atoms.pinned_subtypes.any() or any(x.opened.any() for x in atoms.pairs.values())):
        return []
    least, most = gain_bounds(problem.network({n: w for n, w in weights.items() if w != HARD}))
    found = []
    for predicate, layer in LINK_PREDICATES.items():
        if pairs := atoms.pairs.get(layer):
            numbers = atoms.numbers[layer]
            own = most[numbers].clip(min=0) * pairs.opened
            found.append(_priced(predicate, [pairs.first, pairs.second], numbers, own))
            most[numbers] -= own
    own = _subtype_gains(atoms, least, most).clip(min=0) * atoms.pinned_subtypes
    found.append(_priced("Trigger", atoms.trigger_columns, atoms.numbers["Trigger"], own))
    return [grounded for grounded in found if len(grounded.terms)]


def _subtype_gains(atoms: Atoms, least: Floats, most: Floats) -> Floats:
    """The most that each subtype can earn over a plausible one with no links and no arguments."""
    size = len(atoms.inputs.triggers)
    numbers = atoms.numbers["Argument"]
    unfilled = np.bincount(atoms.arguments, least[numbers] * (atoms.roles == 0))
    gains = most[numbers] - unfilled[atoms.arguments]
    best = best_of_groups(atoms.arguments, gains)
    attached = totals(atoms.argument_columns[0][best], gains[best].clip(min=0), size)
    if pairs := atoms.pairs.get("event_coref"):
        linked = most[atoms.numbers["event_coref"]].clip(min=0)
        attached = attached + totals(pairs.first, linked, size) + totals(pairs.second, linked, size)
    numbers = atoms.numbers["Trigger"]
    fallbacks = np.full(size, -np.inf)
    plausible = ~atoms.pinned_subtypes
    np.maximum.at(fallbacks, atoms.triggers[plausible], least[numbers[plausible]])
    return np.asarray(most[numbers] + (attached - fallbacks)[atoms.triggers])


def _priced(predicate: str, columns: list[Ints], numbers: Ints, amounts: Floats) -> Grounded:
    rule, rows = _RULES[predicate], np.flatnonzero(amounts)
    bindings = {name: column[rows] for name, column in zip(rule.sorts, columns, strict=True)}
    return Grounded(rule, Groundings(bindings, [], amounts[rows]), 2 * numbers[rows, None])
