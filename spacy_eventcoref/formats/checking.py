"""Describe a corpus, and find what would spoil training on it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from spacy.tokens import Doc

from ..doc.groups import annotated_layers, read_annotation
from ..doc.layers import LAYERS, MENTIONS_OF, NEEDS, Annotation, Layer, Mention
from ..doc.state import read_meta
from ..errors import MissingAnnotationError

_Problem = tuple[str, str]
"""What is wrong, in fixed words, and where."""


@dataclass
class CorpusSummary:
    documents: int = 0
    tokens: int = 0
    layers: Counter[str] = field(default_factory=Counter)
    """How many documents annotate each layer."""
    partial_layers: Counter[str] = field(default_factory=Counter)
    labels: dict[str, Counter[str]] = field(default_factory=dict)
    chain_sizes: dict[str, Counter[int]] = field(default_factory=dict)
    inconsistencies: dict[str, list[str]] = field(default_factory=dict)
    """The places of each kind."""

    def flag(self, kind: str, place: str) -> None:
        self.inconsistencies.setdefault(kind, []).append(place)


def check_corpus(files: Iterable[tuple[str, list[Doc]]]) -> dict[str, CorpusSummary]:
    """A summary for each named file. A text that an earlier file holds too is flagged."""
    summaries = {}
    first_with_text: dict[str, tuple[str, str]] = {}
    for file, docs in files:
        summary = summaries[file] = CorpusSummary()
        names: set[str] = set()
        for number, doc in enumerate(docs, start=1):
            name = str(read_meta(doc).get("id", f"document {number}"))
            if name in names:
                summary.flag("document id used twice", name)
            names.add(name)
            words = " ".join(doc.text.split())
            if not words:
                summary.flag("document without text", name)
            elif words in first_with_text:
                other_file, other = first_with_text[words]
                where = "this file" if other_file == file else other_file
                summary.flag(f"text repeats a document of {where}", f"{name} and {other}")
            first_with_text.setdefault(words, (file, name))
            _add(summary, doc, name)
        _flag_similar_labels(summary)
    return summaries


def _add(summary: CorpusSummary, doc: Doc, name: str) -> None:
    summary.documents += 1
    summary.tokens += len(doc)
    layers = annotated_layers(doc)
    summary.layers.update(layers)
    summary.partial_layers.update(read_meta(doc).get("partial_layers", ()))
    try:
        annotation = read_annotation(doc)
    except MissingAnnotationError:
        summary.flag("arguments tied to no trigger", name)
        return
    labels = {
        "entity_mentions": [mention.label for mention in annotation.entities],
        "event_triggers": [mention.label for mention in annotation.triggers],
        "event_arguments": [argument.role for argument in annotation.arguments],
        "realis": [mention.realis for mention in annotation.triggers if mention.realis],
    }
    for kind, found in labels.items():
        if found:
            summary.labels.setdefault(kind, Counter()).update(found)
    for layer in MENTIONS_OF:
        if layer in layers:
            sizes = [len(chain) for chain in annotation.chains(layer)]
            sizes += [1] * (len(annotation.mentions(MENTIONS_OF[layer])) - sum(sizes))
            summary.chain_sizes.setdefault(layer, Counter()).update(sizes)
    problems = [
        *_layer_problems(annotation, layers),
        *_mention_problems(doc, annotation.entities, "entity mention"),
        *_mention_problems(doc, annotation.triggers, "trigger"),
        *_chain_problems(annotation),
        *_argument_problems(doc, annotation),
    ]
    for kind, place in problems:
        summary.flag(kind, f"{name}: {place}" if place else name)


def _layer_problems(annotation: Annotation, layers: list[Layer]) -> Iterator[_Problem]:
    if not layers:
        yield "no layer is annotated", ""
    contents = (
        annotation.entities,
        annotation.entity_chains,
        annotation.triggers,
        annotation.arguments,
        annotation.event_chains,
    )
    for layer, content in zip(LAYERS, contents, strict=True):
        if content and layer not in layers:
            yield f"{layer} is present but not listed in meta.layers, so it is ignored", ""
        for needed in NEEDS.get(layer, ()):
            if layer in layers and needed not in layers:
                yield f"{layer} is annotated without {needed}", ""


def _mention_problems(doc: Doc, mentions: list[Mention], noun: str) -> Iterator[_Problem]:
    stretches = read_meta(doc).get("sentences")
    is_typed = any(mention.label for mention in mentions)
    for mention in mentions:
        span = doc[mention.start : mention.end]
        place = f"{mention.id} {span.text[:40]!r}"
        if is_typed and not mention.label:
            yield f"{noun} without a label", place
        if any(token.is_sent_start for token in span[1:]):
            yield f"{noun} crosses a sentence break", place
        if stretches is not None and not any(s <= span.start_char < e for s, e in stretches):
            yield f"{noun} outside the annotated sentences", place
    ordered = sorted(mentions, key=lambda m: (m.start, m.end, m.parts, m.label))
    for a, b in pairwise(ordered):
        if (a.start, a.end, a.parts, a.label) == (b.start, b.end, b.parts, b.label):
            yield f"{noun} marked twice with one label", f"{a.id} and {b.id}"


def _chain_problems(annotation: Annotation) -> Iterator[_Problem]:
    for layer, mention_layer in MENTIONS_OF.items():
        label_of = {mention.id: mention.label for mention in annotation.mentions(mention_layer)}
        chains = annotation.chains(layer)
        for chain in chains:
            labels = sorted({label_of[member] for member in chain} - {""})
            if len(labels) > 1:
                yield f"{layer} chain of mixed labels", f"{chain[0]} ({', '.join(labels)})"
        for member, count in Counter(member for chain in chains for member in chain).items():
            if count > 1:
                yield f"mention in two {layer} chains", member


def _argument_problems(doc: Doc, annotation: Annotation) -> Iterator[_Problem]:
    entity_ids = {mention.id for mention in annotation.entities}
    trigger_starts = {trigger.id: trigger.start for trigger in annotation.triggers}
    for argument in annotation.arguments:
        place = f"{argument.role} of {argument.trigger_id}"
        if argument.entity_id not in entity_ids:
            yield "argument that is no entity mention", place
        first, last = sorted((argument.start, trigger_starts[argument.trigger_id]))
        if any(token.is_sent_start for token in doc[first + 1 : last + 1]):
            yield "argument in another sentence than its trigger", place


def _flag_similar_labels(summary: CorpusSummary) -> None:
    """Labels that differ only in case or punctuation are usually slips of typing."""
    for kind, counts in summary.labels.items():
        spellings: dict[str, list[str]] = {}
        for label in counts:
            spellings.setdefault("".join(filter(str.isalnum, label.casefold())), []).append(label)
        for labels in spellings.values():
            if len(labels) > 1:
                summary.flag(f"{kind} label spelled in several ways", ", ".join(labels))
