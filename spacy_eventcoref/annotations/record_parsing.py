"""Check a JSONL record, which may be written by hand, and turn it into a draft."""

import re
import unicodedata
from copy import deepcopy
from itertools import islice
from typing import Final, cast

from ..errors import check_version
from .drafts import Draft, DraftArgument, DraftMention, Range
from .json_values import JsonObject
from .layers import LAYERS, REALIS_VALUES, Chain
from .state import Meta

RECORD_FORMAT_VERSION: Final = 1
STATE_FIELDS: Final = ("report", "pins")

_SPAN_FIELDS = {"start", "end", "text"}
_MENTION_FIELDS = _SPAN_FIELDS | {"id", "parts", "head", "realis", "negated", "score", "link_score"}
_ARGUMENT_FIELDS = _SPAN_FIELDS | {"role", "entity", "mention", "score"}
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_record(value: object, origin: str = "") -> Draft:
    """Top-level fields that are not ours are the caller's own, and are passed over."""
    record_id = value.get("id") if isinstance(value, dict) else None
    record = JsonObject(value, origin or ("Record" if record_id is None else f"Record {record_id}"))
    if "format_version" in record:
        check_version(record.values["format_version"], RECORD_FORMAT_VERSION, record.origin)
    text = record.need("text", str)
    if half := _SURROGATE.search(text):
        record.fail(f"the text has half of a surrogate pair at {half.start()}. Remove it.")
    if "entities" not in record:
        record.need("events", list)
    draft = Draft(record.origin, text, _meta(record))
    if record_id is not None:
        draft.meta["id"] = str(record_id)
    record.get("report", dict)
    record.list_of("pins", dict)
    draft.state = {name: deepcopy(record.values[name]) for name in STATE_FIELDS if name in record}
    _read_words(record, draft)
    for number, entity in enumerate(record.children("entities"), start=1):
        entity.allow_only({"id", "label", "main", "mentions"})
        mentions = _mentions(entity, text, "label", f"entity-{number}")
        draft.entities += mentions
        draft.entity_chains.append(_ids(mentions))
    _read_events(record, draft)
    return draft


def _meta(record: JsonObject) -> Meta:
    meta = cast(Meta, deepcopy(record.get("meta", dict) or {}))
    checked = JsonObject(meta, record.origin, "meta")
    for name in ("layers", "partial_layers"):
        for layer in set(checked.list_of(name, str)) - set(LAYERS):
            checked.fail(f'"{name}" has the unknown layer {layer!r}. Use {", ".join(LAYERS)}.')
    checked.pairs("sentences")
    if "headline" in checked:
        checked.pair("headline")
    if "layers" not in checked:
        mentions = [m for event in record.children("events") for m in event.children("mentions")]
        present = {
            "entity_mentions": "entities" in record,
            "entity_coref": "entities" in record,
            "event_triggers": "events" in record,
            "event_arguments": any("arguments" in mention for mention in mentions),
            "event_coref": "events" in record,
        }
        meta["layers"] = [layer for layer in LAYERS if present[layer]]
    return meta


def _read_words(record: JsonObject, draft: Draft) -> None:
    if "tokens" in record:
        draft.tokens = record.pairs("tokens")
    if "sentences" in record:
        draft.sentences = [_inside(record, draft.text, s) for s in record.pairs("sentences")]
    for name, attributes in (("tags", draft.tags), ("lemmas", draft.lemmas)):
        if values := record.list_of(name, str):
            if len(values) != len(draft.tokens or ()):
                record.fail(f'"{name}" needs one entry for each of the "tokens".')
            attributes.update(zip(draft.tokens or (), values, strict=True))
    if "names" in record:
        names = record.children("names")
        draft.named_entities = [(_extent(n, draft.text), n.need("label", str)) for n in names]


def _read_events(record: JsonObject, draft: Draft) -> None:
    entity_ids = {entity.id for entity in draft.entities}
    entity_at = {entity.extent: entity.id for entity in reversed(draft.entities)}
    for number, event in enumerate(record.children("events"), start=1):
        event.allow_only({"id", "subtype", "mentions"})
        triggers = _mentions(event, draft.text, "subtype", f"event-{number}")
        draft.triggers += triggers
        draft.event_chains.append(_ids(triggers))
        for trigger, mention in zip(triggers, event.children("mentions"), strict=True):
            for argument in mention.children("arguments"):
                argument.allow_only(_ARGUMENT_FIELDS)
                entity_id = argument.get("mention", str)
                if entity_id is not None and entity_id not in entity_ids:
                    argument.fail(f'no mention under "entities" has the id {entity_id!r}.')
                has_span = entity_id is None or "start" in argument
                extent = _extent(argument, draft.text) if has_span else None
                if extent and entity_id is None and "format_version" not in record:
                    entity_id = entity_at.get(extent)
                role, score = argument.need("role", str).strip(), argument.get("score", float)
                draft.arguments.append(DraftArgument(trigger.id, role, extent, entity_id, score))


def _ids(mentions: list[DraftMention]) -> Chain:
    return [mention.id for mention in mentions]


def _mentions(chain: JsonObject, text: str, label_key: str, name: str) -> list[DraftMention]:
    if not chain.need("mentions", list):
        chain.fail('"mentions" is empty. List at least one.')
    allowed = _MENTION_FIELDS | {label_key} | ({"arguments"} if label_key == "subtype" else set())
    mentions = []
    for number, mention in enumerate(chain.children("mentions"), start=1):
        mention.allow_only(allowed)
        realis = mention.get("realis", str)
        if realis is not None and realis.lower() not in REALIS_VALUES:
            mention.fail(f'"realis" is {realis!r}. Use {", ".join(REALIS_VALUES)}.')
        parts = [_inside(mention, text, part) for part in mention.pairs("parts")]
        label = (mention if label_key in mention else chain).get(label_key, str)
        mentions.append(
            DraftMention(
                str(mention.values["id"]) if "id" in mention else f"{name}.{number}",
                parts or [_extent(mention, text)],
                (label or "").strip(),
                _inside(mention, text, mention.pair("head")) if "head" in mention else None,
                realis and realis.lower(),
                mention.get("negated", bool),
                mention.get("score", float),
                mention.get("link_score", float),
            )
        )
    return mentions


def _inside(owner: JsonObject, text: str, extent: Range) -> Range:
    if not 0 <= extent[0] < extent[1] <= len(text):
        owner.fail(
            f"{list(extent)} is no span of a text of {len(text)} characters. Offsets count "
            "characters from 0, and the end is exclusive."
        )
    return extent


def _extent(span: JsonObject, text: str) -> Range:
    """From start and end, checked against the span's text; or from that text alone."""
    quoted = span.get("text", str)
    if quoted and "start" not in span and "end" not in span:
        return _only_occurrence(span, text, quoted)
    start = span.need("start", int)
    end = start + len(quoted) if quoted and "end" not in span else span.need("end", int)
    _inside(span, text, (start, end))
    if quoted is not None and _composed(quoted) != _composed(text[start:end]):
        span.fail(
            f"the text at [{start}, {end}] is {text[start:end]!r}, not {quoted!r}. Offsets count "
            "characters from 0, and the end is exclusive."
        )
    return start, end


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _only_occurrence(span: JsonObject, text: str, quoted: str) -> Range:
    forms = {quoted, unicodedata.normalize("NFD", quoted), _composed(quoted)}
    words = "|".join(map(re.escape, sorted(forms)))
    # Whole words first, so that "he" is not found in "the"; Chinese has no word edges.
    for pattern in (rf"(?<!\w)(?:{words})(?!\w)", words):
        found = [match.span() for match in islice(re.finditer(pattern, text), 5)]
        if len(found) == 1:
            return found[0]
        if found:
            starts = ", ".join(str(start) for start, _ in found)
            span.fail(f'{quoted!r} occurs more than once (at {starts}). Add its "start".')
    span.fail(f"{quoted!r} is not in the text. Copy it exactly.")
