"""What the network reads of a Doc: its words, and marks from the parse."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.tokens import Doc

from ...arrays import Floats, Hashes, Ints
from ...doc.plain_reading import PlainReading
from ...doc.speakers import Speech
from ...doc.tokens import TokenTable
from ..classic.features.columns import Columns
from .chinese import in_english_terms

_PLAIN = str.maketrans("‘’“”", "''\"\"")


class ParsedTable(TokenTable):
    """A token table that holds nothing of an encoder's, so that teacher and student share it."""

    def __init__(self, doc: Doc) -> None:
        super().__init__(doc)
        self.is_chinese = doc.lang_ == "zh"
        if self.is_chinese:
            self.dep = in_english_terms(self.dep)

    @cached_property
    def vectors(self) -> Floats:
        return self.static_vectors(np.arange(self.size))

    @cached_property
    def speech(self) -> Speech:
        return Speech.of(self)


class NetworkReading(PlainReading):
    @cached_property
    def tokens(self) -> ParsedTable:
        return ParsedTable(self.doc)


@dataclass(frozen=True)
class Words:
    """One entry a token. White space has an empty text."""

    texts: list[str]
    sentences: Ints
    marks: Hashes
    """Letter case, tag, dependency and quotation, which are added to the encoder's input."""

    @classmethod
    def of(cls, table: ParsedTable) -> "Words":
        texts = [token.text.strip().translate(_PLAIN) for token in table.doc]
        case = np.array([text[:1].isupper() + text.isupper() for text in texts], dtype=np.int64)
        if table.is_chinese:
            # The pieces do not show the space that parts a headline's clauses.
            case[1:][table.doc.to_array("SPACY")[:-1] > 0] = 3
        columns = Columns(table.size)
        columns.category("case", case, np.diff(table.sentence[:-1], prepend=-1))
        columns.category("tag", table.tag[:-1])
        columns.category("dep", table.dep[:-1])
        columns.category("quoted", table.speech.quotation[:-1] > 0)
        return cls(texts, table.sentence[:-1], columns.rows().sparse)
