"""Which line breaks end a sentence, and which only wrap one."""

import re
from itertools import pairwise
from typing import Final

from ..chinese import HAN

TURN: Final = re.compile(
    r"^[ \t]*(?:[A-Z][\w.'’-]* ){0,3}([A-Z][\w.'’-]*(?= ?:\s)|(?<=\n)[" + HAN + "]{2,5}(?=[:：]))",
    flags=re.M,
)
"""A transcript's line starts with a name and a colon. So do Chinese headlines, which are none."""

_SHORT_LINE = 0.75
_WIDEST_WRAP = 120
# Chinese is wrapped between any two characters.
_FIRST_WORD = re.compile(r"\S[^\s\u2e80-\u9fff\uff00-\uffef]*")
_SENTENCE_ENDS = ".!?…)]\"”'’—-"


def layout_breaks(text: str) -> set[int]:
    """The offsets of the words that begin a sentence because of the line break before them.

    A blank line ends a sentence, and so do a new turn and the end of a short line such as a
    headline; the line breaks of hard-wrapped text do not.
    """
    lines = text.splitlines(keepends=True)
    width = max((len(line.rstrip()) for line in lines), default=0)
    turns = _turns(lines)
    breaks, offset = set(), 0
    above = None
    for number, line in enumerate(lines):
        word = _FIRST_WORD.search(line)
        if word and above is not None:
            word_would_fit = above + len(word[0]) < _SHORT_LINE * width
            is_short = (word_would_fit or width > _WIDEST_WRAP) and not word[0][0].islower()
            if is_short or not above or number in turns:
                breaks.add(offset + word.start())
        if word or above is not None:
            above = len(line.rstrip())
        offset += len(line)
    return breaks


def _turns(lines: list[str]) -> set[int]:
    """The numbers of the lines that open a turn. A single one may have been wrapped so."""
    turns = {
        number
        for number, (above, line) in enumerate(pairwise(["", *lines]))
        if ":" in line
        and TURN.match(" ".join(line.split()) + " ")
        and above.rstrip()[-1:] in _SENTENCE_ENDS
    }
    return turns if len(turns) > 1 else set()
