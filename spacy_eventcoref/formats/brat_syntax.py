"""The lines of a brat .ann file."""

import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from ..doc.drafts import Range
from ..errors import InputError
from .files import split_lines

_SPAN = re.compile(r"(T\S*)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\s+(.*))?")
_SPAN_WITHOUT_OFFSETS = re.compile(r"(T\d\S*)\s+(\S+)(?: *\t+\D.*)?")
_PAIR = re.compile(r"(.+):([^:]+)")


@dataclass
class Standoff:
    """The lines by kind, each with its place."""

    spans: dict[str, tuple[str, list[Range], str]] = field(default_factory=dict)
    """A span that covers nothing has no parts."""
    events: list[tuple[str, str, list[tuple[str, str]]]] = field(default_factory=list)
    attributes: list[tuple[str, list[str]]] = field(default_factory=list)
    relations: list[tuple[str, str, list[str]]] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """The reason and the line."""


def parse_standoff(text: str, path: Path) -> Standoff:
    standoff, seen = Standoff(), set()
    lines = deque(enumerate(map(str.strip, split_lines(text)), start=1))
    while lines:
        number, line = lines.popleft()
        if not line or line[0] == "#":
            continue
        place = f"{path}, line {number}"
        name, *fields = line.split()
        if name in seen and name != "*":
            raise InputError(f"{place}: the id {name} occurs twice. Give each line its own.")
        seen.add(name)
        pairs = [(pair[1], pair[2]) for pair in map(_PAIR.fullmatch, fields) if pair]
        if span := _SPAN.fullmatch(line):
            parts = [(int(a), int(b)) for a, b in map(str.split, span[3].split(";"))]
            parts = [(start, end) for start, end in parts if start != end]
            standoff.spans[name] = span[2], parts, _whole_quote(span[4] or "", parts, lines)
        elif span := _SPAN_WITHOUT_OFFSETS.fullmatch(line):
            standoff.spans[name] = span[2], [], ""
        elif name[0] == "E" and fields and len(pairs) == len(fields):
            standoff.events.append((place, name, pairs))
        elif name[0] in "AM" and len(fields) >= 2:
            standoff.attributes.append((place, fields))
        elif name[0] in "R*" and len(fields) >= 3:
            members = [member.rpartition(":")[2] for member in fields[1:]]
            standoff.relations.append((place, fields[0], members))
        elif name[0] == "N" and len(fields) >= 3:
            standoff.left_out.append(("link to a database", f"line {number}"))
        else:
            raise InputError(
                f"{place} is no brat annotation. A span reads 'T1<tab>Label 0 5<tab>words'."
            )
        if span and not standoff.spans[name][1]:
            standoff.left_out.append(("span that covers no text", f"{name}, line {number}"))
    return standoff


def _whole_quote(quoted: str, parts: list[Range], lines: deque[tuple[int, str]]) -> str:
    """Some tools quote a line break as it is, so the quote goes on in the lines that follow."""
    size = sum(end - start for start, end in parts) + len(parts) - 1
    while quoted and lines and "\t" not in (line := lines[0][1]):
        if len(quoted) + 1 + len(line) > size:
            break
        quoted += f"\n{lines.popleft()[1]}"
    return quoted.strip()
