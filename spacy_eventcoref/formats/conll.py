"""CoNLL-2012, with its trees, named entities, predicates and speakers."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..doc.drafts import Draft
from ..doc.layers import ChainLayer
from ..doc.state import Meta
from ..errors import InputError
from .conll_columns import Columns, Labelled, read_star_column
from .conll_syntax import ConllDocument, ConllRow, parse_conll
from .conll_writing import PART_SEPARATOR, write_conll
from .layout import spaces_for
from .source import Source, plain_name

__all__ = ["read", "read_file", "write_conll"]

_WORD, _TAG, _PARSE, _LEMMA, _FRAMESET, _SENSE, _SPEAKER, _NAME, _ARGUMENTS = range(3, 12)
_ESCAPES = {
    **{"/.": ".", "/?": "?", "/-": "-"},
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
}
_VERSION_SUFFIX = re.compile(r"\.(v\d+_)?(gold|auto)\w*_conll$")


def read(source: Source, *, events: bool = False, automatic: bool = False) -> Iterator[Draft]:
    """`events` reads the chains as events. `automatic` prefers *auto_conll to *gold_conll."""
    preferred = "auto_conll" if automatic else "gold_conll"
    paths = source.in_language(source.files("*_conll", "*.conll"))
    chosen: dict[Path, Path] = {}
    for path in sorted(paths, key=lambda path: not plain_name(path).endswith(preferred)):
        chosen.setdefault(path.with_name(_VERSION_SUFFIX.sub("", plain_name(path))), path)
    for path in sorted(chosen.values()):
        if source.wants(source.split_of(path)):
            yield from read_file(source, path, "event_coref" if events else "entity_coref")


def read_file(source: Source, path: Path, layer: ChainLayer = "entity_coref") -> Iterator[Draft]:
    for document in parse_conll(source.unix_text(path), str(path)):
        part = f"{PART_SEPARATOR}{document.part}" if document.part else ""
        meta: Meta = {"id": (document.name or path.stem) + part, "source": "conll2012"}
        if "/" in document.name:
            meta["genre"] = document.name.partition("/")[0]
        columns = _columns(document, path, source.lang)
        yield columns.draft(f"{path}:{document.line}", meta, document.chains, layer)


def _columns(document: ConllDocument, path: Path, lang: str) -> Columns:
    columns = Columns()
    for rows in document.sentences:
        first, place = len(columns.tags), f"{path}, sentence at line {rows[0].line}"
        words = [_word(row, path, lang) for row in rows]
        columns.sentences.append([word for word, _ in words])
        columns.spaces.append(spaces_for(columns.sentences[-1], lang))
        columns.tags += _cells(rows, _TAG)
        listed = _cells(rows, _LEMMA)
        columns.lemmas += [own or lemma for own, (_, lemma) in zip(listed, words, strict=True)]
        columns.speakers += _cells(rows, _SPEAKER)
        columns.trees += read_star_column(_cells(rows, _PARSE), first, place) or []
        if (names := read_star_column(_cells(rows, _NAME), first, place)) is not None:
            columns.names = columns.names or []
            columns.names += names
        for column in range(_ARGUMENTS, len(rows[0].columns) - 1):
            if spans := read_star_column(_cells(rows, column), first, place):
                columns.predicates.append(_predicate(rows, spans, first))
    return columns


def _cells(rows: list[ConllRow], column: int) -> list[str]:
    """A column, empty where it is absent or a placeholder. The last is always coreference."""
    cells = [row.columns[column] if column < len(row.columns) - 1 else "" for row in rows]
    return ["" if cell in ("-", "_") else cell for cell in cells]


def _word(row: ConllRow, path: Path, lang: str) -> tuple[str, str]:
    """The word and, for Arabic, the lemma that is joined to it."""
    if len(row.columns) < 2:
        raise InputError(f"{path}:{row.line}: this row has no word. Put it in column 4.")
    word, lemma = row.columns[min(_WORD, len(row.columns) - 2)], ""
    if word == "[WORD]":
        raise InputError(
            f"{path}:{row.line}: this is a skeleton file without words. "
            "Fill them in from OntoNotes with the shared task's skeleton2conll script."
        )
    if lang == "ar" and "#" in word[1:]:
        surface, lemma, *_ = word[1:].split("#")
        word = word[0] + surface
    return _ESCAPES.get(word, word), lemma


def _predicate(rows: list[ConllRow], spans: list[Labelled], first: int) -> dict[str, Any]:
    _, start, end = next((span for span in spans if span[0] == "V"), spans[0])
    framesets = _cells(rows, _FRAMESET)
    index = next((i for i in range(start - first, end - first) if framesets[i]), start - first)
    return {
        "token": first + index,
        "lemma": _cells(rows, _LEMMA)[index],
        "frameset": framesets[index],
        "sense": _cells(rows, _SENSE)[index],
        "arguments": [list(span) for span in spans if span[0] != "V"],
    }
