"""Cut a text at the edges of its marks, which may overlap in any way."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    kind: Literal["trigger", "argument", "change"]
    owner: str
    """The number of the event, or of the change."""
    label: str = ""
    style: str = ""
    mention: str = ""
    """Set on the part of a trigger that takes the focus."""
    tag: str = ""
    """Shown after the part that ends a trigger."""


@dataclass(frozen=True)
class Stretch:
    text: str
    attributes: dict[str, str]
    """Those of its HTML element; plain text has none."""


def stretches(text: str, marks: list[Mark]) -> Iterator[Stretch]:
    starting = defaultdict(list)
    for mark in marks:
        starting[mark.start].append(mark)
    edges = sorted({0, len(text), *starting, *(mark.end for mark in marks)})
    covering: list[Mark] = []
    for start, end in pairwise(edges):
        covering = [mark for mark in covering + starting[start] if mark.end > start]
        # A browser drops NUL without a trace.
        words = text[start:end].replace("\0", "\ufffd")
        yield Stretch(words, _attributes(text, covering, start, end))


def _attributes(text: str, marks: list[Mark], start: int, end: int) -> dict[str, str]:
    triggers, arguments, changes = (
        [mark for mark in marks if mark.kind == kind] for kind in ("trigger", "argument", "change")
    )
    focused = [mark for mark in triggers if mark.mention and mark.start == start]
    roles = [[mark.owner, mark.label] for mark in arguments if mark.start == start]
    attributes = {
        # Events are numbered by prominence, so the lowest number gives the colour.
        "class": min(triggers, key=lambda mark: int(mark.owner)).style if triggers else "",
        "data-events": _owners(triggers),
        "data-mentions": " ".join(mark.mention for mark in focused),
        "data-tag": ",".join(mark.tag for mark in triggers if mark.tag and mark.end == end),
        "data-argument-of": _owners(arguments),
        "data-roles": json.dumps(roles, ensure_ascii=False) if roles else "",
        "data-changes": _owners(changes),
    }
    if focused:
        facts = "; ".join(mark.label for mark in focused)
        name = f"{text[start : focused[0].end]}: {facts}"
        attributes |= {"tabindex": "0", "role": "button", "title": facts, "aria-label": name}
    return {name: value for name, value in attributes.items() if value}


def _owners(marks: list[Mark]) -> str:
    return " ".join(dict.fromkeys(mark.owner for mark in marks))
