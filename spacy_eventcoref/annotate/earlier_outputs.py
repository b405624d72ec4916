"""Tell the files that our commands wrote from those that they are meant to read."""

import csv
import re
from contextlib import suppress
from pathlib import Path

from xopen import xopen

from . import journal

_HEAD_BYTES = 2048
_RECORD = rb'\{"format_version": \d+, "id": '
# For output that was redirected, or has lost its journal.
_OPENINGS = (
    r"[^\n]+: (no events\n\n|[\d,]+ events?, [\w,]+ mentioned more than once)",
    r'\{"incident_format_version": ',
    "id,subtype,date,trigger,document_count,",
    "document,id,subtype,trigger,start,end,",
    r'<!DOCTYPE html>\n<html lang="en">\n.*?<title>(Events|Incidents)</title>\n<style>',
    r"#BeginOfDocument \S+\n(eventcoref\t|#EndOfDocument)",
    r"#begin document \([^\n]*\); part \d{3}\n",
)


def lacks_details(table: Path) -> bool:
    """Whether it is a CSV file of ours from before the columns of values and sources."""
    with suppress(Exception), xopen(table, encoding="utf-8", newline="", threads=0) as file:
        return next(csv.reader(file))[-1] == "other_fields"
    return False


def is_earlier_output(path: Path, *, but_records: bool = False) -> bool:
    # Reading a pipe would take its first lines from the run.
    if not path.is_file():
        return False
    with suppress(Exception):  # Reading it as an input will say what is wrong with it.
        if path.name.lower().endswith((".spacy", ".spacy.gz")):
            return True
        with xopen(path, "rb", threads=0) as file:
            head = file.read(_HEAD_BYTES)
        if re.match(_RECORD, head):
            return not but_records
        text = head.decode(errors="replace")
        return journal.describes(path) or any(re.match(x, text, re.DOTALL) for x in _OPENINGS)
    return False
