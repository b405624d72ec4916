"""Tell the files that `annotate` wrote from those that it is meant to read."""

import re
from contextlib import suppress
from pathlib import Path

from xopen import xopen

from . import journal

_HEAD_BYTES = 2048
# For output that was redirected, or has lost its journal.
_OPENINGS = (
    r"[^\n]+: (no events\n\n|[\d,]+ events?, [\w,]+ mentioned more than once)",
    r'\{"format_version": \d+, "id": ',
    "document,id,subtype,trigger,start,end,",
    r'<!DOCTYPE html>\n<html lang="en">\n.*?<title>Events</title>\n<style>',
    r"#BeginOfDocument \S+\n(eventcoref\t|#EndOfDocument)",
    r"#begin document \([^\n]*\); part \d{3}\n",
)


def is_earlier_output(path: Path) -> bool:
    # Reading a pipe would take its first lines from the run.
    if not path.is_file():
        return False
    with suppress(Exception):  # Reading it as an input will say what is wrong with it.
        if path.name.lower().endswith((".spacy", ".spacy.gz")) or journal.describes(path):
            return True
        with xopen(path, "rb", threads=0) as file:
            head = file.read(_HEAD_BYTES).decode(errors="replace")
        return any(re.match(opening, head, re.DOTALL) for opening in _OPENINGS)
    return False
