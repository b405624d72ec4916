"""Each output format as an opening, a piece for each document, and a closing."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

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


class Writer(NamedTuple):
    piece: Callable[[Doc, Document], str | bytes]
    opening: str = ""
    closing: str = ""


def writer_for(format: str, nlp: Language, fields: Sequence[str]) -> Writer:
    """`fields` are the other fields of the run's first record."""
    match format:
        case "text":
            return Writer(lambda doc, _: text.describe(doc))
        case "jsonl":
            return Writer(_json_piece)
        case "csv":
            return _csv_writer(nlp, fields)
        case "html":
            return Writer(lambda doc, _: page.section(doc), page.opening("Events"), page.CLOSING)
        case "tbf" | "tbf-kbp":
            return Writer(lambda doc, _: write_tbf(doc, kbp_only=format == "tbf-kbp"))
        case "conll":
            return Writer(lambda doc, _: write_conll(doc))
        case "spacy":
            return Writer(_docbin_piece)
    raise KeyError(format)


def _docbin_piece(doc: Doc, document: Document) -> bytes:
    if document.fields:
        edit_meta(doc)["fields"] = document.fields
    return pack(doc)


def _json_piece(doc: Doc, document: Document) -> str:
    names = _free_names(document.fields, RECORD_FIELDS)
    passed = dict(zip(names, document.fields.values(), strict=True))
    return json_line({**to_dict(doc), "id": document.id, **passed})


def _csv_writer(nlp: Language, fields: Sequence[str]) -> Writer:
    """The header is written first, so a field that the first record lacks shares a last column."""
    finders: list[Any] = [
        x for _, x in nlp.pipeline if getattr(x, "layer", "") == "event_arguments"
    ]
    roles = sorted({role for finder in finders for role in finder.labels})
    columns = [*EVENT_COLUMNS, *map(role_column, roles)]

    def piece(doc: Doc, document: Document) -> str:
        others = dict(document.fields)
        passed = [others.pop(name, None) for name in fields]
        rows = []
        for event in Findings(doc).table():
            cells = [event.pop(column, None) for column in columns]
            # A rule or a component of the user's may give a role that the model never learned.
            rest = others | {role: fillers for role, fillers in event.items() if fillers}
            rows.append([document.id, *cells, *passed, rest or None])
        return _csv_lines(rows)

    own = [_DOCUMENT_COLUMN, *columns, _OTHER_COLUMN]
    return Writer(piece, _csv_lines([[*own[:-1], *_free_names(fields, own), own[-1]]]))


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
