"""Which tokens stand inside quotation marks, single ones too."""

from collections.abc import Iterator

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools
from .plain import Plain
from .speakers import Speech
from .tokens import TokenTable

_OPENING, _CLOSING = "‘'`«", "’'»"


def quoted_tokens(doc: Doc) -> Bools:
    plain = Plain.of(doc)
    inside = Speech.of(TokenTable(plain.doc)).quotation[:-1] > 0
    for start, end in _single_quotations(plain.doc):
        inside[start:end] = True
    quoted = np.zeros(len(doc), dtype=bool)
    quoted[plain.sources] = inside
    return quoted


def _single_quotations(doc: Doc) -> Iterator[tuple[int, int]]:
    """A mark after a plural may be its apostrophe, so it closes only if no other one does."""
    text, opened, doubtful, depth = f" {doc.text} ", None, None, 0
    for token in doc:
        before, after = text[token.idx], text[token.idx + len(token) + 1]
        opens = token.text in _OPENING and not before.isalnum() and before not in ".,!?"
        opens = opens and (not after.isspace() or token.text == "«")
        if opened is not None and ((opens and doubtful) or token.text.count("\n") > 1):
            yield opened, doubtful or token.i
            opened = None
        if opens and opened is None:
            opened, doubtful, depth = token.i, None, 1
        elif opens:
            depth += 1
        elif opened is not None and token.text in _CLOSING and not after.isalnum():
            if before == "s" and token.text != "»":
                doubtful = token.i
            elif not (depth := depth - 1):
                yield opened, token.i
                opened = None
    if opened is not None:
        yield opened, doubtful or len(doc)
