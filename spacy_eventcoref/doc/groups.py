"""Read and write the span groups, which are the truth about a Doc's events.

Spans carry offsets, label and id. The rest of a mention is kept in the state under its id, so that
a user may filter or reorder a group. Whatever refers to a removed mention is ignored on reading.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Final, TypeAlias

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import MissingAnnotationError, RetokenizedError
from .layers import (
    LAYERS,
    MENTIONS_OF,
    Annotation,
    Argument,
    Chain,
    ChainLayer,
    Layer,
    Mention,
    MentionLayer,
    Standing,
)
from .state import edit_state, read_state

SpanRow: TypeAlias = tuple[str, int, int, str]
"""Id, start, end and label."""

DEFAULT_KEYS: Final[dict[Layer, str]] = {
    "entity_mentions": "entity_mentions",
    "entity_coref": "coref_clusters",
    "event_triggers": "event_triggers",
    "event_arguments": "event_arguments",
    "event_coref": "event_clusters",
}
_ID_PREFIXES = {"entity_mentions": "m", "event_triggers": "t"}


def mention_ids(layer: MentionLayer, offsets: Iterable[tuple[int, int]]) -> list[str]:
    """Ids made from token offsets, so that they stay the same when a Doc is processed again."""
    seen: dict[tuple[int, int], int] = {}
    ids = []
    for start, end in offsets:
        count = seen[start, end] = seen.get((start, end), 0) + 1
        ids.append(f"{_ID_PREFIXES[layer]}{start}-{end}" + (f".{count}" if count > 1 else ""))
    return ids


def text_order(mention: Mention) -> tuple[int, int]:
    return mention.start, -mention.end


class Groups:
    """A Doc's state and span groups, each read at most once.

    It knows of its own writing, but not of anyone else's: make a new one for each job.
    """

    def __init__(self, doc: Doc) -> None:
        self.doc, self.state = doc, read_state(doc)
        self._spans: dict[MentionLayer, list[SpanRow]] = {}
        self._mentions: dict[MentionLayer, list[Mention]] = {}

    def edit_state(self) -> dict[str, Any]:
        self.state = self.state or edit_state(self.doc)
        return self.state

    def key(self, layer: Layer) -> str:
        """The layer's key in `doc.spans`; for chains, the prefix of the numbered keys."""
        return str(self.state.get("keys", {}).get(layer, DEFAULT_KEYS[layer]))

    def set_key(self, layer: Layer, key: str) -> None:
        if key != self.key(layer):
            self.edit_state().setdefault("keys", {})[layer] = key

    def has(self, layer: Layer) -> bool:
        return self.key(layer) in self.doc.spans

    def annotated_layers(self) -> list[Layer]:
        """The layers that `meta` lists or, where it is silent, those that have span groups."""
        meta = self.state.get("meta", {})
        if "layers" in meta:
            return [layer for layer in LAYERS if layer in meta["layers"]]
        return [layer for layer in LAYERS if self.has(layer) or self._chain_keys(layer)]

    def spans(self, layer: MentionLayer) -> list[SpanRow]:
        """The bare spans of the layer's group."""
        if layer not in self._spans:
            self._spans[layer] = _rows(self.doc.spans.get(self.key(layer), ()))
        return self._spans[layer]

    def mentions(self, layer: MentionLayer) -> list[Mention]:
        """The layer's mentions in text order. Spans that came without a unique id are given one."""
        if layer not in self._mentions:
            self._mentions[layer] = _build_mentions(layer, self.spans(layer), self._details(layer))
        return self._mentions[layer]

    def chains(self, layer: ChainLayer) -> list[Chain]:
        """Chains of two or more mention ids, in text order."""
        mentions = self.mentions(MENTIONS_OF[layer])
        position = {mention.id: index for index, mention in enumerate(mentions)}
        # Another tool's clusters have no ids; they are matched by offsets.
        by_offsets = {(mention.start, mention.end): mention.id for mention in reversed(mentions)}
        chains = (
            {
                span.id_ or by_offsets.get((span.start, span.end), "")
                for span in _in_place(self.doc.spans[key])
            }
            for key in self._chain_keys(layer)
        )
        return _in_order((ids & position.keys() for ids in chains), position)

    def link_probabilities(self, layer: ChainLayer) -> dict[str, float]:
        details = self._details(layer).items()
        return {key: extra["score"] for key, extra in details if "score" in extra}

    def standings(self, layer: ChainLayer) -> dict[str, Standing]:
        return {
            key: Standing(extra["chain_score"], extra.get("is_name", False))
            for key, extra in self._details(layer).items()
            if "chain_score" in extra
        }

    def arguments(self) -> list[Argument]:
        """The arguments of the triggers that are present."""
        trigger_ids = {trigger.id for trigger in self.mentions("event_triggers")}
        details = self._details("event_arguments")
        arguments = []
        for span in _in_place(self.doc.spans.get(self.key("event_arguments"), ())):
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

    def annotation(self) -> Annotation:
        return Annotation(
            self.mentions("entity_mentions"),
            self.chains("entity_coref"),
            self.mentions("event_triggers"),
            self.arguments(),
            self.chains("event_coref"),
        )

    def write_mentions(self, layer: MentionLayer, mentions: Iterable[Mention]) -> None:
        ordered = self._mentions[layer] = sorted(mentions, key=text_order)
        self._spans[layer] = [(m.id, m.start, m.end, m.label) for m in ordered]
        details = {
            m.id: _present(
                head=m.head,
                parts=[list(part) for part in m.parts] or None,
                realis=m.realis,
                negated=m.negated,
                score=m.score,
            )
            for m in ordered
        }
        self._write_group(self.key(layer), [as_span(self.doc, mention) for mention in ordered])
        self._write_details(layer, details)

    def write_chains(
        self,
        layer: ChainLayer,
        chains: Iterable[Chain],
        link_scores: Mapping[str, float] | None = None,
        standings: Mapping[str, Standing] | None = None,
    ) -> None:
        """Replace the layer's chains. `link_scores` has the probability of each mention's link."""
        mentions = self.mentions(MENTIONS_OF[layer])
        position = {mention.id: index for index, mention in enumerate(mentions)}
        for key in self._chain_keys(layer):
            del self.doc.spans[key]
        for number, chain in enumerate(_in_order(chains, position), start=1):
            spans = [as_span(self.doc, mentions[position[member]]) for member in chain]
            self._write_group(f"{self.key(layer)}_{number}", spans)
        details = {key: _present(score=p) for key, p in (link_scores or {}).items()}
        for key, (score, is_name) in (standings or {}).items():
            details.setdefault(key, {}).update(_present(chain_score=score, is_name=is_name or None))
        self._write_details(layer, details)

    def write_arguments(self, arguments: Iterable[Argument]) -> None:
        spans, details = [], {}
        ordered = sorted(arguments, key=lambda a: (a.start, -a.end, a.trigger_id, a.role))
        for number, a in enumerate(ordered, start=1):
            span_id = f"a{number}"
            spans.append(Span(self.doc, a.start, a.end, a.role, span_id=span_id))
            details[span_id] = _present(trigger=a.trigger_id, entity=a.entity_id, score=a.score)
        self._write_group(self.key("event_arguments"), spans)
        self._write_details("event_arguments", details)

    def _chain_keys(self, layer: Layer) -> list[str]:
        """The numbered keys that hold the layer's chains, in numeric order."""
        prefix = f"{self.key(layer)}_"
        keys = [k for k in self.doc.spans if k.startswith(prefix) and k[len(prefix) :].isdecimal()]
        return sorted(keys, key=lambda key: int(key[len(prefix) :]))

    def _details(self, layer: Layer) -> dict[str, dict[str, Any]]:
        details: dict[str, dict[str, Any]] = self.state.get("details", {}).get(layer, {})
        return details

    def _write_group(self, key: str, spans: list[Span]) -> None:
        self.doc.spans[key] = SpanGroup(self.doc, name=key, spans=spans)

    def _write_details(self, layer: Layer, details: Mapping[str, Mapping[str, object]]) -> None:
        self.edit_state().setdefault("details", {})[layer] = details


def annotated_layers(doc: Doc) -> list[Layer]:
    return Groups(doc).annotated_layers()


def read_annotation(doc: Doc) -> Annotation:
    return Groups(doc).annotation()


def write_annotation(doc: Doc, annotation: Annotation, layers: Iterable[Layer]) -> None:
    """Write the named layers and leave the others as they are."""
    groups, wanted = Groups(doc), set(layers)
    for chain_layer, mention_layer in MENTIONS_OF.items():
        if mention_layer in wanted:
            groups.write_mentions(mention_layer, annotation.mentions(mention_layer))
        if chain_layer in wanted:
            groups.write_chains(chain_layer, annotation.chains(chain_layer))
    if "event_arguments" in wanted:
        groups.write_arguments(annotation.arguments)


def as_span(doc: Doc, mention: Mention) -> Span:
    return Span(doc, mention.start, mention.end, mention.label, span_id=mention.id)


def _in_place(group: Iterable[Span]) -> list[Span]:
    """A retokenizer leaves a span its token offsets and its characters, which then disagree."""
    try:
        spans = list(group)
    except IndexError:
        raise RetokenizedError from None
    for span in filter(len, spans):
        first, last = span.doc[span.start], span.doc[span.end - 1]
        if (first.idx, last.idx + len(last)) != (span.start_char, span.end_char):
            raise RetokenizedError
    return spans


def _rows(group: Iterable[Span]) -> list[SpanRow]:
    return [(span.id_, span.start, span.end, span.label_) for span in _in_place(group)]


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


def _in_order(chains: Iterable[Collection[str]], position: dict[str, int]) -> list[Chain]:
    ordered = (sorted(chain, key=position.__getitem__) for chain in chains if len(chain) > 1)
    return sorted(ordered, key=lambda chain: position[chain[0]])


def _present(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
