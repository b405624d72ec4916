"""What an input holds, by its suffix or its first lines."""

import csv
import re
import warnings
from contextlib import suppress
from itertools import islice
from pathlib import Path

from .csv_headers import are_names, find_header, first_row
from .streams import Stream

_KINDS = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
}
_COMPRESSION = re.compile(r"\.(gz|bz2|xz|zst)$")
_OPENS_RECORD = re.compile(r'\s*((\[\s*)?\{\s*"|[\[{]\s*$)')
_IS_ASIDE = re.compile(r"\s*(#|//|```|$)")
_OPENS_PAGE = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?"
    r"<(!doctype html|html|head|body|meta|article|section|div|p|h[1-6])[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_ROWS_CHECKED = 5


def kind_of(path: Path, stream: Stream, text_field: str) -> str:
    suffix = Path(_COMPRESSION.sub("", path.name.lower())).suffix
    if suffix in _KINDS:
        return _KINDS[suffix]
    lines = stream.first_lines()
    if _OPENS_PAGE.match("".join(lines)):
        kind = "html"
    elif _has_json_records(lines):
        kind = "jsonl"
    elif _is_table(lines, text_field):
        kind = "csv"
    else:
        return "text"
    # Exports are often named .txt, but the name did promise prose.
    if suffix == ".txt":
        warnings.warn(
            f"{stream.name} looks like {kind}, and is read as such. If it is one plain text, give "
            "--input-format text.",
            stacklevel=1,
        )
    return kind


def _has_json_records(lines: list[str]) -> bool:
    """Even if some are broken: to read the whole file as one text would be worse."""
    opens = [bool(_OPENS_RECORD.match(line)) for line in lines if not _IS_ASIDE.match(line)]
    return bool(opens) and (opens[0] or 2 * sum(opens) > len(opens))


def _is_table(lines: list[str], text_field: str) -> bool:
    """With or without the text's column: its absence then gets an error."""
    named = find_header(iter(lines), text_field, [])
    header = named or first_row(lines)
    if header is None or len(header.names) < 2:
        return False
    # Wrapped prose may have the line "text," further down.
    if header.line > 1 and sum(map(bool, header.names)) < 2:
        return False
    widths = []
    with suppress(csv.Error):
        rows = csv.reader(lines[header.line :], delimiter=header.delimiter, skipinitialspace=True)
        widths = [len(row) for row in islice(filter(any, rows), _ROWS_CHECKED)]
    fitting = widths.count(len(header.names))
    if not named:
        return 0 < fitting == len(widths)
    # "The image, text, and sound were lost." has the word between two commas too.
    is_spaced = header.delimiter != "\t" and f"{header.delimiter} " in lines[header.line - 1]
    return not is_spaced or (are_names(header.names, 1) and 2 * fitting >= len(widths))
