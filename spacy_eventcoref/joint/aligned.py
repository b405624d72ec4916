"""What joint inference reads from a Doc, with every table indexed by the same rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from spacy.tokens import Doc

from ..arrays import Ints
from ..doc.heads import span_head
from ..doc.layers import Chain, ChainLayer, Mention
from ..doc.pins import Pin, describe_pin, read_pins
from ..doc.reading import Reading
from ..doc.scores import (
    ArgumentScores,
    LinkScores,
    MentionScores,
)
from ..errors import EventCorefError


@dataclass(frozen=True, slots=True)
class JointInputs:
    reading: Reading
    triggers: MentionScores
    """Every candidate, in text order."""
    entities: MentionScores
    arguments: ArgumentScores
    links: dict[ChainLayer, LinkScores]
    """The chain layers that were scored."""
    given_chains: dict[ChainLayer, Ints]
    """For the others, a number for each mention, shared within a chain."""
    triggers_given: bool
    arguments_given: bool
    lenient: Collection[str] = ()
    """Subtypes whose doubtful triggers do not count against their facts."""

    @property
    def doc(self) -> Doc:
        return self.reading.doc

    @property
    def entity_mentions(self) -> list[Mention]:
        return self.reading.groups.mentions("entity_mentions")

    def mentions(self, layer: ChainLayer) -> MentionScores:
        return self.triggers if layer == "event_coref" else self.entities


def read_inputs(reading: Reading) -> JointInputs:
    triggers_given = reading.is_given("event_triggers")
    triggers, entities = reading.triggers, reading.entities
    if not triggers_given:
        triggers = _with_pinned_spans(reading.doc, triggers, read_pins(reading.groups))
    scored_arguments = reading.stored("event_arguments", ArgumentScores)
    arguments = reading.arguments if scored_arguments is None else scored_arguments
    links, given_chains = {}, {}
    layers: dict[ChainLayer, MentionScores] = {"entity_coref": entities, "event_coref": triggers}
    for layer, mentions in layers.items():
        if (table := reading.stored(layer, LinkScores)) is not None:
            links[layer] = _aligned_links(table, mentions.ids)
        else:
            given_chains[layer] = chain_numbers(mentions.ids, reading.groups.chains(layer))
    return JointInputs(
        reading,
        triggers,
        entities,
        _aligned_arguments(arguments, triggers.ids, entities.ids),
        links,
        given_chains,
        triggers_given,
        scored_arguments is None,
    )


def chain_numbers(ids: list[str], chains: list[Chain]) -> Ints:
    """For each mention, the row of the first mention of its chain."""
    first_of = {member: chain[0] for chain in chains for member in chain}
    return _rows([first_of.get(mention_id, mention_id) for mention_id in ids], ids)


def _rows(ids: list[str], wanted: list[str]) -> Ints:
    row_of = {mention_id: row for row, mention_id in enumerate(wanted)}
    return np.array([row_of.get(mention_id, -1) for mention_id in ids], dtype=np.int64)


def _aligned_links(table: LinkScores, ids: list[str]) -> LinkScores:
    """The user may have removed or added mentions since the pairs were scored."""
    rows = _rows(table.ids, ids)
    first, second = rows[table.first], rows[table.second]
    first, second = np.minimum(first, second), np.maximum(first, second)
    kept = np.flatnonzero(first >= 0)
    kept = kept[((second[kept] << 32) + first[kept]).argsort(kind="stable")]
    probabilities = table.probabilities[kept]
    return replace(
        table, ids=ids, first=first[kept], second=second[kept], probabilities=probabilities
    )


def _aligned_arguments(
    table: ArgumentScores, trigger_ids: list[str], entity_ids: list[str]
) -> ArgumentScores:
    trigger_rows = _rows(table.trigger_ids, trigger_ids)
    if table.other_fillers is not None and table.other_probabilities is not None:
        others = np.column_stack(
            [trigger_rows[table.other_fillers[:, 0]], table.other_fillers[:, 1:]]
        )
        kept = others[:, 0] >= 0
        table = replace(
            table, other_fillers=others[kept], other_probabilities=table.other_probabilities[kept]
        )
    triggers = trigger_rows[table.triggers]
    entities = _rows(table.entity_ids, entity_ids)[table.entities]
    kept = (triggers >= 0) & (entities >= 0)
    return replace(
        table,
        trigger_ids=trigger_ids,
        entity_ids=entity_ids,
        triggers=triggers[kept],
        entities=entities[kept],
        probabilities=table.probabilities[kept],
    )


def _with_pinned_spans(doc: Doc, table: MentionScores, pins: list[Pin]) -> MentionScores:
    """Add the pinned spans that were no candidates, as certain non-triggers."""
    typed = [pin for pin in pins if pin["layer"] == "event_triggers"]
    for pin in typed:
        if pin["value"] is not None and pin["value"] not in table.labels:
            raise EventCorefError(
                f'The pin "{describe_pin(doc, pin)}" names a subtype that the model lacks. '
                f"Unpin it and choose from: {', '.join(table.labels)}."
            )
    # A row for a span that is only denied would shift the evidence on its neighbours.
    needed = {m["id"] for pin in pins if pin["value"] is not None for m in pin["mentions"]}
    needed -= set(table.ids)
    new = {m["id"]: m for pin in typed for m in pin["mentions"] if m["id"] in needed}
    if not new:
        return table
    starts, ends = [m["start"] for m in new.values()], [m["end"] for m in new.values()]
    heads = [span_head(doc, start, end) for start, end in zip(starts, ends, strict=True)]
    nothing = np.zeros((len(new), 1 + len(table.labels)), dtype=np.float32)
    nothing[:, 0] = 1
    table = replace(
        table,
        ids=[*table.ids, *new],
        starts=np.append(table.starts, starts),
        ends=np.append(table.ends, ends),
        heads=np.append(table.heads, heads),
        probabilities=np.vstack([table.probabilities, nothing]),
        realis=None if table.realis is None else np.pad(table.realis, (0, len(new))),
        negated=None if table.negated is None else np.pad(table.negated, (0, len(new))),
    )
    return table.take(np.lexsort((-table.ends, table.starts)))
