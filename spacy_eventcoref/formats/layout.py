"""Turn a corpus's lists of words into text that reads like the real thing."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..doc.drafts import Draft, Range
from ..doc.state import Meta

_SPELLINGS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_CLOSING = re.compile(
    r"[.,;:!?%)\]}”’…\"]+|''|-R[RS]B-|['’](s|re|ve|ll|d|m)?|n['’]t", re.IGNORECASE
)
_OPENING = {"(", "[", "{", "“", "‘", "``", "`", "$", "£", "€", "#", "-LRB-", "-LSB-"}
_CLITICS = {"s", "t", "re", "ve", "ll", "d", "m"}
_HYPHENATED = re.compile(r"[^\W\d]-[^\W\d]")
_NUMBER = re.compile(r"\d+(,\d{3}|\.\d+|:\d\d)")
_FINISHED = re.compile(r"[.!?…。！？][\"'”’)\]」]*$")


@dataclass(frozen=True)
class Layout:
    """A text and the range of each word in it. An empty word has an empty range."""

    text: str
    words: list[Range]
    sentences: list[Range]

    def extent(self, start: int, end: int) -> Range:
        """The characters of words start to end; empty if there are no such words."""
        if not 0 <= start < end <= len(self.words):
            return 0, 0
        return self.words[start][0], self.words[end - 1][1]

    def parts(self, indices: Iterable[int]) -> list[Range]:
        """The characters of each run of neighbouring words."""
        runs: list[list[int]] = []
        for index in sorted(set(indices)):
            if runs and runs[-1][1] == index:
                runs[-1][1] += 1
            else:
                runs.append([index, index + 1])
        return [self.extent(start, end) for start, end in runs]

    def draft(self, origin: str, meta: Meta) -> Draft:
        tokens = [(start, end) for start, end in self.words if start < end]
        sentences = [(start, end) for start, end in self.sentences if start < end]
        return Draft(origin, self.text, meta, tokens, sentences)


def lay_out(
    sentences: Sequence[Sequence[str]],
    spaces: Sequence[Sequence[bool]],
    paragraph_starts: Collection[int] | None = (),
) -> Layout:
    """Join words, given whether a space follows each.

    A blank line precedes the sentences in `paragraph_starts` and follows any without final
    punctuation. With None there are no blank lines, so that word i is token i.
    """
    pieces: list[str] = []
    words: list[Range] = []
    ranges: list[Range] = []
    length, gap = 0, ""
    for number, (sentence, spaced) in enumerate(zip(sentences, spaces, strict=True)):
        if length and paragraph_starts is not None:
            finished = _FINISHED.search("".join(pieces[-8:]))
            gap = " " if finished and number not in paragraph_starts else "\n\n"
        start = None
        for word, space in zip(sentence, spaced, strict=True):
            if word:
                pieces += [gap, word]
                length += len(gap) + len(word)
                start = length - len(word) if start is None else start
                gap = " " if space else ""
            words.append((length - len(word), length))
        ranges.append((length if start is None else start, length))
    return Layout("".join(pieces), words, ranges)


def detokenize(
    sentences: Sequence[Sequence[str]], paragraph_starts: Collection[int] = ()
) -> Layout:
    """Lay out English words whose spacing was lost."""
    cleaned = [_join_quote_halves([word.strip() for word in sentence]) for sentence in sentences]
    # Where the tokenizer left hyphenated words whole, a lone hyphen is a dash.
    words = [word for sentence in cleaned for word in sentence]
    cut_hyphens = words.count("-") > 2 * sum(bool(_HYPHENATED.search(word)) for word in words)
    return lay_out(
        [[_SPELLINGS.get(word, word) for word in sentence] for sentence in cleaned],
        [guess_spaces(sentence, cut_hyphens) for sentence in cleaned],
        paragraph_starts,
    )


def _join_quote_halves(words: list[str]) -> list[str]:
    for index in range(len(words) - 1):
        if words[index] == words[index + 1] and words[index] in ("`", "'"):
            words[index : index + 2] = words[index] * 2, ""
    return words


def guess_spaces(words: Sequence[str], cut_hyphens: bool = False) -> list[bool]:
    """Whether a space follows each word of a sentence."""
    is_address = len(words) > 1 and words[0] in ("http", "https", "www")
    spaces = [not is_address] * len(words)
    present = [index for index, word in enumerate(words) if word]
    padded = ["", *(words[index] for index in present), ""]
    open_quotes: set[str] = set()
    for place, index in enumerate(present):
        before, word, after = padded[place : place + 3]
        if _binds_both(before, word, after, cut_hyphens):
            opens = closes = True
        elif word in open_quotes:
            open_quotes.remove(word)
            opens, closes = False, True
        elif after and (word == '"' or (word == "'" and word in padded[place + 2 :])):
            open_quotes.add(word)
            opens, closes = True, False
        else:
            opens, closes = word in _OPENING, bool(_CLOSING.fullmatch(word))
        if closes and place:
            spaces[present[place - 1]] = False
        if opens:
            spaces[index] = False
    if present:
        spaces[present[-1]] = True
    return spaces


def _binds_both(before: str, word: str, after: str, cut_hyphens: bool) -> bool:
    """As in it ' s, six - year, U . S and 1 , 000."""
    if word in ("'", "’"):
        return after.lower() in _CLITICS
    if word == "-":
        return cut_hyphens and before[-1:].isalnum() and after[:1].isalnum()
    if word == "." and len(before) == len(after) == 1 and (before + after).isalpha():
        return True
    return word in (".", ",", ":") and bool(_NUMBER.fullmatch(before + word + after))


def spaces_for(words: Sequence[str], lang: str) -> list[bool]:
    """Whether a space follows each word of a sentence in the language."""
    if lang == "en":
        return guess_spaces(words)
    if lang == "zh":
        return [keeps_space(word, after) for word, after in pairwise([*words, ""])]
    return [True] * len(words)


def keeps_space(before: str, after: str) -> bool:
    """Chinese text has spaces only between Latin words or numbers."""
    edges = before[-1:] + after[:1]
    return len(edges) == 2 and edges.isascii() and edges.isalnum()


def first_words(sentences: Sequence[Sequence[object]]) -> list[int]:
    """The index, in the whole text, of each sentence's first word."""
    starts = [0]
    for sentence in sentences:
        starts.append(starts[-1] + len(sentence))
    return [start for start, _ in pairwise(starts)]
