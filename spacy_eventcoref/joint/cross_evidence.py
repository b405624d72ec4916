"""The evidence predicates that carry what one layer knows to another."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..doc.plain_reading import PlainReading
from ..doc.roles import are_opposed, is_toll
from ..doc.scores import MentionScores
from ..mln.grounding import Relation, Tested
from ..mln.indexing import matches, totals
from .atoms import Atoms
from .decisions import Decision, greedy_decision
from .fillers import SURELY_APART, SURELY_TOGETHER, Fillers
from .traits import Traits


class CrossEvidence:
    """Each public method builds a predicate's table."""

    def __init__(self, atoms: Atoms) -> None:
        self._atoms, self._inputs = atoms, atoms.inputs

    @cached_property
    def greedy(self) -> Decision:
        return greedy_decision(self._inputs)

    @cached_property
    def entities(self) -> Traits:
        return self._traits(self._inputs.entities)

    @cached_property
    def triggers(self) -> Traits:
        return self._traits(self._inputs.triggers)

    def _traits(self, mentions: MentionScores) -> Traits:
        reading = self._inputs.reading.derive(PlainReading)
        return Traits(reading.tokens, reading.plain.placed(mentions))

    def of_entities(self, test: Callable[[Ints, Ints], Floats | Bools]) -> Relation:
        return Tested(test, np.arange(len(self._inputs.entities)))

    def of_triggers(self, test: Callable[[Ints, Ints], Floats | Bools]) -> Relation:
        return Tested(test, np.arange(len(self._inputs.triggers)))

    def filler(self) -> Relation:
        fillers = self._fillers
        columns = [fillers.triggers, fillers.entities, self._atoms.role_symbols[fillers.roles]]
        return Relation(columns, strengths=fillers.probabilities)

    def shared_filler(self) -> Relation:
        pairs = self._atoms.pairs.get("event_coref")
        first, second = (pairs.first, pairs.second) if pairs else np.zeros((2, 0), dtype=np.int64)
        rows, roles, strengths = self._fillers.shared(first, second)
        columns = [first[rows], second[rows], self._atoms.role_symbols[roles]]
        return Relation(columns, strengths=strengths)

    def together(self) -> Relation:
        def test(first: Ints, second: Ints) -> Floats:
            together = self._fillers.together(first, second)
            return together * (together >= SURELY_TOGETHER)

        return self.of_entities(test)

    def apart(self) -> Relation:
        return self.of_entities(lambda *pair: (1 - 2 * self._fillers.together(*pair)).clip(min=0))

    def doubtful(self) -> Relation:
        def test(first: Ints, second: Ints) -> Bools:
            together = self._fillers.together(first, second)
            return (together >= SURELY_APART) & (together < SURELY_TOGETHER)

        return self.of_entities(test)

    def named(self) -> Relation:
        return Relation([np.flatnonzero(self._fillers.in_chain_with(self.entities.is_name))])

    def one_person(self) -> Relation:
        return Relation([np.flatnonzero(self._fillers.in_chain_with(self.entities.is_one_person))])

    def quantities_differ(self) -> Relation:
        fillers, roles = self._fillers, self._inputs.arguments.roles
        tolls = [column for column, role in enumerate(roles, start=1) if is_toll(role)]
        counted = fillers.entities[np.isin(fillers.roles, tolls)]
        may_rise = np.isin(np.arange(len(self._inputs.entities)), counted)
        return self.of_entities(partial(self.entities.quantities_differ, is_toll=may_rise))

    def opposed(self) -> Relation:
        roles, used = self._inputs.arguments.roles, np.unique(self._atoms.roles)
        used = np.union1d(used[used > 0], self._fillers.roles).tolist()
        pairs = [(r, s) for r in used for s in used if are_opposed(roles[r - 1], roles[s - 1])]
        return Relation(self._atoms.role_symbols[np.array(pairs, dtype=int).reshape(-1, 2).T])

    def reflexive(self) -> Relation:
        return Relation([np.flatnonzero(self.entities.is_reflexive)])

    def role_doubt(self) -> Relation:
        """The probability of the pair's other roles."""
        rows, own = self._role_probabilities
        return self._of_roles(1 - rows[:, 0] - own)

    def argument_doubt(self) -> Relation:
        doubts = self._trigger_doubts[self._atoms.argument_columns[0]]
        return self._of_roles(doubts * (1 - self._role_probabilities[1]))

    def false_facts(self) -> Relation:
        """How many facts the candidate would make false, by being no trigger of its subtype."""
        fillers, doubts = self._fillers, self._trigger_doubts
        facts = totals(fillers.triggers, fillers.probabilities, len(doubts))
        return Relation([np.arange(len(doubts))], strengths=facts * doubts)

    def repeated(self) -> Relation:
        """How surely another mention of the event has the same entity in the same role."""
        atoms, fillers = self._atoms, self._fillers
        triggers, entities, _ = atoms.argument_columns
        strengths = np.zeros(len(triggers))
        if (table := self._inputs.links.get("event_coref")) is not None:
            likely = table.probabilities > table.threshold
            ends = table.first[likely], table.second[likely]
            own, links = matches(triggers, np.concatenate(ends))
            partners = np.concatenate(ends[::-1])[links]
            rows, other = fillers.of_roles(partners, atoms.roles[own])
            found = (
                np.tile(table.probabilities[likely], 2)[links[rows]] * fillers.probabilities[other]
            )
            found *= fillers.together(entities[own[rows]], fillers.entities[other])
            np.maximum.at(strengths, own[rows], found)
        return self._of_roles(strengths)

    def _of_roles(self, strengths: Floats) -> Relation:
        kept = (self._atoms.roles > 0) & (strengths > 0)
        return Relation([x[kept] for x in self._atoms.argument_columns], strengths=strengths[kept])

    @cached_property
    def _role_probabilities(self) -> tuple[Floats, Floats]:
        """For each Argument atom, its pair's row of probabilities and its own."""
        rows = self._inputs.arguments.probabilities[self._atoms.arguments].astype(np.float64)
        return rows, rows[np.arange(len(rows)), self._atoms.roles]

    @cached_property
    def _trigger_doubts(self) -> Floats:
        table = self._inputs.triggers
        doubts = 1 - table.probabilities[:, 1:].max(axis=1, initial=0)
        is_lenient = [label in self._inputs.lenient for label in table.best_labels()]
        return np.where(is_lenient, 0, doubts).astype(np.float64)

    @cached_property
    def _fillers(self) -> Fillers:
        inputs = self._inputs
        given = inputs.given_chains.get("entity_coref")
        return Fillers(inputs, self.greedy.chains["entity_coref"] if given is None else given)
