"""Each output format as an opening, a piece for each document, and a closing."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.findings import Findings
from ..doc.layers import Layer
from ..doc.records import RECORD_FIELDS, to_dict
from ..doc.state import edit_meta
from ..doc.table import EVENT_COLUMNS, detail_cells, detail_columns, event_cells, role_column
from ..formats.conll_writing import write_conll
from ..formats.csv_cells import csv_lines
from ..formats.jsonl import json_line
from ..formats.tbf import write_tbf
from ..pipeline.finding import model_of
from ..viewer import page, text
from ..viewer.templates import CLOSING
from .docbins import pack
from .documents import Document

_DOCUMENT_COLUMN = "document"
_OTHER_COLUMN = "other_fields"


class Writer(NamedTuple):
    piece: Callable[[Doc, Document], str | bytes]
    opening: str = ""
    closing: str = ""


def writer_for(format: str, nlp: Language, fields: Sequence[str], *, details: bool) -> Writer:
    """`fields` are the other fields of the run's first record. `details` are CSV's last columns."""
    match format:
        case "text":
            return Writer(lambda doc, _: text.describe(doc))
        case "jsonl":
            return Writer(_json_piece)
        case "csv":
            return _csv_writer(nlp, fields, details)
        case "html":
            return Writer(lambda doc, _: page.section(doc), page.opening("Events"), CLOSING)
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


def _csv_writer(nlp: Language, fields: Sequence[str], details: bool) -> Writer:
    """The header is written first, so a field that the first record lacks shares a last column."""
    roles = labels_of(nlp, "event_arguments")
    columns = [*EVENT_COLUMNS, *map(role_column, roles)]

    def piece(doc: Doc, document: Document) -> str:
        others = dict(document.fields)
        passed = [others.pop(name, None) for name in fields]
        rows = []
        for event in Findings(doc).events:
            row = event_cells(event, sorted({argument.role for argument in event.arguments}))
            cells = [row.pop(column, None) for column in columns]
            # A rule or a component of the user's may give a role that the model never learned.
            rest = others | {role: fillers for role, fillers in row.items() if fillers}
            last = detail_cells(event, roles).values() if details else ()
            rows.append([document.id, *cells, *passed, rest or None, *last])
        return csv_lines(rows)

    own = [_DOCUMENT_COLUMN, *columns, _OTHER_COLUMN]
    header = [*own[:-1], *_free_names(fields, own), own[-1]]
    # These give way, so that a user's field of the same name keeps its column.
    header += _free_names(detail_columns(roles), header, "event") if details else ()
    return Writer(piece, csv_lines([header]))


def labels_of(nlp: Language, layer: Layer) -> list[str]:
    finders: list[Any] = [x for _, x in model_of(nlp).pipeline if getattr(x, "layer", "") == layer]
    return sorted({label for finder in finders for label in finder.labels})


def _free_names(names: Iterable[str], ours: Iterable[str], prefix: str = "input") -> list[str]:
    """A user's field that is named like one of ours becomes input_NAME."""
    names, ours = list(names), set(ours)
    taken, free = {*names, *ours}, []
    for name in names:
        if name in ours:
            while name in taken:
                name = f"{prefix}_{name}"
            taken.add(name)
        free.append(name)
    return free
