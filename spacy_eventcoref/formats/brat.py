"""brat stand-off: NAME.ann with NAME.txt beside it."""

import re
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path

from ..doc.drafts import Draft, DraftArgument, DraftMention, marked_layers
from ..doc.layers import REALIS_VALUES
from ..errors import InputError
from .brat_syntax import Standoff, parse_standoff
from .chains import COREFERENCE, chains_of
from .flags import complete_flags
from .quotes import best_version, locate_parts
from .source import Source, beside, stem, trigger_labels

_NEGATION = ("negation", "negated", "polarity")
# In PropBank and FrameNet, Arg1 and Party_1 are roles of their own.
_NUMBERED_BY_DESIGN = re.compile(r"((.*[-_.])?(a|arg|argument)|.*[-_])", re.I)


def read(
    source: Source, *, triggers: str | Collection[str] = (), or_all: bool = False
) -> Iterator[Draft]:
    """`triggers` has the labels of plain spans that are events; a string has commas between.

    With `or_all`, they all are if the corpus has no other events.
    """
    paths = source.files("*.ann")
    if source.path.is_dir():
        annotated = {path.with_name(stem(path)) for path in paths}
        if bare := [p for p in source.find("*.txt") if p.with_name(stem(p)) not in annotated]:
            warnings.warn(
                f"Passed over {len(bare)} texts without .ann, as {bare[0]}.", stacklevel=2
            )
    standoffs = {path: parse_standoff(source.text(path), path) for path in paths}
    labels = sorted({span[0] for found in standoffs.values() for span in found.spans.values()})
    wanted = trigger_labels(triggers, labels)
    if or_all and not (wanted or any(found.events for found in standoffs.values())):
        wanted = set(labels)
    roles = _unnumbered_roles(standoffs.values())
    drafts = {path: _draft(source, path, found, wanted, roles) for path, found in standoffs.items()}
    attributes = [fields for found in standoffs.values() for _, fields in found.attributes]
    is_binary = any(fields[0].lower() in _NEGATION and not fields[2:] for fields in attributes)
    complete_flags(drafts.values(), is_binary=is_binary)
    layers = marked_layers(drafts.values(), has_triggers=or_all)
    if labels and "event_triggers" not in layers:
        warnings.warn(
            f"{source.path} has no events, so all its spans are entities. If some are events, name "
            f"their labels with --triggers, out of: {', '.join(labels)}.",
            stacklevel=2,
        )
    for path, draft in drafts.items():
        draft.meta["layers"] = list(layers)
        if source.wants(source.split_of(path)):
            yield draft


def _unnumbered_roles(standoffs: Collection[Standoff]) -> dict[str, str]:
    """A repeated role is written Victim, Victim2, or by some tools Victim1, Victim2."""
    roles = {role for found in standoffs for *_, pairs in found.events for role, _ in pairs[1:]}
    bases = {role: role.rstrip("0123456789") for role in roles}
    return {
        role: base
        for role, base in bases.items()
        if base in roles
        or (base and f"{base}1" in roles and not _NUMBERED_BY_DESIGN.fullmatch(base))
    }


def _draft(
    source: Source, path: Path, standoff: Standoff, triggers: set[str], roles: dict[str, str]
) -> Draft:
    quotes = [(parts[0], quoted) for _, parts, quoted in standoff.spans.values() if parts]
    text = best_version([source.text(beside(path, f"{stem(path)}.txt"))], quotes)
    folder = source.path if source.path.is_dir() else source.path.parent
    doc_id = path.relative_to(folder).with_name(stem(path)).as_posix()
    draft = Draft(str(path), text, {"id": doc_id, "source": "brat"})
    for reason, line in standoff.left_out:
        draft.note("left out", reason, line)
    spans = {
        name: DraftMention(
            name,
            locate_parts(draft, text, parts, quoted, name) if quoted and parts else parts,
            label,
        )
        for name, (label, parts, quoted) in standoff.spans.items()
    }
    mentions = _add_mentions(draft, standoff, spans, triggers)
    _add_arguments(draft, standoff, mentions, roles)
    for place, (name, target, *values) in standoff.attributes:
        _set_attribute(draft, _named(mentions, target, place), name, values, place)
    _add_chains(draft, standoff, mentions)
    return draft


def _named(mentions: dict[str, DraftMention], name: str, place: str) -> DraftMention:
    if name not in mentions:
        raise InputError(f"{place} refers to {name}, which is not in the file. Add or remove it.")
    return mentions[name]


def _add_mentions(
    draft: Draft, standoff: Standoff, spans: dict[str, DraftMention], triggers: set[str]
) -> dict[str, DraftMention]:
    """Returns the mention of each id. That of a trigger's span is the first event on it."""
    mentions: dict[str, DraftMention] = {}
    for place, name, ((label, span_id), *_) in standoff.events:
        mentions[name] = DraftMention(name, _named(spans, span_id, place).parts, label)
        mentions.setdefault(span_id, mentions[name])
        draft.triggers.append(mentions[name])
    for name, span in spans.items():
        if name not in mentions:
            (draft.triggers if span.label in triggers else draft.entities).append(span)
    return spans | mentions


def _add_arguments(
    draft: Draft, standoff: Standoff, mentions: dict[str, DraftMention], roles: dict[str, str]
) -> None:
    entity_ids = {entity.id for entity in draft.entities}
    for place, name, (_, *pairs) in standoff.events:
        for written, filler_id in pairs:
            role = roles.get(written, written)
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
    elif name.lower() in _NEGATION:
        mention.negated = value in ("", "true", "yes", "negative", "neg")
    else:
        draft.note("left out", "attribute other than realis or negation", f"{name} of {mention.id}")


def _add_chains(draft: Draft, standoff: Standoff, mentions: dict[str, DraftMention]) -> None:
    entity_ids = {entity.id for entity in draft.entities}
    links: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
    for place, name, members in standoff.relations:
        first, *others = [_named(mentions, member, place).id for member in members]
        if not COREFERENCE.fullmatch(name):
            draft.note("left out", "relation other than coreference", f"{name} of {first}")
        elif any((other in entity_ids) != (first in entity_ids) for other in others):
            draft.note("left out", "coreference of an event with an entity", f"{name} of {first}")
        else:
            links[first in entity_ids] += [(first, other) for other in others]
    draft.entity_chains, draft.event_chains = chains_of(links[True]), chains_of(links[False])
