"""The `eventcoref_sentences` component."""

import re
from dataclasses import dataclass

from spacy.tokens import Doc

_SHORT_LINE = 0.75
_WIDEST_WRAP = 120
# Chinese is wrapped between any two characters.
_FIRST_WORD = re.compile(r"\S[^\s\u2e80-\u9fff\uff00-\uffef]*")


def layout_breaks(text: str) -> set[int]:
    """The offsets of the words that begin a sentence because of the line break before them.

    A blank line ends a sentence, and so does the end of a short line such as a headline; the line
    breaks of hard-wrapped text do not.
    """
    lines = text.splitlines(keepends=True)
    width = max((len(line.rstrip()) for line in lines), default=0)
    breaks, offset = set(), 0
    above = None
    for line in lines:
        word = _FIRST_WORD.search(line)
        if word and above is not None:
            word_would_fit = above + len(word[0]) < _SHORT_LINE * width
            is_short = (word_would_fit or width > _WIDEST_WRAP) and not word[0][0].islower()
            if is_short or not above:
                breaks.add(offset + word.start())
        if word or above is not None:
            above = len(line.rstrip())
        offset += len(line)
    return breaks


@dataclass(kw_only=True)
class LayoutSentences:
    """Tells the parser where the layout of a text ends a sentence; see `layout_breaks`.

    A run of `max_tokens` without a full stop is broken too, which bounds the work on an endless
    sentence.
    """

    max_tokens: int = 300

    def __call__(self, doc: Doc) -> Doc:
        if doc.has_annotation("DEP") or doc.has_annotation("SENT_START", require_complete=True):
            return doc
        breaks = layout_breaks(doc.text)
        run = 0
        for token in doc[:-1]:
            run = 0 if token.text in (".", "!", "?", "。") else run + 1
            following = doc[token.i + 1]
            if token.is_space and token.i and ("\n" in token.text or "\r" in token.text):
                token.is_sent_start = False
            if (run >= self.max_tokens or following.idx in breaks) and not following.is_space:
                following.is_sent_start = True
                run = 0
            elif token.idx in breaks and following.is_sent_start is None:
                # The parser tends to end a headline's sentence one word late.
                following.is_sent_start = False
        return doc
