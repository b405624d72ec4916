"""Number the candidate atoms, and present them as the four predicates that the solver decides."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..doc.layers import ChainLayer
from ..mln.grounding import NONE, Partition, Relation, Symbols
from ..mln.indexing import components
from ..mln.network import FALSE, TRUE
from .decisions import Decision
from .plausible import Candidates

LINK_PREDICATES: dict[str, ChainLayer] = {
    "EventCoref": "event_coref",
    "EntityCoref": "entity_coref",
}


class Atoms:
    """In order: the constant, subtypes, roles, entity links and event links."""

    def __init__(self, candidates: Candidates) -> None:
        self.inputs = inputs = candidates.inputs
        self.symbols = Symbols()
        self.subtype_symbols = self.symbols.numbers([None, *inputs.triggers.labels])
        self.role_symbols = self.symbols.numbers([None, *inputs.arguments.roles])
        self.triggers, self.subtypes = candidates.subtypes.nonzero()
        """For each Trigger atom, the row and column of its probability."""
        self.pinned_subtypes = candidates.pinned_subtypes[self.triggers, self.subtypes]
        roles = candidates.roles.copy()
        # A subtype can change, and then the argument must be free to go.
        roles[:, 0] = roles[:, 1:].any(axis=1) & (not inputs.arguments_given)
        self.arguments, self.roles = roles.nonzero()
        self.pairs = {layer: candidates.pairs(layer) for layer in inputs.links}

        sizes = {"Trigger": len(self.triggers), "Argument": len(self.arguments)}
        sizes.update({layer: len(pairs.first) for layer, pairs in self.pairs.items()})
        edges = np.cumsum([1, *sizes.values()])
        self.numbers = {name: np.arange(*edges[i : i + 2]) for i, name in enumerate(sizes)}
        self.size = int(edges[-1])

    @cached_property
    def choices(self) -> Ints:
        return np.concatenate([self.triggers, len(self.inputs.triggers) + self.arguments])

    @cached_property
    def ends(self) -> Ints:
        """Triggers are the first nodes, and entity mentions follow."""
        ends = [np.zeros((0, 2), dtype=np.int64)]
        for layer, pairs in self.pairs.items():
            offset = len(self.inputs.triggers) if layer == "entity_coref" else 0
            ends.append(offset + np.stack([pairs.first, pairs.second], axis=1))
        return np.concatenate(ends)

    @cached_property
    def margins(self) -> Floats:
        """Each atom's score in [-1, 1]. An atom that is no candidate stands in a term as atom 0."""
        probabilities = [
            np.zeros(1),
            self.inputs.triggers.probabilities[self.triggers, self.subtypes],
            self.inputs.arguments.probabilities[self.arguments, self.roles],
            *(pairs.probabilities for pairs in self.pairs.values()),
        ]
        return 2 * np.concatenate(probabilities, dtype=np.float64) - 1

    @cached_property
    def trigger_columns(self) -> list[Ints]:
        return [self.triggers, self.subtype_symbols[self.subtypes]]

    @cached_property
    def argument_columns(self) -> list[Ints]:
        table, rows = self.inputs.arguments, self.arguments
        return [table.triggers[rows], table.entities[rows], self.role_symbols[self.roles]]

    def relation(self, predicate: str, *, silent: bool = False) -> Relation:
        """The links that only state a pin are left out, unless `silent`."""
        if predicate == "Trigger":
            literals = 2 * self.numbers[predicate]
            return Relation(self.trigger_columns, literals=literals, labelled=True)
        if predicate == "Argument":
            literals = 2 * self.numbers[predicate]
            return _Roles(self.argument_columns, literals=literals, labelled=True)
        layer = LINK_PREDICATES[predicate]
        # An entity mention is its own entity, but a candidate trigger may be no event at all.
        reflexive = layer == "entity_coref"
        if layer not in self.pairs:
            return Partition(self.inputs.given_chains[layer], reflexive=reflexive)
        pairs = self.pairs[layer]
        seen = silent | ~pairs.silent
        first, second, literals = (
            pairs.first[seen],
            pairs.second[seen],
            2 * self.numbers[layer][seen],
        )
        own = np.arange(len(self.inputs.entities) if reflexive else 0)
        columns = [[first, second, own], [second, first, own]]
        literals = np.concatenate([literals, literals, np.full(len(own), TRUE)])
        return Relation([np.concatenate(column) for column in columns], literals=literals)

    def decision(self, values: Bools) -> Decision:
        inputs = self.inputs
        subtypes = np.zeros(len(inputs.triggers), dtype=np.int64)
        chosen = values[self.numbers["Trigger"]]
        subtypes[self.triggers[chosen]] = self.subtypes[chosen]
        roles = np.zeros(len(inputs.arguments.triggers), dtype=np.int64)
        chosen = values[self.numbers["Argument"]]
        roles[self.arguments[chosen]] = self.roles[chosen]
        chains = {}
        for layer, pairs in self.pairs.items():
            joined = values[self.numbers[layer]]
            size = len(inputs.mentions(layer))
            chains[layer] = components(size, pairs.first[joined], pairs.second[joined])
        return Decision(subtypes, roles, chains)

    def values(self, decision: Decision) -> Bools:
        """The truth of each atom under a decision, which need not be feasible."""
        links = [
            decision.chains[layer][pairs.first] == decision.chains[layer][pairs.second]
            for layer, pairs in self.pairs.items()
        ]
        subtypes = decision.subtypes[self.triggers] == self.subtypes
        return np.concatenate(
            [[True], subtypes, decision.roles[self.arguments] == self.roles, *links]
        )


class _Roles(Relation):
    """A pair that has no atoms has the role None."""

    def lookup(self, columns: Sequence[Ints]) -> tuple[Ints, None]:
        literals, _ = super().lookup(columns)
        absent = (literals == FALSE) & (columns[-1] == NONE)
        if absent.any():
            listed = Relation(self.columns[:2]).lookup(columns[:2])[0] == TRUE
            literals = np.where(absent & ~listed, TRUE, literals)
        return literals, None
