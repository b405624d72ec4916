"""Carry annotation over to another tokenisation of the same text."""

from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools, Ints
from ..errors import InputError
from .groups import read_annotation, text_order
from .layers import Annotation, Argument, Mention
from .state import read_meta


class Alignment:
    """Places the spans of one Doc on the tokens of another with its text."""

    def __init__(self, source: Doc, target: Doc) -> None:
        source_starts, source_ends = _character_offsets(source)
        starts, ends = _character_offsets(target)
        first = np.searchsorted(ends, source_starts, side="right").clip(max=len(target) - 1)
        self._starts, self._ends = first.tolist(), np.searchsorted(starts, source_ends).tolist()

    def place(self, start: int, end: int) -> tuple[int, int]:
        return self._starts[start], max(self._ends[end - 1], self._starts[start] + 1)

    def mention(self, mention: Mention) -> Mention:
        """Without its head."""
        start, end = self.place(mention.start, mention.end)
        parts = tuple(self.place(*part) for part in mention.parts)
        return replace(mention, start=start, end=end, head=None, parts=parts)

    def argument(self, argument: Argument) -> Argument:
        start, end = self.place(argument.start, argument.end)
        return replace(argument, start=start, end=end)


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
    alignment, gold = Alignment(reference, doc), read_annotation(reference)
    return Annotation(
        sorted(map(alignment.mention, gold.entities), key=text_order),
        gold.entity_chains,
        sorted(map(alignment.mention, gold.triggers), key=text_order),
        list(map(alignment.argument, gold.arguments)),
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
