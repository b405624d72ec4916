"""The `eventcoref_sentences` component."""

from dataclasses import dataclass

from spacy.tokens import Doc

from ..doc.line_breaks import layout_breaks
from ..doc.plain import Plain
from ..doc.state import read_meta
from ..doc.turns import read_turns

_CLOSERS = ("’", "）", "》", "】")
_COMMAS = ("，", "、", "；")


@dataclass(kw_only=True)
class LayoutSentences:
    """Tells the parser where the layout of a text, or a new turn, ends a sentence.

    A run of `max_tokens` without a full stop is broken too, which bounds the work on an endless
    sentence. With `stops`, those characters end a sentence too, and the parser ends none.
    """

    max_tokens: int = 300
    stops: str = ""

    def __call__(self, doc: Doc) -> Doc:
        if doc.has_annotation("DEP") or doc.has_annotation("SENT_START", require_complete=True):
            return doc
        plain = Plain.of(doc)
        turns = {plain.offset(turn.start) for turn in read_turns(read_meta(doc))}
        self._mark(plain.doc, layout_breaks(plain.doc.text), turns)
        if self.stops:
            self._mark_stops(plain.doc)
        plain.give_back()
        return doc

    def _mark(self, doc: Doc, breaks: set[int], turns: set[int]) -> None:
        run = 0
        for token in doc[:-1]:
            run = 0 if token.text in (".", "!", "?", "。") else run + 1
            following = doc[token.i + 1]
            if token.is_space and token.i and ("\n" in token.text or "\r" in token.text):
                token.is_sent_start = False
            opens = following.idx in breaks or (following.idx in turns and token.text != ":")
            if (run >= self.max_tokens or opens) and not following.is_space:
                following.is_sent_start = True
                run = 0
            elif token.idx in breaks and following.is_sent_start is None:
                # The parser tends to end a headline's sentence one word late.
                following.is_sent_start = False

    def _mark_stops(self, doc: Doc) -> None:
        has_ended = is_quoted = speaker_follows = False
        for token in doc:
            text = token.text
            # A straight mark closes a quotation only if one is open.
            opens_quote = text == "“" or (text == '"' and not is_quoted)
            closes_quote = text in ("”", '"') and not opens_quote
            is_stop = all(character in self.stops for character in text)
            trails = is_stop or closes_quote or token.is_space or text in _CLOSERS
            opens = bool(token.is_sent_start) or (has_ended and not (trails or text in _COMMAS))
            token.is_sent_start = opens
            speaker_follows = opens if opens_quote else speaker_follows
            is_quoted = opens_quote or (is_quoted and not (closes_quote or token.is_space))
            has_ended = is_stop or (has_ended and trails and not (closes_quote and speaker_follows))
