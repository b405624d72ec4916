"""brat stand-off: NAME.ann with NAME.txt beside it."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..doc.drafts import Draft, DraftArgument, DraftMention, Range
from ..doc.layers import LAYERS, REALIS_VALUES
from ..errors import InputError
from .chains import chains_of
from .files import split_lines
from .quotes import best_version, locate_parts
from .source import Source, beside, stem

_SPAN = re.compile(r"(T\S*)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\s+(.*))?")
_PAIR = re.compile(r"(.+):([^:]+)")
_COREFERENCE = re.compile(
    r"(event|entity)?[-_]?(coref.*|same([-_]?as)?|equiv|alias|identity)", re.I
)


@dataclass
class _Standoff:
    """The lines of one .ann file by kind, each with its place."""

    spans: dict[str, tuple[str, list[Range], str]] = field(default_factory=dict)
    events: list[tuple[str, str, list[tuple[str, str]]]] = field(default_factory=list)
    attributes: list[tuple[str, list[str]]] = field(default_factory=list)
    relations: list[tuple[str, str, list[str]]] = field(default_factory=list)


def read(source: Source) -> Iterator[Draft]:
    paths = source.files("*.ann")
    if source.path.is_dir():
        annotated = {path.with_name(stem(path)) for path in paths}
        if bare := [p for p in source.find("*.txt") if p.with_name(stem(p)) not in annotated]:
            warnings.warn(
                f"Passed over {len(bare)} texts without .ann, as {bare[0]}.", stacklevel=2
            )
    drafts = {path: _draft(source, path) for path in paths}
    # brat declares no layers: one counts as annotated if any document has it.
    present = {
        "entity_mentions": any(draft.entities for draft in drafts.values()),
        "entity_coref": any(draft.entity_chains for draft in drafts.values()),
        "event_triggers": any(draft.triggers for draft in drafts.values()),
        "event_arguments": any(draft.arguments for draft in drafts.values()),
        "event_coref": any(draft.event_chains for draft in drafts.values()),
    }
    for path, draft in drafts.items():
        draft.meta["layers"] = [layer for layer in LAYERS if present[layer]]
        if source.wants(source.split_of(path)):
            yield draft


def _parse(source: Source, path: Path) -> _Standoff:
    standoff, seen = _Standoff(), set()
    for number, line in enumerate(map(str.strip, split_lines(source.text(path))), start=1):
        if not line or line[0] in "#N":
            continue
        place = f"{path}, line {number}"
        name, *fields = line.split()
        if name in seen and name != "*":
            raise InputError(f"{place}: the id {name} occurs twice. Give each line its own.")
        seen.add(name)
        pairs = [(pair[1], pair[2]) for pair in map(_PAIR.fullmatch, fields) if pair]
        if span := _SPAN.fullmatch(line):
            parts = [(int(a), int(b)) for a, b in map(str.split, span[3].split(";"))]
            standoff.spans[name] = span[2], parts, span[4] or ""
        elif name[0] == "E" and fields and len(pairs) == len(fields):
            standoff.events.append((place, name, pairs))
        elif name[0] in "AM" and len(fields) >= 2:
            standoff.attributes.append((place, fields))
        elif name[0] in "R*" and len(fields) >= 3:
            members = [member.rpartition(":")[2] for member in fields[1:]]
            standoff.relations.append((place, fields[0], members))
        else:
            raise InputError(
                f"{place} is no brat annotation. A span reads 'T1<tab>Label 0 5<tab>words'."
            )
    return standoff


def _draft(source: Source, path: Path) -> Draft:
    standoff = _parse(source, path)
    quotes = [(parts[0], quoted) for _, parts, quoted in standoff.spans.values()]
    text = best_version([source.text(beside(path, f"{stem(path)}.txt"))], quotes)
    folder = source.path if source.path.is_dir() else source.path.parent
    doc_id = path.relative_to(folder).with_name(stem(path)).as_posix()
    draft = Draft(str(path), text, {"id": doc_id, "source": "brat"})
    spans = {
        name: DraftMention(
            name, locate_parts(draft, text, parts, quoted, name) if quoted else parts, label
        )
        for name, (label, parts, quoted) in standoff.spans.items()
    }
    mentions = _add_mentions(draft, standoff, spans)
    _add_arguments(draft, standoff, mentions)
    for place, (name, target, *values) in standoff.attributes:
        _set_attribute(draft, _named(mentions, target, place), name, values, place)
    _add_chains(draft, standoff, mentions)
    return draft


def _named(mentions: dict[str, DraftMention], name: str, place: str) -> DraftMention:
    if name not in mentions:
        raise InputError(f"{place} refers to {name}, which is not in the file. Add or remove it.")
    return mentions[name]


def _add_mentions(
    draft: Draft, standoff: _Standoff, spans: dict[str, DraftMention]
) -> dict[str, DraftMention]:
    """Returns the mention of each id. That of a trigger's span is the first event on it."""
    mentions: dict[str, DraftMention] = {}
    for place, name, ((label, span_id), *_) in standoff.events:
        mentions[name] = DraftMention(name, _named(spans, span_id, place).parts, label)
        mentions.setdefault(span_id, mentions[name])
        draft.triggers.append(mentions[name])
    draft.entities = [span for name, span in spans.items() if name not in mentions]
    return spans | mentions


def _add_arguments(draft: Draft, standoff: _Standoff, mentions: dict[str, DraftMention]) -> None:
    entity_ids = {entity.id for entity in draft.entities}
    for place, name, (_, *pairs) in standoff.events:
        roles = {role for role, _ in pairs}
        for role, filler_id in pairs:
            # brat writes a repeated role as Victim, Victim2. Arg0 and Arg1 are no repeats.
            role = base if (base := role.rstrip("0123456789")) in roles else role
            filler = _named(mentions, filler_id, place)
            if filler_id in entity_ids or not filler.parts:
                draft.arguments.append(DraftArgument(name, role, entity_id=filler_id))
            else:
                draft.arguments.append(DraftArgument(name, role, filler.extent))


def _set_attribute(
    draft: Draft, mention: DraftMention, name: str, values: list[str], place: str
) -> None:
    value = " ".join(values).lower()
    if name.lower() == "realis":
        if value not in REALIS_VALUES:
            raise InputError(f"{place}: realis is {value!r}. Use {', '.join(REALIS_VALUES)}.")
        mention.realis = value
    elif name.lower() in ("negation", "negated", "polarity"):
        mention.negated = value in ("", "true", "yes", "negative", "neg")
    else:
        draft.note("left out", "attribute other than realis or negation", f"{name} of {mention.id}")


def _add_chains(draft: Draft, standoff: _Standoff, mentions: dict[str, DraftMention]) -> None:
    entity_ids = {entity.id for entity in draft.entities}
    links: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
    for place, name, members in standoff.relations:
        first, *others = [_named(mentions, member, place).id for member in members]
        if not _COREFERENCE.fullmatch(name):
            draft.note("left out", "relation other than coreference", f"{name} of {first}")
        elif any((other in entity_ids) != (first in entity_ids) for other in others):
            draft.note("left out", "coreference of an event with an entity", f"{name} of {first}")
        else:
            links[first in entity_ids] += [(first, other) for other in others]
    draft.entity_chains, draft.event_chains = chains_of(links[True]), chains_of(links[False])
