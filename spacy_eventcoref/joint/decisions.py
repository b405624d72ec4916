"""A decision on all the layers, as arrays, and its way back to annotation."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..doc.layers import Annotation, Argument, Chain, ChainLayer, Mention
from ..doc.pins import read_pins
from ..doc.scores import as_score
from ..doc.standing import find_standings
from ..mln.indexing import best_of_groups, components
from ..pipeline.greedy import choose_other_arguments, link_rows, mention_rows, role_columns
from .aligned import JointInputs


@dataclass(frozen=True, slots=True)
class Decision:
    subtypes: Ints
    """For each candidate trigger, a column of its probabilities: 0 is None."""
    roles: Ints
    """The same for each candidate argument."""
    chains: dict[ChainLayer, Ints]
    """For each scored layer and each of its mentions, the row of its chain's first mention."""


def greedy_decision(inputs: JointInputs) -> Decision:
    """What the components before joint inference chose."""
    triggers, table = inputs.triggers, inputs.arguments
    subtypes, rows = np.zeros(len(triggers), dtype=np.int64), mention_rows(triggers, nested=False)
    subtypes[rows] = triggers.best_columns()[rows]
    labels = [None, *triggers.labels]
    chosen = [labels[column] for column in subtypes.tolist()]
    roles = role_columns(table, table.triggers, table.probabilities, chosen)
    chains = {}
    for layer, links in inputs.links.items():
        columns = subtypes if layer == "event_coref" else inputs.entities.best_columns()
        pairs = link_rows(links, columns - 1)
        chains[layer] = components(len(columns), links.first[pairs], links.second[pairs])
    return Decision(subtypes, roles, chains)


def _best_links(inputs: JointInputs, decision: Decision, layer: ChainLayer) -> Ints:
    """For each later mention of a chain, its likeliest scored pair there, an earlier one if any."""
    table, chains = inputs.links[layer], decision.chains[layer]
    inside = np.flatnonzero(chains[table.first] == chains[table.second])
    owners = np.concatenate([table.second[inside], table.first[inside]])
    ranks = np.concatenate([table.probabilities[inside] + 2, table.probabilities[inside]])
    best = best_of_groups(owners, ranks)
    links = np.full(len(chains), -1)
    links[owners[best]] = np.tile(inside, 2)[best]
    links[chains == np.arange(len(chains))] = -1
    return links


def to_annotation(inputs: JointInputs, decision: Decision) -> Annotation:
    chains = {
        layer: _chains(inputs.mentions(layer).ids, numbers)
        for layer, numbers in (inputs.given_chains | decision.chains).items()
    }
    triggers = _triggers(inputs, decision)
    # No formula speaks of a filler that is no entity mention, so it only follows its trigger.
    arguments = _arguments(inputs, decision) + choose_other_arguments(inputs.arguments, triggers)
    return Annotation(
        inputs.entity_mentions, chains["entity_coref"], triggers, arguments, chains["event_coref"]
    )


def write_decision(inputs: JointInputs, decision: Decision) -> None:
    reading, annotation = inputs.reading, to_annotation(inputs, decision)
    if not inputs.triggers_given:
        reading.write_chosen("event_triggers", annotation.triggers)
    if not inputs.arguments_given:
        reading.groups.write_arguments(annotation.arguments)
    for layer, table in inputs.links.items():
        links = _best_links(inputs, decision, layer)
        rows = np.flatnonzero(links >= 0).tolist()
        scores = {table.ids[row]: as_score(table.probabilities[links[row]]) for row in rows}
        chains = annotation.chains(layer)
        standings = find_standings(reading, layer, table, chains, read_pins(reading.groups))
        reading.groups.write_chains(layer, chains, scores, standings)


def _chains(ids: list[str], numbers: Ints) -> list[Chain]:
    chains: dict[int, Chain] = {}
    for mention_id, number in zip(ids, numbers.tolist(), strict=True):
        chains.setdefault(number, []).append(mention_id)
    return [chain for chain in chains.values() if len(chain) > 1]


def _triggers(inputs: JointInputs, decision: Decision) -> list[Mention]:
    table = inputs.triggers
    columns = enumerate(decision.subtypes.tolist())
    triggers = [table.mention(row, table.labels[column - 1]) for row, column in columns if column]
    # The model has nothing to say of a span that is a trigger only by a pin.
    return [x if x.score else replace(x, realis=None, negated=None, score=None) for x in triggers]


def _arguments(inputs: JointInputs, decision: Decision) -> list[Argument]:
    table, entities = inputs.arguments, inputs.entities
    rows = np.flatnonzero(decision.roles)
    columns, fillers = decision.roles[rows], table.entities[rows]
    found = zip(
        table.triggers[rows].tolist(),
        columns.tolist(),
        entities.starts[fillers].tolist(),
        entities.ends[fillers].tolist(),
        fillers.tolist(),
        table.probabilities[rows, columns].tolist(),
        strict=True,
    )
    return [
        Argument(
            table.trigger_ids[trigger],
            table.roles[column - 1],
            start,
            end,
            table.entity_ids[filler],
            as_score(probability),
        )
        for trigger, column, start, end, filler, probability in found
    ]
