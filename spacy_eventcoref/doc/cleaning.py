"""Undo what saving did to a text, and remember where each character came from."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..chinese import HAN, standard
from .line_breaks import layout_breaks

# Soft hyphens, zero-width spaces, word joiners, byte order marks, NUL padding, DOS's end-of-file
# mark, and the colour codes of text that was copied from a terminal.
_INVISIBLE = re.compile(r"[\xad\u200b\u2060\ufeff\x00\x1a]+|\x1b\[[\d;]*m")
_LONG_PUNCTUATION = re.compile(r"(?:[^\w\s]|_){100}(?=\S)")
_NON_ASCII_RUN = re.compile(r"[\x00-\x7f]?[^\x00-\x7f]+")
_UNUSUAL_SPACE = re.compile(r"\s{2,}|[^\S ]|\A | \Z")
# Between Chinese characters a space parts the clauses of a headline. Elsewhere it is a habit.
_IDLE_SPACE = re.compile(rf" (?<![{HAN}] (?=[{HAN}]))(?<![!-~] (?=[!-~]))")


@dataclass(frozen=True)
class CleanText:
    text: str
    starts: Ints
    """Where in the original each character begins."""
    ends: Ints

    def replace(self, pattern: re.Pattern[str], by: Callable[[re.Match[str]], str]) -> "CleanText":
        return self.edit([(*match.span(), by(match)) for match in pattern.finditer(self.text)])

    def edit(self, edits: list[tuple[int, int, str]]) -> "CleanText":
        """Each new piece shares out the characters that it replaces; its last takes the rest."""
        pieces, firsts, lasts, done = [], [], [], 0
        for start, end, new in [*edits, (len(self.text), len(self.text), "")]:
            pieces += [self.text[done:start], new]
            sources = np.minimum(np.arange(done, start + len(new)), end - 1)
            firsts.append(sources)
            lasts.append(np.append(sources[:-1], end - 1) if new else sources)
            done = end
        first, last = np.concatenate(firsts), np.concatenate(lasts)
        return CleanText("".join(pieces), self.starts[first], self.ends[last])


def clean(text: str, lang: str = "") -> CleanText:
    """Composed accents, single spaces, and a blank line wherever the layout ends a sentence.

    Chinese also gets its standard spelling.
    """
    found = CleanText(text, np.arange(len(text)), np.arange(len(text)) + 1)
    found = found.replace(_INVISIBLE, lambda match: "")
    if not unicodedata.is_normalized("NFC", found.text):
        found = found.edit(_compositions(found.text))
    breaks = layout_breaks(found.text)
    found = found.replace(_UNUSUAL_SPACE, lambda match: _plain_space(match, breaks))
    if lang == "zh":
        return replace(found, text=standard(found.text)).replace(_IDLE_SPACE, lambda match: "")
    # spaCy's tokenizer takes quadratic time over punctuation that no space interrupts.
    return found.replace(_LONG_PUNCTUATION, lambda match: f"{match[0]} ")


def _compositions(text: str) -> list[tuple[int, int, str]]:
    edits = []
    for run in _NON_ASCII_RUN.finditer(text):
        start = run.start()
        for end in range(start + 1, run.end() + 1):
            if end < run.end() and _attaches(text[end]):
                continue
            composed = unicodedata.normalize("NFC", text[start:end])
            # A few letters grow under NFC; a token could then begin inside one of the original.
            if composed != text[start:end] and len(composed) <= end - start:
                edits.append((start, end, composed))
            start = end
    return edits


def _attaches(character: str) -> bool:
    """Marks do, and so do the vowel and the final consonant of a Korean syllable."""
    return unicodedata.category(character).startswith("M") or "\u1161" <= character <= "\u11c2"


def _plain_space(match: re.Match[str], breaks: set[int]) -> str:
    text, (start, end) = match.string, match.span()
    if start == 0 or end == len(text):
        return ""
    if end in breaks:
        return "\n\n"
    if "\n" in match[0] or "\r" in match[0]:
        ends_in_hyphen = start > 1 and text[start - 1] == "-" and text[start - 2].isalnum()
        if ends_in_hyphen or (_needs_no_space(text[start - 1]) and _needs_no_space(text[end])):
            return ""
    return " "


def _needs_no_space(character: str) -> bool:
    """Chinese and Japanese are wrapped between any two characters."""
    is_korean = "\uac00" <= character <= "\ud7a3"
    is_emoji = unicodedata.category(character) == "So"
    return unicodedata.east_asian_width(character) in "WF" and not (is_korean or is_emoji)
