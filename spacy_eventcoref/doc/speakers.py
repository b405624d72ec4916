"""Which words are quoted, and who probably speaks them. This is evidence, and no decision."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from .line_breaks import TURN
from .tokens import TokenTable, is_among

_OPENING, _CLOSING, _EITHER = ("“", "``", "「"), ("”", "」"), ('"', "''")


@dataclass(frozen=True)
class Speech:
    """Columns of a token table."""

    quotation: Ints
    """The number of the token's quotation, from 1; 0 outside."""
    turn: Ints
    """The same for the turns of a transcript, whose lines start with a name and a colon."""
    speaker: Ints
    """The token that names the speaker, or -1."""

    @classmethod
    def of(cls, table: TokenTable) -> "Speech":
        quotation, turn = np.zeros((2, table.size + 1), dtype=np.int64)
        speaker = np.full(table.size + 1, -1)
        for number, name in enumerate(_turn_names(table), start=1):
            turn[name:-1], speaker[name:-1] = number, name
        spans = _quotations(table)
        for number, (start, end) in enumerate(spans, start=1):
            quotation[start:end] = number
        subjects = np.flatnonzero(is_among(table.dep, "nsubj") & (quotation == 0))
        for start, end in spans if len(subjects) else ():
            speaker[start:end] = _speaker(table, subjects, start, end)
        return cls(quotation, turn, speaker)


def _quotations(table: TokenTable) -> list[tuple[int, int]]:
    """A quotation that runs over paragraphs opens again in each, and closes only in the last."""
    doc, spans, opened = table.doc, [], None
    marks = is_among(table.lower, *_OPENING, *_CLOSING, *_EITHER)
    for index in np.flatnonzero((marks | table.is_space)[:-1]).tolist():
        token = doc[index]
        if token.is_space and token.text.count("\n") < 2:
            continue
        opens = token.text in _OPENING
        if token.text in _EITHER:
            before = index == 0 or doc[index - 1].text_with_ws[-1].isspace()
            after = index + 1 == len(doc) or bool(token.whitespace_) or doc[index + 1].is_space
            opens = before if before != after else opened is None
        if opened is not None:
            spans.append((opened, index + (not opens)))
        opened = index if opens else None
    return spans if opened is None else [*spans, (opened, len(doc))]


def _speaker(table: TokenTable, subjects: Ints, start: int, end: int) -> int:
    """The nearest subject in a sentence that the quotation shares, else the last one before it."""
    position = int(np.searchsorted(subjects, start))
    before, after = subjects[max(position - 1, 0)], subjects[min(position, len(subjects) - 1)]
    follows = after >= end and table.sentence[after] == table.sentence[end - 1]
    if follows and (before > start or table.sentence[before] != table.sentence[start]):
        return int(after)
    return int(before) if before < start else -1


def _turn_names(table: TokenTable) -> list[int]:
    offsets = [turn.start(1) for turn in TURN.finditer(table.doc.text)]
    tokens = np.searchsorted(table.doc.to_array("IDX"), offsets, side="right") - 1
    return list(tokens.tolist())
