"""Documents from the records of JSONL, JSON and CSV files."""

import csv
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from ..formats.files import parse_json
from .documents import MAX_CHARACTERS, Document, too_long
from .streams import MAX_LINE, UNDECODED

_DELIMITERS = ",;\t|"
# Under a header of one column, a comma in the text parts nothing.
_NO_DELIMITER = "\x1f"
_LINES_BEFORE_HEADER = 20
_OPENS_ONE_VALUE = re.compile(r"\s*(\[\s*\{|(\[|\[\]|\{)\s*$)")
_OPENS_RECORD = re.compile(r'(\[\s*)?\{\s*"|[\[{]\s*$')


@dataclass(frozen=True)
class FieldNames:
    text: str = "text"
    id: str | None = None
    """None takes "id" where there is one, and else the record's file and line."""


def _read_json_lines(
    lines: Iterable[str], name: str, names: FieldNames
) -> Iterator[Document | InputError]:
    for number, line in enumerate(lines, start=1):
        place = f"{name}, line {number}"
        try:
            if len(line) >= MAX_LINE:
                raise too_long(place)
            if line.strip():
                _check_decoded(line, place)
                yield _document(parse_json(line, place), place, f"{name}:{number}", names)
        except InputError as error:
            yield error


def read_json(
    lines: Iterator[str], name: str, names: FieldNames
) -> Iterator[Document | InputError]:
    """A record a line; or, as the first line shows, a list of records or one indented record."""
    first = next(lines, "")
    if not _OPENS_ONE_VALUE.match(first):
        yield from _read_json_lines(chain([first], lines), name, names)
        return
    parts, size = [], 0
    for line in chain([first], lines):
        parts.append(line)
        if (size := size + len(line)) >= MAX_LINE:
            raise InputError(f"{name} is too large to read at once. Write one record a line.")
    text = "".join(parts)
    _check_decoded(text, name)
    value = parse_json(text, name)
    for number, record in enumerate(value if isinstance(value, list) else [value], start=1):
        try:
            yield _document(record, f"{name}, record {number}", f"{name}:{number}", names)
        except InputError as error:
            yield error


def read_csv(lines: Iterator[str], name: str, names: FieldNames) -> Iterator[Document | InputError]:
    header, delimiter, number = _find_header(lines, name, names.text)
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        size = 0
        for line in lines:
            size = len(line) + (size if taken else 0)
            if size >= MAX_LINE:
                raise InputError(
                    f"{name}, line {number + 1}: the row does not end, so the rest of the file "
                    "was not read. Look for a quotation mark that is not closed."
                )
            taken.append(line)
            yield line

    csv.field_size_limit(MAX_LINE)
    rows = csv.reader(remembered(), delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        number += len(taken)
        taken.clear()
        place = f"{name}, line {number + 1}"
        try:
            cells = _next_row(rows, taken, delimiter, len(header), place)
            if cells is None:
                return
            if any(cell.strip() for cell in cells):
                _check_decoded("".join(taken), place)
                record = _record(header, cells, place)
                yield _document(record, place, f"{name}:{number + 1}", names)
        except InputError as error:
            yield error


def looks_like_json(line: str) -> bool:
    """Even if this line is broken: to read the whole file as one text would be worse."""
    return bool(_OPENS_RECORD.match(line))


def looks_like_csv(line: str, text_field: str) -> bool:
    found = _as_header(line, text_field)
    return found is not None and len(found[0]) > 1


def _check_decoded(text: str, place: str) -> None:
    if UNDECODED.search(text):
        raise InputError(
            f"{place}: the encoding is ambiguous, or some bytes are damaged. Name the encoding "
            "with --encoding (such as cp1252 or gb18030)."
        )


def _find_header(lines: Iterator[str], name: str, text_field: str) -> tuple[list[str], str, int]:
    """The column names, the delimiter and the header's line. A title may stand above it."""
    above: list[str] = []
    for line in islice(lines, _LINES_BEFORE_HEADER):
        if found := _as_header(line, text_field):
            if any(x.strip(f"{_DELIMITERS} \r\n") and not x.startswith("sep=") for x in above):
                message = f"{name}: the header is on line {len(above) + 1}; reading from there."
                warnings.warn(message, stacklevel=1)
            return *found, len(above) + 1
        above.append(line)
    first = next((line.strip() for line in above if line.strip()), "")
    raise InputError(
        f"{name} has no column {text_field!r}: it begins {first[:80]!r}. Name the column that "
        "holds the text with --text-field."
    )


def _as_header(line: str, text_field: str) -> tuple[list[str], str] | None:
    edge = f"[{_DELIMITERS}]"
    name = rf'("?)\s*{re.escape(text_field.strip())}\s*\1'
    column = re.search(rf"(?:^|{edge})[^\S\t]*{name}\s*?(?:{edge}|$)", line, re.IGNORECASE)
    if column is None:
        return None
    delimiter = _NO_DELIMITER
    with suppress(csv.Error):
        # Other columns' names may hold any mark, as in "Price, EUR", and would mislead it.
        delimiter = csv.Sniffer().sniff(column[0], _DELIMITERS).delimiter
    with suppress(csv.Error):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if _matching(cells, text_field) is not None:
            return _distinct([cell.strip() for cell in cells]), delimiter
    return None


def _distinct(header: list[str]) -> list[str]:
    names: list[str] = []
    for name in header:
        while name and name in names:
            name += "_"
        names.append(name)
    return names


def _next_row(
    rows: Iterator[list[str]], taken: list[str], delimiter: str, width: int, place: str
) -> list[str] | None:
    try:
        return next(rows, None)
    except csv.Error as error:
        # Tab-separated files are often written with no quoting: "Run," she said.
        cells = taken[0].rstrip("\r\n").split(delimiter)
        if len(taken) == 1 and len(cells) == width and delimiter in ("\t", _NO_DELIMITER):
            return cells
        extent = f" and the {len(taken) - 1} after it" if len(taken) > 1 else ""
        raise InputError(
            f"{place}{extent}: {error}. Put the cell in quotation marks, and double those in it."
        ) from None


def _record(header: list[str], cells: list[str], place: str) -> dict[str, str]:
    if any(cell.strip() for cell in cells[len(header) :]):
        raise InputError(
            f"{place} has {len(cells)} cells, but the header has {len(header)}. Put a cell that "
            "holds the delimiter in quotation marks."
        )
    pairs = enumerate(zip(header, cells, strict=False), start=1)
    return {name or f"column_{at}": cell for at, (name, cell) in pairs if name or cell}


def _matching(keys: Iterable[str], wanted: str) -> str | None:
    """The key itself, else one that differs only in case or the spaces around it."""
    close = [key for key in keys if key.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in close else next(iter(close), None)


def _document(record: Any, place: str, default_id: str, names: FieldNames) -> Document:
    if not isinstance(record, dict):
        raise InputError(f'{place} is no JSON object. Write {{"{names.text}": "..."}}.')
    fields = dict(record)
    record_id = fields.pop(_matching(fields, names.id or "id"), None)
    if record_id in (None, ""):
        if names.id is not None:
            raise InputError(f"{place} has no {names.id!r}. Add one, or correct --id-field.")
        record_id = default_id
    else:
        if type(record_id) not in (str, int):
            record_id = json.dumps(record_id, ensure_ascii=False)
        place += f", id {record_id!r}"
    text_key = _matching(fields, names.text)
    if text_key is None:
        raise InputError(
            f"{place} has no field {names.text!r}, only {list(record)}. Name the field that "
            "holds the text with --text-field."
        )
    text = fields.pop(text_key)
    if not isinstance(text, str):
        raise InputError(f"{place}: {text_key!r} must be a string, not {json.dumps(text)[:40]}.")
    if len(text) > MAX_CHARACTERS:
        raise too_long(place)
    try:
        f"{text}{record_id}".encode()
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise InputError(f"{place} has {half}, half of a surrogate pair. Remove it.") from None
    return Document(record_id, text, place, fields)
