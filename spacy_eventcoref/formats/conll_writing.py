"""Write a Doc's chains as CoNLL-2012."""

import re
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Token

from ..doc.groups import Groups
from ..doc.layers import MENTIONS_OF, ChainLayer, with_singletons
from ..doc.state import read_meta
from .conll_columns import Labelled, write_star_column
from .conll_syntax import BEGIN_MARKER, END_MARKER

PART_SEPARATOR = "#part"

_PART = re.compile(rf"(.+){PART_SEPARATOR}([1-9][0-9]*)")


def write_conll(doc: Doc, layer: ChainLayer = "event_coref", *, singletons: bool = True) -> str:
    """One document with the chains of `layer`. White-space tokens get no row."""
    doc_id = " ".join(str(read_meta(doc).get("id", "document")).split())
    match = _PART.fullmatch(doc_id)
    name, part = (match[1], int(match[2])) if match else (doc_id, 0)
    rows = _Rows(doc)
    columns = [
        [_cell(word.text) for word in rows.words],
        [_cell(word.tag_) for word in rows.words],
        *_annotation_columns(doc, rows),
    ]
    chains = _chain_column(rows, _chains(doc, rows, layer, singletons, doc_id))
    predicates = {
        predicate["token"]: predicate for predicate in read_meta(doc).get("predicates", ())
    }
    lines = [f"{BEGIN_MARKER} ({name}); part {part:03}"]
    for start, end in rows.sentences():
        present = [predicates[word.i] for word in rows.words[start:end] if word.i in predicates]
        roles = [_role_column(rows, predicate, start, end) for predicate in present]
        for row in range(start, end):
            cells = [column[row] for column in columns] + [role[row - start] for role in roles]
            lines.append("\t".join([_cell(name), str(part), str(row - start), *cells, chains[row]]))
        lines.append("")
    return "\n".join([*lines, END_MARKER, ""])


class _Rows:
    """The tokens that get a row."""

    def __init__(self, doc: Doc) -> None:
        self.words: list[Token] = [token for token in doc if not token.is_space]
        self._indices = [word.i for word in self.words]
        self._doc = doc

    def of(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._indices, start), bisect_left(self._indices, end)

    def labelled(self, spans: Iterable[Sequence[Any]]) -> list[Labelled]:
        found = [(str(label), *self.of(start, end)) for label, start, end in spans]
        return [span for span in found if span[1] < span[2]]

    def sentences(self) -> Iterator[tuple[int, int]]:
        starts = {self.of(token.i, token.i)[0] for token in self._doc if token.is_sent_start}
        return pairwise(sorted(starts | {0, len(self.words)}))


def _cell(value: object) -> str:
    return re.sub(r"\s", "_", str(value)) or "-"


def _annotation_columns(doc: Doc, rows: _Rows) -> list[list[str]]:
    """From the parse bit to the named entity."""
    meta, length = read_meta(doc), len(rows.words)
    absent = ["-"] * length
    predicates = {predicate["token"]: predicate for predicate in meta.get("predicates", ())}
    senses = [predicates.get(word.i, {}) for word in rows.words]
    speakers, offsets = list(absent), [word.idx for word in rows.words]
    for turn in meta.get("speakers", ()):
        start, end = bisect_left(offsets, turn["start"]), bisect_left(offsets, turn["end"])
        speakers[start:end] = [_cell(turn["speaker"])] * (end - start)
    # A name that crosses a sentence break cannot be bracketed.
    names = [e for e in doc.ents if not any(token.is_sent_start for token in e[1:])]
    name_spans = rows.labelled((name.label_, name.start, name.end) for name in names)
    return [
        write_star_column(rows.labelled(meta["trees"]), length) if "trees" in meta else absent,
        [_cell(word.lemma_) for word in rows.words],
        [_cell(predicate.get("frameset", "")) for predicate in senses],
        [_cell(predicate.get("sense", "")) for predicate in senses],
        speakers,
        write_star_column(name_spans, length) if doc.has_annotation("ENT_IOB") else absent,
    ]


def _role_column(rows: _Rows, predicate: dict[str, Any], start: int, end: int) -> list[str]:
    token = predicate["token"]
    spans = rows.labelled([*predicate.get("arguments", ()), ("V", token, token + 1)])
    shifted = [(label, first - start, last - start) for label, first, last in spans]
    return write_star_column(sorted(shifted, key=lambda span: (span[1], -span[2])), end - start)


def _chains(
    doc: Doc, rows: _Rows, layer: ChainLayer, singletons: bool, doc_id: str
) -> list[list[tuple[int, int]]]:
    """Without what brackets cannot say: a span twice, or two of one chain that cross."""
    found = Groups(doc)
    groups = with_singletons(found.mentions(MENTIONS_OF[layer]), found.chains(layer))
    chains: list[list[tuple[int, int]]] = [[] for _ in groups]
    taken: set[tuple[int, int]] = set()
    omitted = []
    # A span that two mentions share goes to a chain before a singleton.
    for group, chain in sorted(zip(groups, chains, strict=True), key=lambda pair: len(pair[0]) < 2):
        enclosing_ends: list[int] = []
        for mention in group if singletons or len(group) > 1 else ():
            start, end = span = rows.of(mention.start, mention.end)
            enclosing_ends = [other for other in enclosing_ends if other > start]
            if start == end or span in taken or any(other < end for other in enclosing_ends):
                omitted.append(mention.id)
            else:
                taken.add(span)
                chain.append(span)
                enclosing_ends.append(end)
    if omitted:
        warnings.warn(
            f"{doc_id}: CoNLL cannot hold mentions that repeat a span or cross another of their "
            f"chain, so these are left out: {', '.join(omitted)}. JSONL keeps them.",
            stacklevel=3,
        )
    return [chain for chain in chains if len(chain) > (0 if singletons else 1)]


def _chain_column(rows: _Rows, chains: list[list[tuple[int, int]]]) -> list[str]:
    brackets: list[list[str]] = [[] for _ in rows.words]
    for number, chain in enumerate(chains):
        for start, end in chain:
            if end - start == 1:
                brackets[start].append(f"({number})")
            else:
                brackets[start].append(f"({number}")
                brackets[end - 1].append(f"{number})")
    return ["|".join(cell) or "-" for cell in brackets]
