"""Carry gold annotation over to another tokenisation of the same text."""

from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints
from ..errors import InputError
from .groups import read_annotation, text_order
from .layers import Annotation, Mention
from .state import read_meta


def project(reference: Doc, doc: Doc) -> Annotation:
    """The gold in `doc`'s token offsets. A span that covers part of a token grows to the token.

    Heads are left to `doc`'s parse, since corpora disagree on which word of a name is its head.
    """
    if reference.text.rstrip() != doc.text.rstrip():
        name = read_meta(reference).get("id", reference.text[:30])
        raise InputError(
            f"The input and the gold of document {name!r} have different texts. Make the input "
            "from `reference.text`."
        )
    gold_starts, gold_ends = _character_offsets(reference)
    starts, ends = _character_offsets(doc)
    new_start = np.searchsorted(ends, gold_starts, side="right").clip(max=len(doc) - 1).tolist()
    new_end = np.searchsorted(starts, gold_ends, side="left").tolist()

    def place(start: int, end: int) -> tuple[int, int]:
        return new_start[start], max(new_end[end - 1], new_start[start] + 1)

    def placed(mentions: list[Mention]) -> list[Mention]:
        moved = []
        for mention in mentions:
            start, end = place(mention.start, mention.end)
            parts = tuple(place(*part) for part in mention.parts)
            moved.append(replace(mention, start=start, end=end, head=None, parts=parts))
        return sorted(moved, key=text_order)

    gold = read_annotation(reference)
    arguments = []
    for argument in gold.arguments:
        start, end = place(argument.start, argument.end)
        arguments.append(replace(argument, start=start, end=end))
    return Annotation(
        placed(gold.entities),
        gold.entity_chains,
        placed(gold.triggers),
        arguments,
        gold.event_chains,
    )


def annotated_tokens(reference: Doc, doc: Doc) -> Bools:
    """Which of `doc`'s tokens lie in the stretches that the reference annotates."""
    stretches = read_meta(reference).get("sentences")
    starts, ends = _character_offsets(doc)
    annotated = np.full(len(doc), stretches is None)
    for start, end in stretches or ():
        annotated[np.searchsorted(ends, start, side="right") : np.searchsorted(starts, end)] = True
    return annotated


def _character_offsets(doc: Doc) -> tuple[Ints, Ints]:
    starts = doc.to_array("IDX").astype(np.int64)
    return starts, starts + doc.to_array("LENGTH").astype(np.int64)
