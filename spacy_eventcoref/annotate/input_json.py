"""Documents from JSONL and JSON files."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ..errors import InputError
from ..formats.files import parse_json
from .documents import Document, too_long
from .input_records import FieldNames, check_decoded, document_of
from .streams import MAX_LINE

_OPENS_ONE_VALUE = re.compile(r"\s*(\[\s*\{|(\[|\[\]|\{)\s*$)")


def read_json(
    lines: Iterator[str], name: str, names: FieldNames
) -> Iterator[Document | InputError]:
    """A record a line; or, as the first line shows, a list of records or one indented record."""
    blanks, first = next(((n, line) for n, line in enumerate(lines) if line.strip()), (0, ""))
    # The blank lines stay, so that messages count lines rightly.
    lines = chain(["\n"] * blanks, [first], lines)
    yield from (_read_value if _OPENS_ONE_VALUE.match(first) else _read_lines)(lines, name, names)


def _read_lines(
    lines: Iterable[str], name: str, names: FieldNames
) -> Iterator[Document | InputError]:
    for number, line in enumerate(lines, start=1):
        place = f"{name}, line {number}"
        try:
            if len(line) >= MAX_LINE:
                raise too_long(place)
            if line.strip():
                check_decoded(line, place)
                yield document_of(parse_json(line, place), place, f"{name}:{number}", names)
        except InputError as error:
            yield error


def _read_value(
    lines: Iterable[str], name: str, names: FieldNames
) -> Iterator[Document | InputError]:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        if (size := size + len(line)) >= MAX_LINE:
            raise InputError(f"{name} is too large to read at once. Write one record a line.")
    text = "".join(parts)
    check_decoded(text, name)
    value = parse_json(text, name)
    for number, record in enumerate(value if isinstance(value, list) else [value], start=1):
        try:
            yield document_of(record, f"{name}, record {number}", f"{name}:{number}", names)
        except InputError as error:
            yield error
