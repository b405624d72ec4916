"""Carry the annotation of a cleaned text back to the text as the user has it."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..doc.cleaning import CleanText
from ..doc.groups import Groups
from ..doc.layers import MENTIONS_OF
from ..doc.plain import spread_attributes


def restore(doc: Doc, cleaned: CleanText, text: str) -> Doc:
    """A Doc of `text` with the same words, so it differs only in its white space tokens."""
    if cleaned.text == text:
        return doc
    found = Groups(doc)
    # Reading it first shows whether a later component has moved the tokens under the spans.
    found.annotation()
    restored, positions = _tokens(doc, cleaned, text)
    if len(doc):
        spread_attributes(doc, restored, np.array(positions))

    def extent(start: int, end: int) -> tuple[int, int]:
        return positions[start], positions[end - 1] + 1

    def moved(span: Span) -> Span:
        start, end = extent(span.start, span.end)
        return Span(restored, start, end, span.label, kb_id=span.kb_id, span_id=span.id)

    if doc.has_annotation("ENT_IOB"):
        restored.set_ents([moved(span) for span in doc.ents])
    restored.cats = doc.cats
    for key, group in doc.spans.items():
        spans = [moved(span) for span in group]
        restored.spans[key] = SpanGroup(
            restored, name=group.name, attrs=deepcopy(group.attrs), spans=spans
        )
    placed = Groups(restored)
    for layer in MENTIONS_OF.values():
        if found.has(layer):
            mentions = [
                replace(
                    mention,
                    start=positions[mention.start],
                    end=positions[mention.end - 1] + 1,
                    head=None if mention.head is None else positions[mention.head],
                    parts=tuple(extent(*part) for part in mention.parts),
                )
                for mention in found.mentions(layer)
            ]
            placed.write_mentions(layer, mentions)
    for change in placed.state.get("report", {}).get("changes", ()):
        change["mentions"] = [dict(mention) for mention in change["mentions"]]
        for mention in change["mentions"]:
            start, end = cleaned.starts[mention["start"]], cleaned.ends[mention["end"] - 1]
            mention.update(start=int(start), end=int(end), text=text[start:end])
    return restored


def _tokens(doc: Doc, cleaned: CleanText, text: str) -> tuple[Doc, list[int]]:
    """The bare Doc, and the position in it of each token of `doc`."""
    words: list[str] = []
    spaces: list[bool] = []

    def add_gap(gap: str) -> None:
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        if gap:
            words.append(gap)
            spaces.append(False)

    positions, done = [], 0
    starts, ends = cleaned.starts.tolist(), cleaned.ends.tolist()
    for token in doc:
        start, end = max(done, starts[token.idx]), ends[token.idx + len(token) - 1]
        add_gap(text[done:start])
        positions.append(len(words))
        # A tokenizer may part the two line breaks that stand for one.
        if start < end:
            words.append(text[start:end])
            spaces.append(False)
        else:
            positions[-1] -= 1
        done = end
    add_gap(text[done:])
    return Doc(doc.vocab, words=words, spaces=spaces), positions
