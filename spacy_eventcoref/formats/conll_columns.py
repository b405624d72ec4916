"""The token columns of CoNLL-2012, and the Doc input that they become."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, TypeAlias

from ..doc.drafts import Draft, DraftMention
from ..doc.layers import MENTIONS_OF, ChainLayer
from ..doc.state import Meta
from ..errors import InputError
from .layout import lay_out

Labelled: TypeAlias = tuple[str, int, int]
"""A label with its first token and its end."""

_STAR_CELL = re.compile(r"((?:\([^()*]+)*)\*?(\)*)")


@dataclass
class Columns:
    """A pretokenized document. Lists are empty where the corpus lacks the column."""

    sentences: list[list[str]] = field(default_factory=list)
    spaces: list[list[bool]] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    trees: list[Labelled] = field(default_factory=list)
    names: list[Labelled] | None = None
    predicates: list[dict[str, Any]] = field(default_factory=list)

    def draft(
        self, origin: str, meta: Meta, chains: list[list[tuple[int, int]]], layer: ChainLayer
    ) -> Draft:
        layout = lay_out(self.sentences, self.spaces, paragraph_starts=None)
        meta.update({"pretokenized": True, "layers": [MENTIONS_OF[layer], layer]})
        draft = layout.draft(origin, meta)
        if any(self.tags):
            draft.tags = dict(zip(layout.words, self.tags, strict=True))
        if any(self.lemmas):
            draft.lemmas = dict(zip(layout.words, self.lemmas, strict=True))
        if self.names is not None:
            draft.named_entities = [(layout.extent(s, e), label) for label, s, e in self.names]
        if self.trees:
            meta["trees"] = [list(constituent) for constituent in self.trees]
        if self.predicates:
            meta["predicates"] = self.predicates
        for speaker, turn in groupby(enumerate(self.speakers), key=lambda pair: pair[1]):
            words = [index for index, _ in turn]
            start, end = layout.extent(words[0], words[-1] + 1)
            if speaker:
                turns = meta.setdefault("speakers", [])
                turns.append({"start": start, "end": end, "speaker": speaker})
        is_event = layer == "event_coref"
        for number, spans in enumerate(chains, start=1):
            mentions = [
                DraftMention(f"c{number}.{place}", [layout.extent(*span)])
                for place, span in enumerate(dict.fromkeys(spans), start=1)
            ]
            if len(mentions) < len(spans):
                draft.note("repaired", "span repeated in a chain kept once", f"chain {number}")
            (draft.triggers if is_event else draft.entities).extend(mentions)
            (draft.event_chains if is_event else draft.entity_chains).append(
                [m.id for m in mentions]
            )
        return draft


def read_star_column(cells: Sequence[str], first: int, place: str) -> list[Labelled] | None:
    """The spans of cells like `(NP*` and `*)`, parents first. None for a column of placeholders."""
    if not any("*" in cell or "(" in cell for cell in cells):
        return None
    spans: list[Labelled] = []
    opened: list[int] = []
    for index, cell in enumerate(cells, start=first):
        match = _STAR_CELL.fullmatch("*" if cell in ("-", "_") else cell)
        labels = match[1].split("(")[1:] if match else []
        if match is None or len(match[2]) > len(opened) + len(labels):
            raise InputError(f"{place}: the brackets in {cell!r} do not balance. Correct them.")
        for label in labels:
            opened.append(len(spans))
            spans.append((label, index, index))
        for _ in match[2]:
            label, start, _ = spans[opened[-1]]
            spans[opened.pop()] = label, start, index + 1
    if opened:
        raise InputError(f"{place}: '({spans[opened[-1]][0]}' is never closed. Add its ')'.")
    return spans


def write_star_column(spans: Iterable[Labelled], length: int) -> list[str]:
    opening, closing = [""] * length, [""] * length
    for label, start, end in spans:
        opening[start] += "(" + re.sub(r"[\s()*]", "_", label)
        closing[end - 1] += ")"
    return [f"{before}*{after}" for before, after in zip(opening, closing, strict=True)]
