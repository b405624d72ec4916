"""The JSONL record: one document with its events, in character offsets."""

from typing import Any, Final

from spacy.tokens import Doc, Span

from .groups import Groups
from .knowledge import linked_names
from .layers import LAYERS, MENTIONS_OF, Argument, ChainLayer, Standing
from .valuing import value_of
from .views import read_entities, read_events

RECORD_FORMAT_VERSION: Final = 3
"""Version 2 adds `chain_score`, `is_name` and `value`, and 3 `kb_id`. A record says the least."""
STATE_FIELDS: Final = ("report", "pins")
RECORD_FIELDS: Final = (
    *("format_version", "id", "text", "meta", "events", "entities", "sentences", "tokens"),
    *("tags", "lemmas", "names", *STATE_FIELDS),
)
"""The top-level names that are ours."""


def to_dict(doc: Doc, *, tokens: bool = True) -> dict[str, Any]:
    """The Doc's record. Without `tokens` it is shorter, and is tokenized anew when read."""
    groups = Groups(doc)
    state = groups.state
    meta = _plain(state.get("meta", {}))
    if "layers" not in meta:
        # A chain layer that found no chain leaves no span group, only its details.
        present = {*groups.annotated_layers(), *state.get("details", {})}
        meta["layers"] = [layer for layer in LAYERS if layer in present]
    findings = _findings(groups)
    mentions = (mention for event in findings["events"] for mention in event["mentions"])
    has_values = any("value" in argument for m in mentions for argument in m["arguments"])
    is_first = not (has_values or any(map(groups.standings, MENTIONS_OF)))
    linked = linked_names(doc)
    record = {
        "format_version": RECORD_FORMAT_VERSION if linked else 1 if is_first else 2,
        "id": meta.pop("id", None),
        "text": doc.text,
        "meta": meta,
        **findings,
    }
    if linked:
        record["names"] = list(map(_name, linked))
    record.update({name: _plain(state[name]) for name in STATE_FIELDS if state.get(name)})
    if len(doc) and doc.has_annotation("SENT_START"):
        record["sentences"] = [[sentence.start_char, sentence.end_char] for sentence in doc.sents]
    # Pins, trees and predicates count tokens.
    if tokens or "pins" in record or "trees" in meta or "predicates" in meta:
        record["tokens"] = [[token.idx, token.idx + len(token)] for token in doc]
        if meta.get("pretokenized"):
            record.update(_given_input(doc))
    return record


def _plain(value: Any) -> Any:
    """A copy with lists for tuples, which a DocBin may have put in their place."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    return value


def _given_input(doc: Doc) -> dict[str, Any]:
    given: dict[str, Any] = {}
    if doc.has_annotation("TAG"):
        given["tags"] = [token.tag_ for token in doc]
    if doc.has_annotation("LEMMA"):
        given["lemmas"] = [token.lemma_ for token in doc]
    if doc.has_annotation("ENT_IOB"):
        given["names"] = list(map(_name, doc.ents))
    return given


def _name(name: Span) -> dict[str, Any]:
    kb_id = {"kb_id": name.kb_id_} if name.kb_id_ else {}
    return {**_span(name.doc, name.start, name.end), "label": name.label_, **kb_id}


def _findings(groups: Groups) -> dict[str, Any]:
    doc, entities = groups.doc, read_entities(groups)
    entity_of = {span.id_: entity.id for entity in entities for span in entity.mentions}

    mentions = _mentions(groups, "entity_coref", "label")
    triggers = _mentions(groups, "event_coref", "subtype")
    for trigger in triggers.values():
        trigger["arguments"] = []
    by_id = {trigger.id: trigger for trigger in groups.mentions("event_triggers")}
    for argument in groups.arguments():
        written = _argument(doc, argument, entity_of)
        filler = doc[argument.start : argument.end]
        if value := value_of(argument.role, filler, by_id[argument.trigger_id]):
            written["value"] = value
        triggers[argument.trigger_id]["arguments"].append(written)
    return {
        "events": [
            {"id": e.id, "subtype": e.subtype, "mentions": [triggers[m.id] for m in e.mentions]}
            for e in read_events(groups, entities)
        ],
        "entities": [
            {
                "id": entity.id,
                "label": entity.label,
                "main": entity.main.text,
                **({"kb_id": entity.kb_id} if entity.kb_id else {}),
                "mentions": [mentions[span.id_] for span in entity.mentions],
            }
            for entity in entities
        ],
    }


def _offsets(doc: Doc, start: int, end: int) -> list[int]:
    span = doc[start:end]
    return [span.start_char, span.end_char]


def _span(doc: Doc, start: int, end: int) -> dict[str, Any]:
    span = doc[start:end]
    return {"start": span.start_char, "end": span.end_char, "text": span.text}


def _mentions(groups: Groups, layer: ChainLayer, label_key: str) -> dict[str, dict[str, Any]]:
    doc, links, standings = groups.doc, groups.link_probabilities(layer), groups.standings(layer)
    mentions = {}
    for mention in groups.mentions(MENTIONS_OF[layer]):
        head, standing = mention.head, standings.get(mention.id, Standing())
        values = {
            "id": mention.id,
            **_span(doc, mention.start, mention.end),
            label_key: mention.label,
            "parts": [_offsets(doc, *part) for part in mention.parts] or None,
            "head": None if head is None else _offsets(doc, head, head + 1),
            "realis": mention.realis,
            "negated": mention.negated,
            "score": mention.score,
            "link_score": links.get(mention.id),
            "chain_score": standing.chain_score,
            "is_name": standing.is_name or None,
        }
        mentions[mention.id] = {name: value for name, value in values.items() if value is not None}
    return mentions


def _argument(doc: Doc, argument: Argument, entity_of: dict[str, str]) -> dict[str, Any]:
    values = {"role": argument.role, **_span(doc, argument.start, argument.end)}
    if argument.entity_id in entity_of:
        values.update(entity=entity_of[argument.entity_id], mention=argument.entity_id)
    if argument.score is not None:
        values["score"] = argument.score
    return values
