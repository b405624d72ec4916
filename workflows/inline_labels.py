"""Turn an article with labels written into it into stand-off labels; see assets/GUIDELINES.md."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy_eventcoref.chinese import is_chinese

from .news_texts import text_sha1

ONTOLOGY = json.loads((Path(__file__).parents[1] / "assets/ontology/news.json").read_bytes())
SUBTYPES = {subtype.rpartition(".")[2]: subtype for subtype in ONTOLOGY["roles"]}
ENTITY_TYPES = {name[:3]: name for name in ONTOLOGY["entity_types"] if name != "plant"}
ENTITY_TYPES["plant"] = "plant"
LONGEST_REACH = 600
"""Characters between a trigger and its filler; a match further off is a slip."""

_PIECE = re.compile(r"(?P<open>[{<])|\|(?P<tag>[^{}<>|]*)(?P<close>[}>])|(?P<letter>\S)")
_ARGUMENT = re.compile(r"([A-Z][a-z]+)(\++|-+)(\S+)")
_PLAIN = str.maketrans("‘’“”", "''\"\"")
_ALIKE = _PLAIN | {
    code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "＜＞｛｜｝"
}
_PRONOUN = re.compile(
    r"\b(?:I|(?i:he|she|they|we|his|her|their|our|its|him|them|my|me))\b"
    r"|(?<![其吉自])[他她我][们們]?(?![们們人国國方市省校县縣军軍])"
)

_Found = dict[int, tuple[int, int]]
"""From where a filler's word starts to the filler."""


class LabelError(ValueError):
    """The labels of an article cannot be read."""


class Mark(NamedTuple):
    start: int
    end: int
    tag: str
    is_trigger: bool


def plain(text: str) -> str:
    """The text as it is shown for labelling: straight quotes, and one line a paragraph."""
    lines = (" ".join(line.split()) for line in text.translate(_PLAIN).splitlines())
    return "\n".join(filter(None, lines))


def unmarked(inline: str) -> str:
    """The text of an article that was written together with its labels."""
    return _PIECE.sub(lambda piece: piece["letter"] or "", inline).strip()


def stand_off(name: str, text: str, inline: str) -> dict[str, Any]:
    """The record of one article."""
    marks = sorted(_marks(text, inline), key=lambda mark: (mark.start, -mark.end))
    # Chinese has no spaces to find a word by, so its fillers are found among the mentions.
    mentions = marks if is_chinese(text) else None
    events = [_event(text, mark, mentions) for mark in marks if mark.is_trigger]
    _check_events(text, events)
    return {
        "format_version": 1,
        "labelled_by": "model",
        "id": name,
        "text_sha1": text_sha1(text),
        "events": events,
        "entities": _entities(text, [mark for mark in marks if not mark.is_trigger]),
    }


def doubts(text: str, record: dict[str, Any]) -> Iterator[str]:
    """What is allowed, but is more often an oversight."""
    spans = {(start, end) for _, chain in record["entities"] for start, end in chain}
    for pronoun in _PRONOUN.finditer(text):
        if pronoun.span() not in spans:
            yield f"unmarked pronoun: {_around(text, *pronoun.span())}"
    for event in record["events"]:
        for role, start, end in event["arguments"]:
            if role != "Cause" and not any(s <= start and end <= e for s, e in spans):
                yield f"{role} is in no entity mention: {_around(text, start, end)}"


def _around(text: str, start: int, end: int) -> str:
    return " ".join(
        f"{text[max(start - 30, 0) : start]}*{text[start:end]}*{text[end:][:30]}".split()
    )


def _marks(text: str, inline: str) -> Iterator[Mark]:
    """White space, the style of quotes and the width of signs may differ; nothing else may."""
    letters = [match.start() for match in re.finditer(r"\S", text)]
    expected, count = text.translate(_ALIKE), 0
    opened: list[tuple[str, int]] = []
    for piece in _PIECE.finditer(inline.translate(_ALIKE)):
        if piece["open"]:
            opened.append((piece["open"], count))
        elif piece["close"]:
            bracket, first = opened.pop() if opened else ("", count)
            if bracket + piece["close"] not in ("{}", "<>") or first == count:
                raise LabelError(f"brackets do not match: {_around(inline, *piece.span())}")
            yield Mark(letters[first], letters[count - 1] + 1, piece["tag"].strip(), bracket == "<")
        elif count < len(letters) and piece["letter"] == expected[letters[count]]:
            count += 1
        else:
            due = text[letters[count] :][:30] if count < len(letters) else ""
            raise LabelError(f"the text has {due!r} at: {_around(inline, *piece.span())}")
    if opened:
        place = letters[min(opened[-1][1], len(letters) - 1)]
        raise LabelError(f"a bracket is never closed: {_around(text, place, place + 1)}")
    if count < len(letters):
        raise LabelError(f"the text goes on: {text[letters[count] :][:60]!r}")


def _entities(text: str, marks: list[Mark]) -> list[Any]:
    """A tag is `type`, `type:chain` at a chain's first mention, or `:chain` at the others."""
    types: dict[str, str] = {}
    chains: dict[str, list[list[int]]] = {}
    for number, mark in enumerate(marks):
        kind, _, chain = mark.tag.partition(":")
        chain = chain or f"alone {number}"
        known = types.setdefault(chain, kind)
        if known not in ENTITY_TYPES or kind not in ("", known):
            raise LabelError(
                f"{mark.tag!r}: give a chain one of {', '.join(ENTITY_TYPES)} at its first "
                f"mention: {_around(text, mark.start, mark.end)}"
            )
        chains.setdefault(chain, []).append([mark.start, mark.end])
    return [[ENTITY_TYPES[types[chain]], spans] for chain, spans in chains.items()]


def _event(text: str, mark: Mark, mentions: list[Mark] | None) -> dict[str, Any]:
    name, *words = mark.tag.split() or [""]
    place = _around(text, mark.start, mark.end)
    if name not in SUBTYPES:
        raise LabelError(f"{name!r} is no subtype: {place}")
    event: dict[str, Any] = {"start": mark.start, "end": mark.end, "subtype": SUBTYPES[name]}
    event |= {"realis": "actual", "negated": False, "arguments": []}
    roles = ONTOLOGY["roles"][event["subtype"]]
    for word in words:
        if word.startswith("#"):
            event["chain"] = word[1:]
        elif word in ("generic", "other", "neg"):
            event |= {"realis": "other" if word == "neg" else word}
            event["negated"] |= word == "neg"
        elif (argument := _ARGUMENT.fullmatch(word)) and argument[1] in roles:
            role, signs, filler = argument.groups()
            found = (
                _words(text, filler) if mentions is None else _endings(text, filler, mentions, role)
            )
            event["arguments"].append([role, *_filler(text, mark, signs, filler, found)])
        else:
            raise LabelError(f"{word!r}: {name} takes {', '.join(roles)}: {place}")
    return event


def _words(text: str, word: str) -> _Found:
    pattern = rf"(?<!\w){re.escape(word)}(?!\w)"
    return {match.start(): match.span() for match in re.finditer(pattern, text.translate(_ALIKE))}


def _endings(text: str, word: str, mentions: list[Mark], role: str) -> _Found:
    """The shortest mention that ends with the word, wherever one does."""
    alike = text.translate(_ALIKE)
    fitting = [
        mark
        for mark in mentions
        if alike.endswith(word, mark.start, mark.end)
        and (mark.is_trigger if role == "Cause" else role == "Crime" or not mark.is_trigger)
    ]
    return {mark.end - len(word): (mark.start, mark.end) for mark in fitting}


def _filler(text: str, trigger: Mark, signs: str, word: str, found: _Found) -> tuple[int, int]:
    """`-he` is the nearest "he" before the trigger, `--he` the next, and `+he` the one after."""
    before = sorted((place for place in found if place < trigger.start), reverse=True)
    after = sorted(place for place in found if place > trigger.start)
    for place in (before if signs[0] == "-" else after)[len(signs) - 1 :][:1]:
        if abs(place - trigger.start) <= LONGEST_REACH:
            return found[place]
    raise LabelError(f"no {signs}{word} near {_around(text, trigger.start, trigger.end)}")


def _check_events(text: str, events: list[dict[str, Any]]) -> None:
    subtypes: dict[str, str] = {}
    for event in events:
        place = _around(text, event["start"], event["end"])
        if (
            "chain" in event
            and subtypes.setdefault(event["chain"], event["subtype"]) != event["subtype"]
        ):
            raise LabelError(f"#{event['chain']} is a {subtypes[event['chain']]} before: {place}")
        for role, start, end in event["arguments"]:
            if role == "Cause" and not any(e["start"] <= start < end <= e["end"] for e in events):
                raise LabelError(f"the Cause {text[start:end]!r} is no trigger: {place}")
