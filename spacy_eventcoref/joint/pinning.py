"""Pins as constraints. One that is true already adds nothing that the solver could choose."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..arrays import Ints
from ..doc.layers import Layer
from ..doc.pins import Pin, describe_pin
from ..errors import EventCorefError, MissingAnnotationError
from ..mln.network import FALSE, TRUE, Infeasible
from .aligned import JointInputs
from .atoms import LINK_PREDICATES, Atoms
from .decisions import Decision
from .plausible import Candidates


class PlacedPin(NamedTuple):
    layer: Layer
    rows: list[int]
    value: bool | str | None


def place(inputs: JointInputs, pins: Sequence[Pin]) -> list[PlacedPin]:
    """The pins by the rows of their mentions, less those that only deny what is no candidate."""
    triggers, entities = (
        {mention_id: row for row, mention_id in enumerate(table.ids)}
        for table in (inputs.triggers, inputs.entities)
    )
    placed = []
    for pin in pins:
        layer = pin["layer"]
        row_of = entities if layer == "entity_coref" else triggers
        if any(mention["id"] not in row_of for mention in pin["mentions"]):
            if pin["value"] is None:
                continue
            raise EventCorefError(
                f'The pin "{describe_pin(inputs.doc, pin)}" names a mention that this Doc lacks. '
                "Add it to its span group, or remove the pin with doc._.eventcoref.unpin."
            )
        if layer != "event_triggers" and layer not in inputs.links:
            raise MissingAnnotationError(
                f'"{describe_pin(inputs.doc, pin)}" is about a layer that was never scored. Run '
                f"the '{layer}' component on this Doc first."
            )
        placed.append(PlacedPin(layer, [row_of[m["id"]] for m in pin["mentions"]], pin["value"]))
    return placed


def holds(pin: PlacedPin, inputs: JointInputs, decision: Decision) -> bool:
    if pin.layer == "entity_coref" or pin.layer == "event_coref":
        first, second = decision.chains[pin.layer][pin.rows]
        return bool(first == second) == pin.value
    return bool([None, *inputs.triggers.labels][decision.subtypes[pin.rows[0]]] == pin.value)


def make_room(candidates: Candidates, pins: Sequence[PlacedPin]) -> None:
    """Add the candidates without which a pin could not hold, given the pins before it."""
    for layer in candidates.inputs.links:
        own = [(*sorted(pin.rows), pin.value) for pin in pins if pin.layer == layer]
        candidates.pinned_pairs[layer] = np.array(own, dtype=np.int64).reshape(-1, 3)
    if not candidates.inputs.triggers_given:
        _offer_subtypes(candidates, pins)


def _offer_subtypes(candidates: Candidates, pins: Sequence[PlacedPin]) -> None:
    subtypes, labels = candidates.subtypes, [None, *candidates.inputs.triggers.labels]
    plausible, demanded = subtypes.copy(), np.zeros_like(subtypes)
    events = DisjointSet(range(len(subtypes)))
    for layer, rows, value in pins:
        if layer == "event_triggers":
            demanded[rows[0], labels.index(value)] = True  # type: ignore[arg-type]
        elif not (layer == "event_coref" and value and events.merge(*rows)):
            continue
        event = list(events.subset(rows[0]))
        subtypes[event] |= demanded[event].any(axis=0)
        if not (demanded[event].any() or subtypes[event, 1:].all(axis=0).any()):
            subtypes[event, 1:] = subtypes[event, 1:].any(axis=0)
    candidates.pinned_subtypes = subtypes & ~plausible


def pin_literals(atoms: Atoms, pins: Sequence[PlacedPin]) -> Ints:
    """The literals that must hold, less those that always do."""
    found = []
    for predicate, layer in LINK_PREDICATES.items():
        if own := [(*pin.rows, pin.value) for pin in pins if pin.layer == layer]:
            first, second, together = np.array(own, dtype=np.int64).T
            links, _ = atoms.relation(predicate, silent=True).lookup([first, second])
            found.append(links ^ (1 - together))
    typed = [pin for pin in pins if pin.layer == "event_triggers"]
    rows = np.array([pin.rows[0] for pin in typed], dtype=np.int64)
    subtypes = atoms.symbols.numbers(pin.value for pin in typed)  # type: ignore[misc]
    literals = np.concatenate([*found, atoms.relation("Trigger").lookup([rows, subtypes])[0]])
    if (literals == FALSE).any():
        raise Infeasible
    return np.asarray(literals[literals != TRUE])
