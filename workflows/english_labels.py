"""Put the model-labelled assets on their texts."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from spacy.tokens import Doc

from spacy_eventcoref.doc.drafts import Draft, DraftArgument, DraftMention, Range
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.layers import LAYERS, Mention
from spacy_eventcoref.doc.state import Meta, read_meta
from spacy_eventcoref.errors import InputError, check_version
from spacy_eventcoref.formats.files import read_json_lines

ASSETS = Path(__file__).parents[1] / "assets"
EVENT_LAYERS = ["event_triggers", "event_arguments", "event_coref"]
LONGEST_TRIGGER = 5
"""MEANTIME marks coordinated clauses as one more event; those are no triggers."""

Labels = dict[str, Any]


def read_labels(name: str) -> dict[str, Labels]:
    """The records of a file, or of all the files of a folder."""
    records, folder = {}, ASSETS / "labels"
    for path in sorted([*folder.glob(f"{name}.jsonl"), *folder.glob(f"{name}/*.jsonl")]):
        for place, record in read_json_lines(path):
            check_version(record.get("format_version"), 1, place)
            records[record["id"]] = record
    return records


def extent(doc: Doc, start: int, end: int) -> Range:
    return doc[start:end].start_char, doc[start:end].end_char


def drafted(doc: Doc, mention: Mention) -> DraftMention:
    parts = mention.parts or ((mention.start, mention.end),)
    return DraftMention(mention.id, [extent(doc, *part) for part in parts], mention.label)


def entity_draft(doc: Doc) -> Draft:
    """The document with its entity layers.

    Only GUM marks every phrase with our types, so the other corpora teach entity links alone.
    """
    meta, gold = cast(Meta, dict(read_meta(doc))), read_annotation(doc)
    kept = ["entity_mentions", "entity_coref"] if meta["source"] == "gum" else ["entity_coref"]
    meta["layers"] = [layer for layer in meta["layers"] if layer in kept]
    draft = Draft(meta["id"], doc.text, meta)
    if meta["layers"]:
        draft.entities = [drafted(doc, entity) for entity in gold.entities]
        draft.entity_chains = gold.entity_chains
    return draft


def check_text(draft: Draft, labels: Labels) -> None:
    if not hashlib.sha1(draft.text.encode()).hexdigest().startswith(labels["text_sha1"]):
        raise InputError(
            f"The text of {draft.origin} is not the one that assets/labels describes. "
            "Convert the corpus again from its pinned source."
        )


def add_entities(draft: Draft, labels: Labels) -> None:
    check_text(draft, labels)
    chains = [
        [DraftMention(f"n{start}-{end}", [(start, end)], label) for start, end in spans]
        for label, spans in labels["entities"]
    ]
    # A few phrases are marked twice, and then join the first of their chains.
    draft.entities = list({mention.id: mention for chain in chains for mention in chain}.values())
    draft.entity_chains = [[mention.id for mention in chain] for chain in chains]
    draft.meta["layers"] = list(LAYERS)


def fully_labelled(source: str, text: str, labels: Labels) -> Draft:
    """A text with all five layers; see assets/GUIDELINES.md."""
    meta: Meta = {"id": labels["id"], "source": source, "labelled_by": "model"}
    draft = Draft(labels["id"], text, meta)
    add_entities(draft, labels)
    add_events(draft, labels)
    return draft


def with_entities(drafts: Iterable[Draft]) -> Iterator[Draft]:
    """Add the model-labelled entities. They correct a model's mentions, so some are missing."""
    labelled = read_labels("entities")
    for draft in drafts:
        if labels := labelled.get(draft.origin):
            add_entities(draft, labels)
            partial = draft.meta.get("partial_layers", [])
            draft.meta["partial_layers"] = [*partial, "entity_mentions"]
        yield draft


def add_event(draft: Draft, event: Labels, trigger: DraftMention) -> None:
    draft.triggers.append(
        replace(trigger, label=event["subtype"], realis=event["realis"], negated=event["negated"])
    )
    for role, start, end in event["arguments"]:
        draft.arguments.append(DraftArgument(trigger.id, role, (start, end)))


def add_events(draft: Draft, labels: Labels) -> None:
    """Add a complete event annotation of the whole text."""
    chains: dict[str, list[str]] = {}
    for number, event in enumerate(labels["events"]):
        add_event(draft, event, DraftMention(f"e{number}", [(event["start"], event["end"])]))
        chains.setdefault(event.get("chain") or f"alone {number}", []).append(f"e{number}")
    draft.event_chains = list(chains.values())
    draft.meta.pop("sentences", None)


def label_corpus_events(draft: Draft, doc: Doc, labels: Labels) -> None:
    """Give the corpus's own triggers their subtypes and arguments, and keep its chains."""
    gold = read_annotation(doc)
    events = {(event["start"], event["end"]): event for event in labels["events"]}
    for trigger in gold.triggers:
        if trigger.parts or trigger.end - trigger.start <= LONGEST_TRIGGER:
            add_event(draft, events[extent(doc, trigger.start, trigger.end)], drafted(doc, trigger))
    kept = {trigger.id for trigger in draft.triggers}
    draft.event_chains = [[m for m in chain if m in kept] for chain in gold.event_chains]
    if draft.meta.get("sentences"):
        # The unannotated rest of an article teaches nothing, and is slow to parse.
        draft.text = draft.text[: max(end for _, end in draft.meta["sentences"])]
        draft.entities = [
            entity for entity in draft.entities if entity.extent[1] <= len(draft.text)
        ]


def labelled(docs: list[Doc], own: dict[str, Labels], whole: dict[str, Labels]) -> Iterator[Draft]:
    for doc in docs:
        draft = entity_draft(doc)
        labels = whole.get(draft.origin) or own.get(draft.origin)
        if labels is not None:
            check_text(draft, labels)
            if draft.origin in whole:
                add_events(draft, labels)
            else:
                label_corpus_events(draft, doc, labels)
            draft.meta["layers"] += EVENT_LAYERS
            draft.meta["labelled_by"] = "model"
        if draft.triggers or draft.entities:
            yield draft


def written(name: str) -> Iterator[Draft]:
    for story_id, labels in read_labels(name).items():
        meta: Meta = {
            "id": story_id,
            "source": name,
            "layers": EVENT_LAYERS,
            "labelled_by": "model",
        }
        draft = Draft(story_id, labels["text"], meta)
        add_events(draft, labels)
        yield draft
