"""Make the bare Doc of a draft, with a token boundary wherever a mention needs one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import EventCorefError, InputError
from .drafts import Draft, Range

_RUN = re.compile(r"\s+|\S+")


@cache
def _blank_tokenizer(lang: str) -> Callable[[str], Doc]:
    try:
        tokenizer: Callable[[str], Doc] = spacy.blank(lang).tokenizer
    except ImportError as error:
        raise EventCorefError(f"spaCy cannot tokenize the language {lang!r}: {error}") from error
    return tokenizer


def token_ranges(draft: Draft, lang: str) -> list[Range]:
    """The draft's own tokens, else those of a blank pipeline."""
    if draft.tokens is None:
        return [(t.idx, t.idx + len(t)) for t in _blank_tokenizer(lang)(draft.text)]
    position = 0
    for start, end in draft.tokens:
        if not position <= start < end <= len(draft.text):
            raise InputError(
                f"{draft.origin}: the token [{start}, {end}] is empty, overlaps the one before or "
                "lies outside the text. List tokens in order, as [start, end] in characters."
            )
        position = end
    return draft.tokens


def split_at(tokens: list[Range], boundaries: Iterable[int]) -> list[Range]:
    cuts = sorted(set(boundaries))
    pieces: list[Range] = []
    for start, end in tokens:
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        pieces.extend(pairwise([start, *inside, end]))
    return pieces


def fill_gaps(text: str, tokens: list[Range]) -> Iterator[Range]:
    """Add what lies between the tokens, less the one space that a token may own."""
    position = 0
    for start, end in [*tokens, (len(text), len(text))]:
        for run in _RUN.finditer(text, position, start) if position < start else ():
            owned = run.start() > 0 and text[run.start()] == " "
            if run.start() + owned < run.end():
                yield run.start() + owned, run.end()
        if start < end:
            yield start, end
        position = end


def cut_doc(vocab: Vocab, text: str, tokens: list[Range], **attributes: Any) -> Doc:
    """A Doc of exactly this text. `tokens` must leave only single spaces uncovered."""
    next_starts = [start for start, _ in tokens[1:]] + [len(text)]
    return Doc(
        vocab,
        words=[text[start:end] for start, end in tokens],
        spaces=[end < after for (_, end), after in zip(tokens, next_starts, strict=False)],
        **attributes,
    )


def bare_doc(vocab: Vocab, draft: Draft, tokens: list[Range]) -> Doc:
    """The draft's text, with its sentences, tags and lemmas."""
    return cut_doc(
        vocab,
        draft.text,
        tokens,
        sent_starts=_sentence_starts(tokens, draft.sentences),
        tags=[draft.tags.get(token, "") for token in tokens] if draft.tags else None,
        lemmas=[draft.lemmas.get(token, "") for token in tokens] if draft.lemmas else None,
    )


def _sentence_starts(
    tokens: list[Range], sentences: list[Range] | None
) -> list[bool | int | None] | None:
    if sentences is None:
        return None
    starts = [start for start, _ in tokens]
    first_tokens = {0} | {bisect_left(starts, start) for start, _ in sentences}
    return [index in first_tokens for index in range(len(tokens))]
