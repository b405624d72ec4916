"""From a JSONL record to a draft, and to a Doc."""

from copy import deepcopy
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError, check_version
from .building import build_doc
from .drafts import Draft, DraftArgument, DraftMention
from .findings import register_extensions
from .layers import LAYERS, Standing
from .record_schema import Event, Mention, Record
from .records import RECORD_FORMAT_VERSION, STATE_FIELDS
from .validation import validated


def from_dict(vocab: Vocab, record: dict[str, Any]) -> Doc:
    """The Doc of a record, be it from `to_dict` or written by hand."""
    return record_doc(vocab, record)


def record_doc(vocab: Vocab, record: dict[str, Any], origin: str = "") -> Doc:
    register_extensions()
    draft = parse_record(record, origin)
    doc = build_doc(vocab, draft)
    for note in draft.notes:
        if note.outcome != "repaired":
            raise InputError(f"{note.place}: {note.reason}. Correct or remove it.")
    return doc


def parse_record(value: object, origin: str = "") -> Draft:
    raw = {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else {}
    origin = origin or f"Record {raw.get('id', '')}".strip()
    check_version(raw.get("format_version", 1), RECORD_FORMAT_VERSION, origin)
    record = validated(Record, value, origin, context=str(raw.get("text", "")))
    draft = Draft(
        origin, record.text, deepcopy(raw.get("meta", {})), record.tokens, record.sentences
    )
    if record.meta.layers is None:
        draft.meta["layers"] = _layers(record)
    if "id" in raw:
        draft.meta["id"] = str(raw["id"])
    draft.state = {name: deepcopy(raw[name]) for name in STATE_FIELDS if name in raw}
    draft.tags = dict(zip(record.tokens or (), record.tags, strict=False))
    draft.lemmas = dict(zip(record.tokens or (), record.lemmas, strict=False))
    if record.names is not None:
        draft.named_entities = [(name.extent, name.label) for name in record.names if name.extent]
        draft.kb_ids = {name.extent: name.kb_id for name in record.names if name.extent}
    for number, entity in enumerate(record.entities or (), start=1):
        mentions = [
            _drafted(m, f"entity-{number}.{n}", entity.label if m.label is None else m.label)
            for n, m in enumerate(entity.mentions, start=1)
        ]
        draft.entities += mentions
        draft.entity_chains.append([mention.id for mention in mentions])
    _add_events(draft, record.events or [], by_hand="format_version" not in raw)
    return draft


def _layers(record: Record) -> list[str]:
    mentions = [mention for event in record.events or () for mention in event.mentions]
    present = {
        "entity_mentions": record.entities is not None,
        "entity_coref": record.entities is not None,
        "event_triggers": record.events is not None,
        "event_arguments": any(mention.arguments is not None for mention in mentions),
        "event_coref": record.events is not None,
    }
    return [layer for layer in LAYERS if present[layer]]


def _add_events(draft: Draft, events: list[Event], *, by_hand: bool) -> None:
    entity_ids = {entity.id for entity in draft.entities}
    # In a record written by hand, an argument is the entity mention that has its span.
    entity_at = {entity.extent: entity.id for entity in reversed(draft.entities) if by_hand}
    for number, event in enumerate(events, start=1):
        draft.event_chains.append([])
        for n, mention in enumerate(event.mentions, start=1):
            subtype = event.subtype if mention.subtype is None else mention.subtype
            trigger = _drafted(mention, f"event-{number}.{n}", subtype)
            draft.triggers.append(trigger)
            draft.event_chains[-1].append(trigger.id)
            for a in mention.arguments or ():
                if a.mention is not None and a.mention not in entity_ids:
                    raise InputError(
                        f"{draft.origin}, events[{number - 1}].mentions[{n - 1}]: no mention under "
                        f'"entities" has the id {a.mention!r}.'
                    )
                entity_id = a.mention or (entity_at.get(a.extent) if a.extent else None)
                argument = DraftArgument(trigger.id, a.role.strip(), a.extent, entity_id, a.score)
                draft.arguments.append(argument)


def _drafted(mention: Mention, default_id: str, label: str) -> DraftMention:
    return DraftMention(
        default_id if mention.id is None else str(mention.id),
        [mention.extent] if mention.extent else mention.parts,
        label.strip(),
        mention.head,
        mention.realis,
        mention.negated,
        mention.score,
        mention.link_score,
        None if mention.chain_score is None else Standing(mention.chain_score, mention.is_name),
    )
