"""Documents from the rows of a CSV or TSV file."""

import csv
import re
import warnings
from collections.abc import Iterator

from ..errors import InputError
from .csv_headers import NO_DELIMITER, Header, read_header
from .documents import Document
from .input_records import FieldNames, check_decoded, document_of, matching
from .streams import MAX_LINE


def read_csv(lines: Iterator[str], name: str, names: FieldNames) -> Iterator[Document | InputError]:
    header = read_header(lines, name, names.text)
    text_column = header.names.index(matching(header.names, names.text) or "")
    for number, source, cells in _rows(lines, name, header, text_column):
        place = f"{name}, line {number}"
        if isinstance(cells, csv.Error):
            extent = f" and the {len(source) - 1} after it" if len(source) > 1 else ""
            yield InputError(
                f"{place}{extent}: {cells}. Put the cell in quotation marks, and double those "
                "in it."
            )
        elif any(cell.strip() for cell in cells):
            try:
                check_decoded("".join(source), place)
                yield document_of(_record(header, cells, place), place, f"{name}:{number}", names)
            except InputError as error:
                yield error


def _rows(
    lines: Iterator[str], name: str, header: Header, text_column: int
) -> Iterator[tuple[int, list[str], list[str] | csv.Error]]:
    """Each row's first line number, its lines, and its cells."""
    number = header.line + 1
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        size = 0
        for line in lines:
            size = len(line) + (size if taken else 0)
            if size >= MAX_LINE:
                raise InputError(
                    f"{name}, line {number}: the row does not end, so the rest of the file "
                    "was not read. Look for a quotation mark that is not closed."
                )
            taken.append(line)
            yield line

    csv.field_size_limit(MAX_LINE)
    rows = csv.reader(remembered(), delimiter=header.delimiter, strict=True, skipinitialspace=True)
    while True:
        number += len(taken)
        taken.clear()
        cells: list[str] | csv.Error
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            cells = error
        # Tab-separated files are often written with no quoting: "Run," she said.
        is_broken = isinstance(cells, csv.Error)
        may_be_bare = header.delimiter in ("\t", NO_DELIMITER) or not is_broken
        if len(taken) == 1:
            width = len(_bare_cells(taken[0], header.delimiter))
            is_bare = is_broken and may_be_bare and width == len(header.names)
        else:
            place = f"{name}, line {number}"
            is_bare = may_be_bare and _swallows_rows(taken, header, text_column, place)
        if is_bare:
            for at, line in enumerate(taken, start=number):
                yield at, [line], _bare_cells(line, header.delimiter)
        else:
            yield number, taken, cells


def _bare_cells(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)


def _swallows_rows(lines: list[str], header: Header, text_column: int, place: str) -> bool:
    """Whether a cell of several lines comes of an unpaired quote: each is a whole row by itself."""
    if header.delimiter == NO_DELIMITER:
        return False
    first, *others = (_row_shape(line, header, text_column) for line in lines if line.strip())
    if not (first and any(others)):
        return False
    if all(others) if header.delimiter == "\t" else all(shape == first for shape in others):
        message = f"{place} has an unpaired quotation mark. It is kept as text, a row to a line."
        warnings.warn(message, stacklevel=1)
        return True
    if first in others:
        warnings.warn(
            f"{place}: a quoted cell runs over {len(lines)} lines, some of which look like rows. "
            "If they are, pair the quotation mark.",
            stacklevel=1,
        )
    return False


def _row_shape(line: str, header: Header, text_column: int) -> list[str] | None:
    """The cells beside the text, with 9 for a number and a for words. None if it is no row."""
    cells = _bare_cells(line, header.delimiter)
    if len(cells) != len(header.names) or not cells[0].strip():
        return None
    # In prose, a comma comes before a space, at the end of a line or within a number.
    mark = re.escape(header.delimiter)
    if header.delimiter != "\t" and re.search(rf"{mark}(\s|\d{{3}}\b)", line):
        return None
    del cells[text_column]
    return [re.sub(r"\d+", "9", re.sub(r"[^\W\d]+( [^\W\d]+)*", "a", cell)) for cell in cells]


def _record(header: Header, cells: list[str], place: str) -> dict[str, str]:
    width = len(header.names)
    if any(cell.strip() for cell in cells[width:]):
        raise InputError(
            f"{place} has {len(cells)} cells, but the header has {width}. Put a cell that "
            "holds the delimiter in quotation marks."
        )
    pairs = enumerate(zip(header.names, cells, strict=False), start=1)
    return {name or f"column_{at}": cell for at, (name, cell) in pairs if name or cell}
