"""The head word of a span."""

from spacy.tokens import Doc

from .layers import Mention


def span_head(doc: Doc, start: int, end: int) -> int:
    """The word nearest the root of the parse; without a parse, the last word.

    A Chinese phrase ends in its head, which is surer than its parse.
    """
    words = [token for token in doc[start:end] if not (token.is_space or token.is_punct)]
    if len(words) < 2:
        return words[0].i if words else start
    if not words[0].dep or doc.lang_ == "zh":
        return words[-1].i
    # A span that starts with "has" or "to" is headed by its content word.
    content = [token for token in words if token.pos_ not in ("AUX", "ADP", "DET", "PART")]
    words = content or words
    inside = {token.i for token in words}
    roots = [token for token in words if token.head.i not in inside or token.head.i == token.i]
    return min(reversed(roots), key=lambda token: sum(1 for _ in token.ancestors)).i


def head_of(doc: Doc, mention: Mention) -> int:
    """The annotated head, else the head of the mention's first part."""
    if mention.head is not None:
        return mention.head
    start, end = mention.parts[0] if mention.parts else (mention.start, mention.end)
    return span_head(doc, start, end)
