"""One document's ground network. It is linear in the weights, so tuning grounds it only once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from spacy.util import registry

from ..arrays import Bools, Floats, Ints
from ..mln.formulas import Literal
from ..mln.grounding import Computed, Groundings, Relation, ground
from ..mln.indexing import totals
from ..mln.network import FORBIDDEN, TRUE, Network, build_network, literal_values
from .atoms import LINK_PREDICATES, Atoms
from .evidence import Evidence, Sort
from .library import STRUCTURE
from .plausible import Candidates
from .rules import Rule, Weight


@dataclass(frozen=True, slots=True)
class Grounded:
    rule: Rule
    groundings: Groundings
    terms: Ints

    def weights(self, weight: Weight) -> Floats:
        """What each term earns by holding."""
        if isinstance(weight, str):
            return np.full(len(self.terms), FORBIDDEN)
        return self.groundings.strengths * (-weight if self.rule.formula.is_implication else weight)

    def holds(self, values: Bools) -> Bools:
        return np.asarray(literal_values(values)[self.terms].all(axis=1))


class Problem:
    def __init__(
        self, candidates: Candidates, rules: Sequence[Rule], roles: Sequence[str] | None
    ) -> None:
        self.atoms = Atoms(candidates)
        self.inputs = candidates.inputs
        self.evidence = Evidence(self.atoms, roles)
        self.grounded = [self._ground(rule) for rule in rules]

    def network(self, weights: Mapping[str, Weight]) -> Network:
        """A rule that has no weight is left out."""
        used = [x for x in self.grounded if len(x.terms) and weights.get(x.rule.name)]
        units = np.zeros(2 * self.atoms.size)
        wide = []
        for found in used:
            if found.terms.shape[1] == 1:
                units += totals(
                    found.terms[:, 0], found.weights(weights[found.rule.name]), len(units)
                )
            else:
                wide.append(found)
        count = sum(len(found.terms) for found in wide)
        width = max((found.terms.shape[1] for found in wide), default=1)
        terms, values = np.full((count, width), TRUE), np.zeros(count)
        start = 0
        for found in wide:
            end = start + len(found.terms)
            terms[start:end, : found.terms.shape[1]] = found.terms
            values[start:end] = found.weights(weights[found.rule.name])
            start = end
        return build_network(self.atoms.choices, self.atoms.ends, terms, values, units)

    def _ground(self, rule: Rule) -> Grounded:
        found = ground(rule.formula, partial(self._relation, rule), self.atoms.symbols)
        terms = found.terms(max(len(found.literals), 1))
        found.literals.clear()  # `terms` has them, and long texts have millions.
        if rule.from_margins and len(found):
            # Unclipped, a negative sum would pay for violations; unscaled, a mention's many pairs
            # would outvote its own score.
            sums = self.atoms.margins[terms >> 1].sum(axis=1).clip(min=0)
            pairs = np.unique((found.bindings["t1"] << 32) + found.bindings["t2"])
            counts = np.bincount(np.concatenate([pairs >> 32, pairs & 0xFFFFFFFF]))
            found.strengths = sums / np.maximum(*(counts[found.bindings[t]] for t in ("t1", "t2")))
        return Grounded(rule, found, terms)

    def _relation(self, rule: Rule, literal: Literal) -> Relation:
        if literal.predicate in LINK_PREDICATES and rule in STRUCTURE:
            return self.atoms.relation(literal.predicate, silent=True)
        if not literal.is_function:
            return self.evidence.relation(literal.predicate)
        name = literal.predicate[1:]
        if name not in registry.misc and name not in registry.misc.get_entry_points():
            raise rule.error(f"no function is registered as {name!r}. Use spacy.registry.misc")
        function = registry.misc.get(name)
        sorts = [rule.sorts[x] if isinstance(x, str) else "name" for x in literal.arguments]
        return Computed(lambda *row: function(*map(self.thing, sorts, row)) or 0)

    def thing(self, sort: Sort, number: int) -> object:
        """The Span or the name that has this number."""
        if sort == "name":
            return self.atoms.symbols.name(number)
        table = self.inputs.triggers if sort == "trigger" else self.inputs.entities
        return self.inputs.doc[table.starts[number] : table.ends[number]]
