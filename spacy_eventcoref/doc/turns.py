"""The turns of `meta["speakers"]`, and which mentions are their speakers."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

from spacy.tokens import Token

from ..chinese import has_chinese, spelled
from ..errors import EventCorefError
from .lexicon import FIRST_PERSON, HONORIFICS, TITLES
from .state import Meta

_WORD = re.compile(r"[^\W_]+")
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_NAMES = frozenset((*HONORIFICS, *TITLES))


class Turn(NamedTuple):
    start: int
    end: int
    speaker: str


def read_turns(meta: Meta) -> list[Turn]:
    """In text order. One without an end lasts until the next."""
    turns = []
    for turn in meta.get("speakers") or ():
        if not (
            isinstance(turn, Mapping)
            and isinstance(turn.get("start"), Real)
            and isinstance(turn.get("end") or 0, Real)
        ):
            raise EventCorefError(
                f'meta["speakers"] holds {turn!r}. Give each turn in characters, as '
                '{"start": 0, "end": 42, "speaker": "Ana Reyes"}.'
            )
        speaker = "" if turn.get("speaker") is None else str(turn["speaker"])
        turns.append(Turn(int(turn["start"]), int(turn.get("end") or 2**31), speaker))
    return sorted(turns)


def turn_of(turns: list[Turn], word: Token) -> Turn | None:
    number = bisect_right(turns, word.idx, key=lambda turn: turn.start) - 1
    return turns[number] if number >= 0 and word.idx < turns[number].end else None


def is_first_person(word: Token) -> bool:
    """Not the mine of "a coal mine"."""
    return word.lower_ in FIRST_PERSON and not (word.lower_ == "mine" and word.pos_ != "PRON")


def names_speaker(mention: str, speaker: str) -> bool:
    """Whether the words are the speaker's name, or a part of it, with or without a title."""
    if has_chinese(speaker):
        return spelled(mention).removesuffix("先生").removesuffix("女士").endswith(spelled(speaker))
    written, name = _words(mention), _words(speaker)
    if written[-1:] == ["s"]:
        written.pop()
    if not (name and any(map(str.isupper, mention))):
        return False
    if written == name or (len(name) > 1 and written[-len(name) :] == name):
        return True
    written, name = ([word for word in own if word not in _NOT_NAMES] for own in (written, name))
    return bool(written) and (written in (name, name[:1], name[-1:]) or written[-1:] == name)


def _words(name: str) -> list[str]:
    """Transcripts also write AnaReyes and ana_reyes."""
    return _WORD.findall(_INNER_CAPITAL.sub(" ", name).casefold())
