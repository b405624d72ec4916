"""Facts that a user fixes for the next solve. They live in the state, so they are saved with it."""

from typing import Protocol, TypeAlias, TypedDict

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..errors import EventCorefError
from .groups import Groups, mention_ids
from .layers import MENTIONS_OF, ChainLayer, Layer, MentionLayer
from .reading import Reading
from .scores import MentionScores


class _EventMention(Protocol):
    @property
    def trigger(self) -> Span: ...


Target: TypeAlias = Span | Token | str | _EventMention
"""A mention, its span, its head word or its id."""


class Pinned(TypedDict):
    id: str
    start: int
    end: int


class Pin(TypedDict):
    layer: Layer
    mentions: list[Pinned]
    value: bool | str | None
    """Whether two mentions corefer; or one trigger's subtype, None if it is no trigger."""


def read_pins(groups: Groups) -> list[Pin]:
    return list(groups.state.get("pins", ()))


def add_pins(groups: Groups, pins: list[Pin]) -> None:
    known = read_pins(groups)
    groups.edit_state()["pins"] = known + [pin for pin in pins if pin not in known]


def remove_pins(groups: Groups, target: Target | None) -> None:
    def involves(mention: Pinned) -> bool:
        if target is None or isinstance(target, str):
            return target in (None, mention["id"])
        span = as_target_span(groups.doc, target)
        if span.id_:
            return span.id_ == mention["id"]
        return mention["start"] <= span.start and span.end <= mention["end"]

    kept = [pin for pin in read_pins(groups) if not any(map(involves, pin["mentions"]))]
    groups.edit_state()["pins"] = kept


def link_pin(reading: Reading, first: Target, second: Target, *, corefer: bool) -> Pin:
    """Two triggers if both can be read so, else two entity mentions."""
    doc = reading.doc
    layers: tuple[ChainLayer, ...] = ("event_coref", "entity_coref")
    for layer in layers:
        left, right = (_find(reading, MENTIONS_OF[layer], target) for target in (first, second))
        if left and right:
            if left[0] == right[0]:
                raise EventCorefError(f"{_name(doc, left[0])} is given twice: name two mentions.")
            return Pin(layer=layer, mentions=[left[0], right[0]], value=bool(corefer))
    names = [x if isinstance(x, str) else as_target_span(doc, x).text for x in (first, second)]
    raise EventCorefError(
        f"{names[0]!r} and {names[1]!r} are neither two triggers nor two entity mentions of this "
        "Doc. To make a trigger of a word, first pin it with subtype=."
    )


def subtype_pins(reading: Reading, target: Target, subtype: str | None) -> list[Pin]:
    found = _find(reading, "event_triggers", target, subtype)
    if not found:
        if isinstance(target, str):
            raise EventCorefError(f"This Doc has no trigger with the id {target!r}. Pass a Span.")
        span = as_target_span(reading.doc, target)
        (new_id,) = mention_ids("event_triggers", [(span.start, span.end)])
        found = [Pinned(id=new_id, start=span.start, end=span.end)]
    # A span may hold two candidates: one takes the subtype, but "no trigger" goes for both.
    chosen = found if subtype is None else found[:1]
    return [Pin(layer="event_triggers", mentions=[mention], value=subtype) for mention in chosen]


def describe_pin(doc: Doc, pin: Pin) -> str:
    names = " and ".join(_name(doc, mention) for mention in pin["mentions"])
    if pin["layer"] != "event_triggers":
        return f"{names} {'corefer' if pin['value'] else 'do not corefer'}"
    return f"{names} is {'no trigger' if pin['value'] is None else pin['value']}"


def _name(doc: Doc, mention: Pinned) -> str:
    return f"{doc[mention['start'] : mention['end']].text!r} ({mention['id']})"


def as_target_span(doc: Doc, target: Span | Token | _EventMention) -> Span:
    span = doc[target.i : target.i + 1] if isinstance(target, Token) else target
    span = getattr(span, "trigger", span)
    if not isinstance(span, Span) or not len(span):
        raise EventCorefError(f"Name a mention by itself, its Span, Token or id, not {target!r}.")
    owner = target.doc if isinstance(target, Token) else span.doc
    if owner is not doc and owner.text != doc.text:
        raise EventCorefError(f"{span.text!r} belongs to another Doc.")
    return span


def _find(
    reading: Reading, layer: MentionLayer, target: Target, label: str | None = None
) -> list[Pinned]:
    """The candidates that the target names, likeliest first; for `label`, if there is one."""
    table = reading.mentions(layer)
    known = [_pinned(table, row) for row in range(len(table))]
    if layer == "event_triggers":
        pins = (pin for pin in read_pins(reading.groups) if pin["layer"] == layer)
        known += [m for pin in pins for m in pin["mentions"] if m["id"] not in table.ids]
    span = None if isinstance(target, str) else as_target_span(reading.doc, target)
    if span is None or span.id_:
        named = [m for m in known if m["id"] == (target if span is None else span.id_)]
        if named or span is None or label is None:
            return named[:1]
    rows = [row for row, m in enumerate(known) if (m["start"], m["end"]) == (span.start, span.end)]
    if not rows and len(span) == 1:
        rows = np.flatnonzero(table.heads == span.start).tolist()
    columns = [1 + table.labels.index(label)] if label in table.labels else slice(1, None)
    chances = np.append(table.probabilities[:, columns].sum(axis=1), np.zeros(len(known)))
    return [known[row] for row in sorted(rows, key=lambda row: -chances[row])]


def _pinned(table: MentionScores, row: int) -> Pinned:
    return Pinned(id=table.ids[row], start=int(table.starts[row]), end=int(table.ends[row]))
