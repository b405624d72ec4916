"""Each output format of `link`, as pieces of bytes."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ..formats.csv_cells import csv_lines
from ..formats.jsonl import json_line
from ..incidents.incident import Incident
from ..incidents.records import incident_record, incident_rows
from ..viewer.timeline import timeline

_LINES_AT_ONCE = 1_000


def pieces_of(incidents: Sequence[Incident], format: str) -> Iterator[bytes]:
    if format == "html":
        lines = iter([timeline(incidents)])
    elif format == "csv":
        lines = (csv_lines([row]) for row in incident_rows(incidents))
    else:
        lines = (json_line(incident_record(incident)) for incident in incidents)
    while piece := "".join(islice(lines, _LINES_AT_ONCE)):
        yield piece.encode(errors="backslashreplace")
