"""A Doc's plain twin: its own words, spaced as `cleaning` would have them.

Models read the twin, so that their answers do not depend on how the text was saved.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints
from .cleaning import CleanText, clean
from .scores import MentionScores
from .tokens import parse_stamp

_TAGS = ("NORM", "TAG", "POS", "MORPH", "LEMMA")
_WHITE_SPACE = {"TAG": "_SP", "POS": "SPACE", "DEP": "dep"}


@dataclass
class _Layout:
    """A twin's tokens. It must not refer to the original, which is its key in `_LAYOUTS`."""

    stamp: int
    cleaned: CleanText
    words: list[str]
    """Empty if the Doc is plain already."""
    spaces: list[bool]
    sources: Ints
    twin: tuple[int, Doc] | None = None
    """With the stamp of the parse that it was given."""


# Each of a pipeline's components asks for the twin, which lives as long as its Doc.
_LAYOUTS: "WeakKeyDictionary[Doc, _Layout]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Plain:
    original: Doc
    doc: Doc
    """With the original's tags and parse. It is the original if that is plain already."""
    sources: Ints
    """For each of its tokens, the original's."""
    cleaned: CleanText

    @classmethod
    def of(cls, doc: Doc) -> "Plain":
        stamp, layout = zlib.crc32(doc.to_array(["ORTH", "SPACY"]).tobytes()), _LAYOUTS.get(doc)
        if layout is None or layout.stamp != stamp:
            layout = _LAYOUTS[doc] = _lay_out(doc, stamp)
        if not layout.words:
            return cls(doc, doc, np.arange(len(doc)), layout.cleaned)
        stamp = parse_stamp(doc)
        if layout.twin is None or layout.twin[0] != stamp:
            layout.twin = stamp, _twin(doc, layout)
        return cls(doc, layout.twin[1], layout.sources, layout.cleaned)

    @property
    def is_same(self) -> bool:
        return self.doc is self.original

    def offset(self, character: int) -> int:
        """Where a character of the original, or the next that is kept, stands in the twin."""
        return character if self.is_same else int(self.cleaned.starts.searchsorted(character))

    def places(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Spans of the original as spans of the twin. None becomes empty."""
        first = self.sources.searchsorted(starts).clip(max=len(self.sources) - 1)
        return first, np.maximum(self.sources.searchsorted(ends), first + 1)

    def placed(self, table: MentionScores) -> MentionScores:
        """The original's mentions on the twin, under the same ids."""
        if self.is_same:
            return table
        starts, ends = self.places(table.starts, table.ends)
        heads = self.sources.searchsorted(table.heads).clip(starts, ends - 1)
        return replace(table, starts=starts, ends=ends, heads=heads)

    def restored(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Spans of the twin as spans of the original."""
        return self.sources[starts], self.sources[ends - 1] + 1

    def spread(self, vectors: Floats) -> Floats:
        """The twin's token vectors in the original's rows, with zeros for its extra tokens."""
        if self.is_same:
            return vectors
        rows = np.zeros_like(vectors, shape=(len(self.original), vectors.shape[1]))
        rows[self.sources] = vectors
        return rows

    def give_back(self) -> None:
        """Copy the twin's parse, or else its sentence starts, to the original."""
        if not self.is_same:
            spread_attributes(self.doc, self.original, self.sources, tags=())


def spread_attributes(doc: Doc, spaced: Doc, places: Ints, tags: Sequence[str] = _TAGS) -> None:
    """Copy the parse and the tags to a Doc that has the tokens at `places`, and white space."""
    columns = {}
    for name in (*tags, "DEP"):
        if doc.has_annotation(name):
            blank = doc.vocab.strings.add(_WHITE_SPACE.get(name, ""))
            columns[name] = np.full(len(spaced), blank, dtype=np.uint64)
            columns[name][places] = doc.to_array(name)
    if doc.has_annotation("DEP"):
        # Added white space hangs from the token before it or, at the very start, after it.
        offsets = np.full(len(spaced), -1)
        offsets[: places[0]] = 1
        offsets[places] = places[_heads(doc)] - places
        columns["HEAD"] = offsets.astype(np.uint64)
    elif doc.has_annotation("SENT_START"):
        starts = np.full(len(spaced), -1)
        starts[places[1:]] = doc.to_array("SENT_START").astype(np.int64)[1:]
        starts[0] = 1
        columns["SENT_START"] = starts.astype(np.uint64)
    _fill(spaced, columns)


def _lay_out(doc: Doc, stamp: int) -> _Layout:
    text = doc.text
    cleaned = clean(text, doc.lang_)
    words: list[str] = []
    spaces: list[bool] = []
    sources: list[int] = []
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
    bounds = cleaned.starts.searchsorted(np.column_stack([starts, starts + lengths]))
    done = 0
    for token, (start, end) in enumerate(bounds.tolist() if cleaned.text != text else ()):
        if word := cleaned.text[start:end].strip():
            start = cleaned.text.index(word, start)
            gap = cleaned.text[done:start]
            if "\n" in gap and token > sources[-1] + 1:
                words.append(gap)
                spaces.append(False)
                sources.append(sources[-1] + 1)
            elif gap:
                spaces[-1] = True
            words.append(word)
            spaces.append(False)
            sources.append(token)
            done = start + len(word)
    return _Layout(stamp, cleaned, words, spaces, np.array(sources, np.int64))


def _twin(doc: Doc, layout: _Layout) -> Doc:
    twin, sources = Doc(doc.vocab, words=layout.words, spaces=layout.spaces), layout.sources
    columns = {name: doc.to_array(name)[sources] for name in (*_TAGS, "DEP")}
    for token in np.flatnonzero(twin.to_array("ORTH") != doc.to_array("ORTH")[sources]).tolist():
        word, source = twin[token], doc[sources[token]]
        for name, value in (("NORM", source.norm_), ("LEMMA", source.lemma_)):
            if name == "NORM" and source.norm == source.lex.norm:
                columns[name][token] = word.lex.norm
            elif value:
                plain = word.text if word.is_space else clean(value).text
                columns[name][token] = doc.vocab.strings.add(plain)
    if doc.has_annotation("DEP"):
        columns["HEAD"] = (_kept_heads(doc, sources) - np.arange(len(twin))).astype(np.uint64)
    else:
        given = doc.to_array("SENT_START").astype(np.int64)
        # A sentence that opens with white space opens at its first word.
        opens = np.diff(np.cumsum(given == 1)[sources], prepend=-1) > 0
        columns["SENT_START"] = np.where(opens, 1, given[sources]).astype(np.uint64)
    _fill(twin, columns)
    return twin


def _heads(doc: Doc) -> Ints:
    return np.asarray(np.arange(len(doc)) + doc.to_array("HEAD").astype(np.int64))


def _kept_heads(doc: Doc, sources: Ints) -> Ints:
    """Another parser may have hung a word from white space. It then takes the next head up."""
    place = np.full(len(doc), -1)
    place[sources] = np.arange(len(sources))
    above = _heads(doc)
    heads = above[sources]
    while (lost := (place[heads] < 0) & (above[heads] != heads)).any():
        heads[lost] = above[heads[lost]]
    return np.where(place[heads] < 0, np.arange(len(sources)), place[heads])


def _fill(doc: Doc, columns: dict[str, Any]) -> None:
    if columns:
        table: Any = np.column_stack(list(columns.values()))
        doc.from_array(list(columns), table)
