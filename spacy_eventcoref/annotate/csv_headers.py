"""Find a table's header, which may stand under a title, without taking a row of data for it."""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Final, NamedTuple

from ..errors import InputError
from .input_records import matching

DELIMITERS: Final = "\t,;|"
NO_DELIMITER: Final = "\x1f"
"""Under a header of one column, a comma in the text parts nothing."""

_LINES_BEFORE_HEADER = 20
_NUMBER = re.compile(r"[\d\W]*\d[\d\W]*")
_SENTENCE = re.compile(r"\S+ \S+.*[.!]['\"”]?|.+[。！]", re.DOTALL)
_LONGEST_NAME = 4


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    line: int


def read_header(lines: Iterator[str], name: str, text_field: str) -> Header:
    above: list[str] = []
    header = find_header(lines, text_field, above)
    if header is None:
        tables = (first_row([line]) for line in above)
        columns = next((table.names for table in tables if table), None)
        first = next((line.strip() for line in above if line.strip()), "")
        found = f", only {columns}" if columns else f": it begins {first[:80]!r}"
        raise InputError(
            f"{name} has no column {text_field!r}{found}. Name the column that holds the text "
            "with --text-field, and put the header on the first line."
        )
    if any(map(_says_something, above)):
        message = f"{name}: the header is on line {header.line}; reading from there."
        warnings.warn(message, stacklevel=1)
    return header


def find_header(lines: Iterator[str], text_field: str, above: list[str]) -> Header | None:
    """Reads up to the line that names the text's column, and adds those before it to `above`."""
    for line in islice(lines, _LINES_BEFORE_HEADER):
        header = _naming(text_field, line, len(above) + 1)
        if header and not _is_data(header, above):
            return header
        above.append(line)
    return None


def first_row(lines: Sequence[str]) -> Header | None:
    """The first line that is not blank, if it reads like the names of several columns."""
    number, line = next(((n, x) for n, x in enumerate(lines, 1) if _says_something(x)), (0, ""))
    for delimiter in DELIMITERS:
        names = [cell.strip() for cell in cells_of(line, delimiter)]
        is_prose = delimiter != "\t" and f"{delimiter} " in line
        if sum(map(bool, names)) > 1 and are_names(names) and not is_prose:
            return Header(names, delimiter, number)
    return None


def are_names(cells: Sequence[str], longest: int = _LONGEST_NAME) -> bool:
    return not any(
        len(cell.split()) > longest or _NUMBER.fullmatch(cell) or _SENTENCE.fullmatch(cell)
        for cell in cells
    )


def cells_of(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return []


def _says_something(line: str) -> bool:
    return bool(line.strip(f"{DELIMITERS} \r\n")) and not line.lstrip('"').startswith("sep=")


def _naming(text_field: str, line: str, number: int) -> Header | None:
    edge = f"[{DELIMITERS}]"
    name = rf'("?)\s*{re.escape(text_field.strip())}\s*\1'
    column = re.search(rf"(?:^|{edge})[^\S\t]*{name}\s*?(?:{edge}|$)", line, re.IGNORECASE)
    if column is None:
        return None
    delimiter = NO_DELIMITER
    with suppress(csv.Error):
        # Other columns' names may hold any mark, as in "Price, EUR", and would mislead it.
        delimiter = csv.Sniffer().sniff(column[0], DELIMITERS).delimiter
    names: list[str] = []
    for cell in map(str.strip, cells_of(line, delimiter)):
        while cell and cell in names:
            cell += "_"
        names.append(cell)
    return None if matching(names, text_field) is None else Header(names, delimiter, number)


def _is_data(header: Header, above: list[str]) -> bool:
    """Whether the column's name is only a value here, as in `1,text,Rebels attacked Homs.`"""
    if "".join(above).count('"') % 2:
        return True
    has_number, has_sentence = (any(map(x.fullmatch, header.names)) for x in (_NUMBER, _SENTENCE))
    rows = [
        line
        for line in above
        if len(cells := cells_of(line, header.delimiter)) >= len(header.names)
        and sum(bool(cell.strip()) for cell in cells) >= max(2, sum(map(bool, header.names)) - 1)
    ]
    if not rows:
        return has_number and has_sentence
    # A title may have as many cells as the header, but a title is prose or is set apart.
    follows_a_table = _says_something(above[-1]) and any(first_row([line]) for line in rows)
    return has_number or has_sentence or follows_a_table
