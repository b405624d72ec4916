"""The one path from character offsets to a Doc."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from spacy.tokens import Doc, Span
from spacy.util import filter_spans
from spacy.vocab import Vocab

from ..errors import InputError
from .drafts import Draft, DraftMention, Range
from .groups import Groups, mention_ids
from .layers import MENTIONS_OF, Argument, Chain, Mention, MentionLayer
from .tokenizing import bare_doc, fill_gaps, split_at, token_ranges


def build_doc(vocab: Vocab, draft: Draft) -> Doc:
    """Build the Doc. Whatever is repaired or lost on the way is added to `draft.notes`."""
    aligner = _Aligner(draft, vocab.lang or "xx")
    doc = bare_doc(vocab, draft, aligner.tokens)
    groups = Groups(doc)
    groups.edit_state().update(draft.state, meta=dict(draft.meta))
    layers = draft.meta.get("layers", ())
    placed: dict[MentionLayer, dict[str, Mention]] = {}
    for chain_layer, layer in MENTIONS_OF.items():
        is_event = layer == "event_triggers"
        drafted = draft.triggers if is_event else draft.entities
        placed[layer] = mentions = _mentions(draft, aligner, layer, drafted)
        chains = _chains(draft, draft.event_chains if is_event else draft.entity_chains, mentions)
        if mentions or layer in layers:
            groups.write_mentions(layer, mentions.values())
        if chains or chain_layer in layers:
            scores = {m.id: m.link_score for m in drafted if m.link_score is not None}
            standings = {m.id: m.standing for m in drafted if m.standing}
            groups.write_chains(chain_layer, chains, scores, standings)
    if draft.arguments or "event_arguments" in layers:
        triggers, entities = placed["event_triggers"], placed["entity_mentions"]
        groups.write_arguments(_arguments(draft, aligner, triggers, entities))
    if draft.named_entities is not None:
        names = (
            Span(doc, *found, label, kb_id=draft.kb_ids.get(extent, ""))
            for extent, label in draft.named_entities
            if (found := aligner.place(extent, label))
        )
        doc.set_ents(filter_spans(names))
    return doc


class _Aligner:
    """Chooses the tokens and turns character ranges into token ranges."""

    def __init__(self, draft: Draft, lang: str) -> None:
        self._draft = draft
        given = list(fill_gaps(draft.text, token_ranges(draft, lang)))
        self._given = set(draft.tokens or ())
        self._given_starts = {start for start, _ in self._given}
        self._given_ends = {end for _, end in self._given}
        self._whole = {edge for token in given for edge in token}
        extents = [part for m in draft.entities + draft.triggers for part in m.parts]
        extents += [argument.extent for argument in draft.arguments if argument.extent]
        trimmed = [self._trim(extent) for extent in extents]
        self.tokens = split_at(given, (edge for s, e in trimmed if s < e for edge in (s, e)))
        self._starts = [start for start, _ in self.tokens]
        self._ends = [end for _, end in self.tokens]

    def _trim(self, extent: Range) -> Range:
        start, end = extent
        if start in self._given_starts and end in self._given_ends:
            return extent
        piece = self._draft.text[start:end]
        return end - len(piece.lstrip()), start + len(piece.rstrip())

    def place(self, extent: Range, what: str) -> Range | None:
        """The tokens of `extent`; None, with a note, if it holds no text."""
        start, end = self._trim(extent)
        if start >= end or extent[0] < 0 or extent[1] > len(self._draft.text):
            self._draft.note("not aligned", "span holds no text", f"{what} at {list(extent)}")
            return None
        if (start, end) != extent:
            self._draft.note("repaired", "white space trimmed from a span", what)
        if not {start, end} <= self._whole:
            self._draft.note("repaired", "token split for a span", what)
        return bisect_right(self._ends, start), bisect_left(self._starts, end)

    def last_token(self, extent: Range) -> int:
        return bisect_left(self._starts, self._trim(extent)[1]) - 1


def _mentions(
    draft: Draft, aligner: _Aligner, layer: MentionLayer, drafted: list[DraftMention]
) -> dict[str, Mention]:
    aligned = [(m, mention) for m in drafted if (mention := _mention(aligner, m))]
    fresh_ids = mention_ids(layer, ((mention.start, mention.end) for _, mention in aligned))
    mentions: dict[str, Mention] = {}
    for (source, mention), fresh_id in zip(aligned, fresh_ids, strict=True):
        mention_id = source.id or fresh_id
        if mention_id in mentions:
            raise InputError(
                f"{draft.origin}: two mentions have the id {mention_id!r}. Give each its own."
            )
        mentions[mention_id] = mention if source.id else replace(mention, id=fresh_id)
    return mentions


def _mention(aligner: _Aligner, drafted: DraftMention) -> Mention | None:
    what = f"mention {drafted.id}".strip()
    parts: list[Range] = []
    for start, end in filter(None, (aligner.place(p, what) for p in sorted(drafted.parts))):
        if parts and start <= parts[-1][1]:
            parts[-1] = parts[-1][0], max(end, parts[-1][1])
        else:
            parts.append((start, end))
    if not parts:
        return None
    start, end = parts[0][0], parts[-1][1]
    head = aligner.last_token(drafted.head) if drafted.head else None
    return Mention(
        drafted.id,
        start,
        end,
        drafted.label,
        head if head is not None and start <= head < end else None,
        tuple(parts) if len(parts) > 1 else (),
        drafted.realis,
        drafted.negated,
        drafted.score,
    )


def _chains(draft: Draft, drafted: list[Chain], mentions: dict[str, Mention]) -> list[Chain]:
    """Disjoint chains of the mentions that were placed."""
    chains, taken = [], set()
    for members in drafted:
        chain = []
        for member in dict.fromkeys(members):
            if member in taken:
                draft.note("repaired", "mention in two chains kept in the first", member)
            elif member in mentions:
                chain.append(member)
        taken.update(chain)
        chains.append(chain)
    return [chain for chain in chains if len(chain) > 1]


def _arguments(
    draft: Draft, aligner: _Aligner, triggers: dict[str, Mention], entities: dict[str, Mention]
) -> Iterator[Argument]:
    for argument in draft.arguments:
        what = f"{argument.role} of {argument.trigger_id}"
        entity = entities.get(argument.entity_id or "")
        if argument.trigger_id not in triggers:
            draft.note("left out", "argument without a trigger", what)
            continue
        if argument.extent:
            found = aligner.place(argument.extent, what)
        elif entity:
            found = entity.start, entity.end
        else:
            draft.note("left out", "argument without a mention", f"{what}, {argument.entity_id}")
            continue
        if found:
            entity_id = entity.id if entity else None
            yield Argument(argument.trigger_id, argument.role, *found, entity_id, argument.score)
