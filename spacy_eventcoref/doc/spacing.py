"""The words around a place in a Doc, whatever white space lies between them."""

from itertools import islice

from spacy.tokens import Doc, Token


def words_before(doc: Doc, end: int, count: int) -> list[Token]:
    """The last `count` words before a token, in text order."""
    words = (doc[index] for index in range(end - 1, -1, -1) if not doc[index].is_space)
    return [*islice(words, count)][::-1]


def words_from(doc: Doc, start: int, count: int) -> list[Token]:
    words = (doc[index] for index in range(start, len(doc)) if not doc[index].is_space)
    return [*islice(words, count)]


def text_of(words: list[Token]) -> str:
    """From the first word to the last, with single spaces."""
    return " ".join(words[0].doc[words[0].i : words[-1].i + 1].text.split()) if words else ""
