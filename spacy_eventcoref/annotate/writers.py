"""Each output format as an opening, a piece for each document, and a closing."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, Final

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.findings import Findings
from ..doc.records import RECORD_FIELDS, to_dict
from ..doc.state import edit_meta
from ..doc.views import EVENT_COLUMNS, role_column
from ..formats.conll_writing import write_conll
from ..formats.jsonl import json_line
from ..formats.tbf import write_tbf
from ..viewer import page, text
from .docbins import pack
from .documents import Document

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_DOCUMENT_COLUMN = "document"
_OTHER_COLUMN = "other_fields"


class Writer:
    """`fields` are the other fields of the run's first record."""

    def __init__(self, nlp: Language, fields: Sequence[str]) -> None:
        self._nlp, self._fields = nlp, fields

    def opening(self) -> str:
        return ""

    def piece(self, doc: Doc, document: Document) -> str | bytes:
        raise NotImplementedError

    def closing(self) -> str:
        return ""


class _Text(Writer):
    def piece(self, doc: Doc, document: Document) -> str:
        return text.describe(doc)


class _Html(Writer):
    def opening(self) -> str:
        return page.opening("Events")

    def piece(self, doc: Doc, document: Document) -> str:
        return page.section(doc)

    def closing(self) -> str:
        return page.CLOSING


class _Tbf(Writer):
    def piece(self, doc: Doc, document: Document) -> str:
        return write_tbf(doc)


class _Conll(Writer):
    def piece(self, doc: Doc, document: Document) -> str:
        return write_conll(doc)


class _DocBin(Writer):
    def piece(self, doc: Doc, document: Document) -> bytes:
        if document.fields:
            edit_meta(doc)["fields"] = document.fields
        return pack(doc)


class _JsonLines(Writer):
    def piece(self, doc: Doc, document: Document) -> str:
        names = _free_names(document.fields, RECORD_FIELDS)
        passed = dict(zip(names, document.fields.values(), strict=True))
        return json_line({**to_dict(doc), "id": document.id, **passed})


class _Csv(Writer):
    """The header is written first, so a field that the first record lacks shares a last column."""

    def opening(self) -> str:
        own = [_DOCUMENT_COLUMN, *self._event_columns(), _OTHER_COLUMN]
        return _csv_lines([[*own[:-1], *_free_names(self._fields, own), own[-1]]])

    def piece(self, doc: Doc, document: Document) -> str:
        columns, others = self._event_columns(), dict(document.fields)
        passed = [others.pop(name, None) for name in self._fields]
        rows = []
        for event in Findings(doc).table():
            cells = [event.pop(column, None) for column in columns]
            # A rule or a component of the user's may give a role that the model never learned.
            rest = others | {role: fillers for role, fillers in event.items() if fillers}
            rows.append([document.id, *cells, *passed, rest or None])
        return _csv_lines(rows)

    def _event_columns(self) -> list[str]:
        finders: list[Any] = [
            component
            for _, component in self._nlp.pipeline
            if getattr(component, "layer", None) == "event_arguments"
        ]
        roles = sorted({role for finder in finders for role in finder.labels})
        return [*EVENT_COLUMNS, *map(role_column, roles)]


WRITERS: Final[dict[str, type[Writer]]] = {
    "text": _Text,
    "jsonl": _JsonLines,
    "csv": _Csv,
    "html": _Html,
    "tbf": _Tbf,
    "conll": _Conll,
    "spacy": _DocBin,
}


def _free_names(names: Iterable[str], ours: Iterable[str]) -> list[str]:
    """A user's field that is named like one of ours becomes input_NAME."""
    names, ours = list(names), set(ours)
    taken, free = {*names, *ours}, []
    for name in names:
        if name in ours:
            while name in taken:
                name = f"input_{name}"
            taken.add(name)
        free.append(name)
    return free


def _csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(map(_cell, row) for row in rows)
    return lines.getvalue()


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run it; the apostrophe keeps it text.
    is_formula = _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value.replace("\0", "\ufffd")
