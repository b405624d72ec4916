"""The report: how the solve went, and what it changed against the greedy decision."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints
from ..doc.layers import ChainLayer
from ..doc.pins import Pin
from ..doc.scores import MentionScores
from ..mln.indexing import best_of_groups
from .decisions import Decision
from .inference import Outcome
from .rules import HARD

Change = dict[str, Any]

_NOISE: Final = 1e-9


def make_report(outcome: Outcome) -> dict[str, Any]:
    solution = outcome.solution
    before = outcome.problem.evidence.cross.greedy
    return {
        "status": "limit" if solution.gap else "optimal",
        "objective": round(solution.objective, 6),
        "gap": round(solution.gap, 6),
        "groundings": {found.rule.name: len(found.terms) for found in outcome.problem.grounded},
        "changes": list_changes(outcome, before, outcome.pins),
    }


def list_changes(outcome: Outcome, before: Decision, pins: Sequence[Pin]) -> list[Change]:
    changes = _Changes(outcome, before, pins)
    found = [*changes.triggers(), *changes.arguments()]
    for layer in outcome.decision.chains:
        found += changes.links(layer)
    return sorted(found, key=lambda change: change["mentions"][0]["start"])


def mention_record(doc: Doc, table: MentionScores, row: int) -> dict[str, Any]:
    span = doc[table.starts[row] : table.ends[row]]
    return {"id": table.ids[row], "start": span.start_char, "end": span.end_char, "text": span.text}


class _Changes:
    def __init__(self, outcome: Outcome, before: Decision, pins: Sequence[Pin]) -> None:
        self._atoms, self._inputs = outcome.problem.atoms, outcome.problem.inputs
        self._before, self._after = before, outcome.decision
        self._pinned = {(x["layer"], mention["id"]) for x in pins for mention in x["mentions"]}
        old, new = self._atoms.values(before), outcome.solution.values
        self._flipped = old != new
        # What each rule gained from the changes, credited to every atom that changed in its terms.
        self._rules = [x.rule for x in outcome.problem.grounded]
        self._gains = np.zeros((len(self._rules), self._atoms.size))
        for gains, found in zip(self._gains, outcome.problem.grounded, strict=True):
            if len(found.terms) and (weight := outcome.weights[found.rule.name]):
                earns = np.full(len(found.terms), -1e6) if weight == HARD else found.weights(weight)
                earned = earns * (found.holds(new).astype(int) - found.holds(old))
                atoms = found.terms >> 1
                gains += np.bincount(atoms.ravel(), earned.repeat(atoms.shape[1]), len(gains))
        self._gains[:, ~self._flipped] = 0
        self._trigger_gains = self._gains_by_trigger()

    def triggers(self) -> Iterator[Change]:
        table = self._inputs.triggers
        labels = [None, *table.labels]
        for row in np.flatnonzero(self._before.subtypes != self._after.subtypes).tolist():
            old, new = labels[self._before.subtypes[row]], labels[self._after.subtypes[row]]
            gains = self._trigger_gains[row]
            yield self._change("event_triggers", [(table, row)], old, new, gains)

    def arguments(self) -> Iterator[Change]:
        """Not those that come and go with their trigger."""
        inputs, table = self._inputs, self._inputs.arguments
        stays = (self._before.subtypes > 0) & (self._after.subtypes > 0)
        roles = [None, *table.roles]
        changed = (self._before.roles != self._after.roles) & stays[table.triggers]
        for row in np.flatnonzero(changed).tolist():
            mentions = [
                (inputs.triggers, table.triggers[row]),
                (inputs.entities, table.entities[row]),
            ]
            old, new = roles[self._before.roles[row]], roles[self._after.roles[row]]
            own = slice(*self._atoms.arguments.searchsorted([row, row + 1]))
            gains = self._gains[:, self._atoms.numbers["Argument"][own]].sum(axis=1)
            yield self._change("event_arguments", mentions, old, new, gains)

    def links(self, layer: ChainLayer) -> Iterator[Change]:
        """For each chain of one decision, the likeliest link by which the other joins it on."""
        before, after = self._before.chains[layer], self._after.chains[layer]
        if np.array_equal(before, after):
            return
        mentions, pairs = self._inputs.mentions(layer), self._atoms.pairs[layer]
        numbers = self._atoms.numbers[layer]
        gains = self._gather([(pairs.first, numbers), (pairs.second, numbers)], len(mentions))
        stays = self._after.subtypes > 0 if layer == "event_coref" else np.ones(len(after), bool)
        # The network has pairs that were asked for, and the table those that were pruned.
        for joined, links in ((True, pairs), (False, self._inputs.links[layer])):
            together, apart = (after, before) if joined else (before, after)
            first, second = links.first, links.second
            crossing = (together[first] == together[second]) & (apart[first] != apart[second])
            rows = np.flatnonzero(crossing & stays[first] & stays[second])
            later_chain = np.maximum(apart[first[rows]], apart[second[rows]])
            rows = rows[best_of_groups(later_chain, links.probabilities[rows])]
            for a, b in zip(first[rows].tolist(), second[rows].tolist(), strict=True):
                both = [(mentions, a), (mentions, b)]
                yield self._change(layer, both, not joined, joined, gains[a] + gains[b])

    def _gains_by_trigger(self) -> Floats:
        """Through a trigger's own atoms, its arguments and its links."""
        atoms = self._atoms
        owners = [
            (atoms.triggers, atoms.numbers["Trigger"]),
            (atoms.argument_columns[0], atoms.numbers["Argument"]),
        ]
        if pairs := atoms.pairs.get("event_coref"):
            owners += [(ends, atoms.numbers["event_coref"]) for ends in (pairs.first, pairs.second)]
        return self._gather(owners, len(self._inputs.triggers))

    def _gather(self, owners: Sequence[tuple[Ints, Ints]], size: int) -> Floats:
        """Each mention's gains by rule, given pairs of arrays: mentions, and atoms of theirs."""
        gains = np.zeros((size, len(self._rules)))
        for rows, numbers in owners:
            flipped = self._flipped[numbers]
            np.add.at(gains, rows[flipped], self._gains[:, numbers[flipped]].T)
        return gains

    def _change(
        self,
        layer: str,
        mentions: Sequence[tuple[MentionScores, int]],
        before: str | bool | None,
        after: str | bool | None,
        gains: Floats,
    ) -> Change:
        records = [mention_record(self._inputs.doc, table, row) for table, row in mentions]
        formula, reason = None, "follows from another change"
        if all((layer, record["id"]) in self._pinned for record in records):
            reason = "pinned"
        elif gains.max() > _NOISE:
            rule = self._rules[int(gains.argmax())]
            formula, reason = rule.name, rule.reason
        return {
            "layer": layer,
            "mentions": records,
            "before": before,
            "after": after,
            "formula": formula,
            "reason": reason,
        }
