"""Labelled spans and the relations between them, as Label Studio and doccano have them."""

import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any, Final, NamedTuple

from spacy.tokens import Doc

from ..doc.drafts import Draft, DraftArgument, DraftMention, Range, marked_layers
from ..doc.groups import read_annotation
from ..doc.offsets import cuts_a_word, is_whole_words
from ..doc.state import read_meta
from ..errors import InputError
from .chains import COREFERENCE, chains_of
from .source import trigger_labels

FILLER: Final = "Argument"
"""The label of the spans that we write for arguments."""
SAME_EVENT: Final = "Coref"

_WIDE = re.compile("[\U00010000-\U0010ffff]")
_CHARACTER = re.compile(".", re.S)
_JOINED = re.compile("\r\n|.[\u0300-\u036f]*", re.S)
_JOINED_UNITS = ", with CRLF or an accented letter as one"


class LabelledSpan(NamedTuple):
    id: str
    extent: Range
    label: str


class Relation(NamedTuple):
    source: str
    target: str
    label: str


@dataclass
class Graph:
    """The draft has the text, and gets the annotation."""

    draft: Draft
    spans: list[LabelledSpan] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    ids: set[str] = field(default_factory=set)
    """Of all the file's spans, also those that were not aligned."""
    is_wanted: bool = True
    """One of another split only helps to tell the corpus's labels and layers."""

    @property
    def own_fields(self) -> dict[str, Any]:
        """What a tool is to keep beside the text, and give back."""
        meta = self.draft.meta
        fields = {"example": meta.get("id"), "subtypes": meta.get("subtypes")}
        return {name: value for name, value in fields.items() if value}


def graph_of(doc: Doc) -> Graph:
    """A Doc's events. An event with no subtype is labelled Event."""
    annotation, graph = read_annotation(doc), Graph(Draft("", doc.text, read_meta(doc)))
    ids: dict[str | Range, str] = {}

    def add(key: str | Range, start: int, end: int, label: str) -> str:
        if key not in ids:
            ids[key], span = str(len(ids) + 1), doc[start:end]
            graph.spans.append(LabelledSpan(ids[key], (span.start_char, span.end_char), label))
        return ids[key]

    for trigger in annotation.triggers:
        add(trigger.id, trigger.start, trigger.end, trigger.label or "Event")
    for a in annotation.arguments:
        filler = add((a.start, a.end), a.start, a.end, FILLER)
        graph.relations.append(Relation(ids[a.trigger_id], filler, a.role))
    for chain in annotation.event_chains:
        graph.relations += [Relation(ids[b], ids[a], SAME_EVENT) for a, b in pairwise(chain)]
    return graph


def in_utf16(text: str, extent: Range) -> Range:
    start, end = (edge + len(_WIDE.findall(text, 0, edge)) for edge in extent)
    return start, end


def in_characters(draft: Draft, extents: list[Range], *, usually_utf16: bool) -> list[Range]:
    """Offsets that come without their words, read in the units in which most mark whole words.

    A browser counts an emoji as two. Copying may have lengthened line ends, or split off accents.
    """
    text, readings = draft.text, {}
    if not extents or (text.isascii() and "\r\n" not in text):
        return extents
    for is_joined, is_utf16 in product((False, True), (usually_utf16, not usually_utf16)):
        places = [
            found.span()
            for found in (_JOINED if is_joined else _CHARACTER).finditer(text)
            for _ in range(1 + (is_utf16 and found[0] > "\uffff"))
        ]
        if all(0 <= start < end <= len(places) for start, end in extents):
            units = ("UTF-16 units" if is_utf16 else "characters") + is_joined * _JOINED_UNITS
            readings[units] = [(places[a][0], places[b - 1][1]) for a, b in extents]
    fits = {units: sum(is_whole_words(text, x) for x in own) for units, own in readings.items()}
    best = max(fits, key=fits.__getitem__, default="")
    if readings.get(best, extents) != extents:
        draft.note("repaired", f"offsets counted in {best}", "all spans")
    return readings.get(best, extents)


def drafts_of(graphs: list[Graph], triggers: str | Collection[str]) -> Iterator[Draft]:
    """`triggers` has the labels that are events. By default, all that no role only points to."""
    labels = sorted({span.label for graph in graphs for span in graph.spans})
    events = trigger_labels(triggers, labels) or _event_labels(graphs, labels)
    for graph in graphs:
        _annotate(graph, events)
    _warn_of_cut_words(graphs)
    layers = marked_layers([graph.draft for graph in graphs], has_triggers=True)
    for draft in (graph.draft for graph in graphs if graph.is_wanted):
        draft.meta["layers"] = list(layers)
        if "entity_mentions" in layers:
            draft.meta["partial_layers"] = ["entity_mentions"]
        yield draft


def _warn_of_cut_words(graphs: list[Graph]) -> None:
    cut = [
        f"{graph.draft.text[slice(*span.extent)]!r} in {graph.draft.origin}"
        for graph in graphs
        for span in graph.spans
        if cuts_a_word(graph.draft.text, span.extent)
    ]
    if cut:
        warnings.warn(
            f"{len(cut)} spans begin or end inside a word, as {cut[0]}. Check that the text was "
            "not edited after it was labelled.",
            stacklevel=2,
        )


def _event_labels(graphs: list[Graph], labels: list[str]) -> set[str]:
    sources, targets = set(), set()
    for graph in graphs:
        for source, target, role in _related(graph):
            if not COREFERENCE.fullmatch(role):
                sources.add(source.label)
                targets.add(target.label)
    return set(labels) - (targets - sources) - {FILLER}


def _related(graph: Graph) -> Iterator[tuple[LabelledSpan, LabelledSpan, str]]:
    """A span with several labels is several spans under one id."""
    named: dict[str, list[LabelledSpan]] = {}
    for span in graph.spans:
        named.setdefault(span.id, []).append(span)
    for source, target, label in graph.relations:
        for unknown in {source, target} - graph.ids - named.keys():
            raise InputError(
                f"{graph.draft.origin}: the relation {label!r} refers to the span {unknown}, which "
                "is not there. Add the span, or remove the relation."
            )
        for own in named.get(source, ()):
            yield from ((own, other, label) for other in named.get(target, ())[:1])


def _annotate(graph: Graph, events: set[str]) -> None:
    draft = graph.draft
    names = {span: f"T{number}" for number, span in enumerate(graph.spans, start=1)}
    for span, name in names.items():
        mention = DraftMention(name, [span.extent], "" if span.label == FILLER else span.label)
        (draft.triggers if span.label in events else draft.entities).append(mention)
    links: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
    for source, target, label in _related(graph):
        what = f"{label or 'relation'} of {draft.text[slice(*source.extent)]!r}"
        if source.label not in events:
            source, target = target, source
        is_event, fills_event = source.label in events, target.label in events
        if not label:
            draft.note("left out", "relation without a label", what)
        elif COREFERENCE.fullmatch(label) and is_event == fills_event:
            links[is_event].append((names[source], names[target]))
        elif COREFERENCE.fullmatch(label):
            draft.note("left out", "coreference of an event with an entity", what)
        elif is_event:
            entity = None if fills_event else names[target]
            draft.arguments.append(DraftArgument(names[source], label, target.extent, entity))
        else:
            draft.note("left out", "relation between two spans that are no events", what)
    draft.event_chains, draft.entity_chains = chains_of(links[True]), chains_of(links[False])
