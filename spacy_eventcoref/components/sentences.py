"""The `eventcoref_sentences` component."""

from dataclasses import dataclass

from spacy.tokens import Doc

_SHORT_LINE = 0.75
_WIDEST_WRAP = 120


@dataclass(kw_only=True)
class LayoutSentences:
    """Tells the parser where the layout of a text ends a sentence.

    A blank line does, and so does the end of a short line such as a headline; the line breaks of
    hard-wrapped text do not. A run of `max_tokens` without a full stop is broken too, which bounds
    the work on an endless sentence.
    """

    max_tokens: int = 300

    def __call__(self, doc: Doc) -> Doc:
        if doc.has_annotation("DEP") or doc.has_annotation("SENT_START", require_complete=True):
            return doc
        text = doc.text
        width = max((len(line.rstrip()) for line in text.split("\n")), default=0)
        run = 0
        for token in doc[:-1]:
            run = 0 if token.text in (".", "!", "?", "。") else run + 1
            following = doc[token.i + 1]
            ends_sentence = run >= self.max_tokens
            if token.is_space and token.i and ("\n" in token.text or "\r" in token.text):
                token.is_sent_start = False
                line = token.idx - text.rfind("\n", 0, token.idx) - 1
                next_word_fits = line + len(following) < _SHORT_LINE * width
                is_short = (next_word_fits or width > _WIDEST_WRAP) and not following.text[
                    0
                ].islower()
                ends_sentence |= len(f"{token.text}.".splitlines()) > 2 or is_short
            if ends_sentence and not following.is_space:
                following.is_sent_start = True
                run = 0
        return doc
