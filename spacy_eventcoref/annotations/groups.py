"""Read and write the span groups, which are the truth about a Doc's events.

Spans carry offsets, label and id. The rest of a mention is kept in the state under its id, so that
a user may filter or reorder a group. Whatever refers to a removed mention is ignored on reading.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import MissingAnnotationError
from .layers import (
    MENTIONS_OF,
    Annotation,
    Argument,
    Chain,
    ChainLayer,
    Layer,
    Mention,
    MentionLayer,
)
from .state import chain_keys, edit_state, read_state, span_key

SpanRow: TypeAlias = tuple[str, int, int, str]
"""Id, start, end and label."""

_ID_PREFIXES = {"entity_mentions": "m", "event_triggers": "t"}
_latest_read: dict[MentionLayer, tuple[object, list[Mention]]] = {}


def mention_ids(layer: MentionLayer, offsets: Iterable[tuple[int, int]]) -> list[str]:
    """Ids made from token offsets, so that they stay the same when a Doc is processed again."""
    seen: dict[tuple[int, int], int] = {}
    ids = []
    for start, end in offsets:
        count = seen[start, end] = seen.get((start, end), 0) + 1
        ids.append(f"{_ID_PREFIXES[layer]}{start}-{end}" + (f".{count}" if count > 1 else ""))
    return ids


def read_spans(doc: Doc, layer: MentionLayer) -> list[SpanRow]:
    """The bare spans of the layer's group."""
    group = doc.spans.get(span_key(doc, layer), ())
    return [(span.id_, span.start, span.end, span.label_) for span in group]


def read_mentions(doc: Doc, layer: MentionLayer) -> list[Mention]:
    """The layer's mentions in text order. Spans that came without a unique id are given one."""
    source = read_spans(doc, layer), _details(doc, layer)
    # Every later component reads the same mentions, and building them is the costly part.
    latest = _latest_read.get(layer)
    if latest is None or latest[0] != source:
        latest = _latest_read[layer] = source, _build_mentions(layer, *source)
    return list(latest[1])


def _build_mentions(
    layer: MentionLayer, spans: list[SpanRow], details: dict[str, dict[str, Any]]
) -> list[Mention]:
    fallback_ids = mention_ids(layer, ((start, end) for _, start, end, _ in spans))
    mentions: dict[str, Mention] = {}
    for (span_id, start, end, label), fallback_id in zip(spans, fallback_ids, strict=True):
        mention_id = span_id or fallback_id
        extra = details.get(span_id, {})
        while mention_id in mentions:
            mention_id += "'"
        head = extra.get("head")
        mentions[mention_id] = Mention(
            mention_id,
            start,
            end,
            label,
            head if head is not None and start <= head < end else None,
            tuple((first, last) for first, last in extra.get("parts", ())),
            extra.get("realis"),
            extra.get("negated"),
            extra.get("score"),
        )
    return sorted(mentions.values(), key=text_order)


def text_order(mention: Mention) -> tuple[int, int]:
    return mention.start, -mention.end


def write_mentions(doc: Doc, layer: MentionLayer, mentions: Iterable[Mention]) -> None:
    spans, details = [], {}
    for mention in sorted(mentions, key=text_order):
        spans.append(_span(doc, mention))
        details[mention.id] = _present(
            head=mention.head,
            parts=[list(part) for part in mention.parts] or None,
            realis=mention.realis,
            negated=mention.negated,
            score=mention.score,
        )
    _write_group(doc, span_key(doc, layer), spans)
    _write_details(doc, layer, details)


def read_chains(doc: Doc, layer: ChainLayer, mentions: list[Mention] | None = None) -> list[Chain]:
    """Chains of two or more mention ids, in text order. Pass `mentions` if you have read them."""
    if mentions is None:
        mentions = read_mentions(doc, MENTIONS_OF[layer])
    position = {mention.id: index for index, mention in enumerate(mentions)}
    # Another tool's clusters have no ids; they are matched by offsets.
    by_offsets = {(mention.start, mention.end): mention.id for mention in reversed(mentions)}
    chains = []
    for key in chain_keys(doc, layer):
        ids = {span.id_ or by_offsets.get((span.start, span.end), "") for span in doc.spans[key]}
        chains.append(sorted(ids & position.keys(), key=position.__getitem__))
    return sorted((chain for chain in chains if len(chain) > 1), key=lambda c: position[c[0]])


def write_chains(
    doc: Doc,
    layer: ChainLayer,
    chains: Iterable[Chain],
    link_scores: Mapping[str, float] | None = None,
) -> None:
    """Replace the layer's chains. `link_scores` has the probability of each mention's link."""
    mentions = {mention.id: mention for mention in read_mentions(doc, MENTIONS_OF[layer])}
    position = {mention_id: index for index, mention_id in enumerate(mentions)}
    for key in chain_keys(doc, layer):
        del doc.spans[key]
    ordered = [sorted(chain, key=position.__getitem__) for chain in chains if len(chain) > 1]
    prefix = span_key(doc, layer)
    for number, chain in enumerate(sorted(ordered, key=lambda c: position[c[0]]), start=1):
        _write_group(doc, f"{prefix}_{number}", [_span(doc, mentions[member]) for member in chain])
    _write_details(doc, layer, {key: {"score": p} for key, p in (link_scores or {}).items()})


def read_link_probabilities(doc: Doc, layer: ChainLayer) -> dict[str, float]:
    return {key: extra["score"] for key, extra in _details(doc, layer).items()}


def read_arguments(doc: Doc, triggers: list[Mention] | None = None) -> list[Argument]:
    """The arguments of the triggers that are present. Pass `triggers` if you have read them."""
    if triggers is None:
        triggers = read_mentions(doc, "event_triggers")
    trigger_ids = {trigger.id for trigger in triggers}
    details = _details(doc, "event_arguments")
    arguments = []
    for span in doc.spans.get(span_key(doc, "event_arguments"), ()):
        extra = details.get(span.id_)
        if extra is None:
            raise MissingAnnotationError(
                f"The argument {span.text!r} at token {span.start} is tied to no trigger. "
                "Build Docs with arguments through spacy_eventcoref.from_dict."
            )
        if extra["trigger"] in trigger_ids:
            entity, score = extra.get("entity"), extra.get("score")
            arguments.append(
                Argument(extra["trigger"], span.label_, span.start, span.end, entity, score)
            )
    return arguments


def write_arguments(doc: Doc, arguments: Iterable[Argument]) -> None:
    spans, details = [], {}
    ordered = sorted(arguments, key=lambda a: (a.start, -a.end, a.trigger_id, a.role))
    for number, argument in enumerate(ordered, start=1):
        span_id = f"a{number}"
        spans.append(Span(doc, argument.start, argument.end, argument.role, span_id=span_id))
        details[span_id] = _present(
            trigger=argument.trigger_id, entity=argument.entity_id, score=argument.score
        )
    _write_group(doc, span_key(doc, "event_arguments"), spans)
    _write_details(doc, "event_arguments", details)


def read_annotation(doc: Doc) -> Annotation:
    entities = read_mentions(doc, "entity_mentions")
    triggers = read_mentions(doc, "event_triggers")
    return Annotation(
        entities,
        read_chains(doc, "entity_coref", entities),
        triggers,
        read_arguments(doc, triggers),
        read_chains(doc, "event_coref", triggers),
    )


def write_annotation(doc: Doc, annotation: Annotation, layers: Iterable[Layer]) -> None:
    """Write the named layers and leave the others as they are."""
    wanted = set(layers)
    for chain_layer, mention_layer in MENTIONS_OF.items():
        if mention_layer in wanted:
            write_mentions(doc, mention_layer, annotation.mentions(mention_layer))
        if chain_layer in wanted:
            write_chains(doc, chain_layer, annotation.chains(chain_layer))
    if "event_arguments" in wanted:
        write_arguments(doc, annotation.arguments)


def _span(doc: Doc, mention: Mention) -> Span:
    return Span(doc, mention.start, mention.end, mention.label, span_id=mention.id)


def _present(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def _write_group(doc: Doc, key: str, spans: list[Span]) -> None:
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans)


def _details(doc: Doc, layer: Layer) -> dict[str, dict[str, Any]]:
    details: dict[str, dict[str, Any]] = read_state(doc).get("details", {}).get(layer, {})
    return details


def _write_details(doc: Doc, layer: Layer, details: Mapping[str, Mapping[str, object]]) -> None:
    edit_state(doc).setdefault("details", {})[layer] = details
