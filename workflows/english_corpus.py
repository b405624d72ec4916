"""Join the public corpora and the model-labelled assets into the English model's training data."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import spacy
import typer
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_eventcoref.doc.building import build_doc
from spacy_eventcoref.doc.drafts import Draft, DraftArgument, DraftMention, Range
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.layers import LAYERS, Mention
from spacy_eventcoref.doc.state import Meta, edit_meta, read_meta
from spacy_eventcoref.errors import InputError, check_version
from spacy_eventcoref.formats.files import read_docs, read_json_lines

from .script import run

ASSETS = Path(__file__).parents[1] / "assets"
EVENT_LAYERS = ["event_triggers", "event_arguments", "event_coref"]
LONGEST_TRIGGER = 5
"""MEANTIME marks coordinated clauses as one more event; those are no triggers."""
DEV_EVERY = 8
"""Every eighth written article is held out: no public corpus has our subtypes and roles."""

Labels = dict[str, Any]


def read_labels(name: str) -> dict[str, Labels]:
    records = {}
    for place, record in read_json_lines(ASSETS / "labels" / f"{name}.jsonl"):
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


def with_entities(drafts: Iterable[Draft]) -> Iterator[Draft]:
    """Add the model-labelled entities. They correct a model's mentions, so some are missing."""
    labelled = read_labels("entities")
    for draft in drafts:
        if labels := labelled.get(draft.origin):
            check_text(draft, labels)
            chains = [
                [DraftMention(f"n{start}-{end}", [(start, end)], label) for start, end in spans]
                for label, spans in labels["entities"]
            ]
            draft.entities = [mention for chain in chains for mention in chain]
            draft.entity_chains = [[mention.id for mention in chain] for chain in chains]
            draft.meta["layers"] = list(LAYERS)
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


def mapped_geneva(docs: list[Doc]) -> Iterator[Draft]:
    """GENEVA marks only some events and, for most of them, neither time nor place."""
    types = json.loads((ASSETS / "ontology" / "geneva.json").read_text(encoding="utf-8"))["types"]
    layers = ["event_triggers", "event_arguments"]
    for doc in docs:
        gold, meta = read_annotation(doc), cast(Meta, dict(read_meta(doc)))
        meta["layers"] = meta["partial_layers"] = layers
        draft = Draft(meta["id"], doc.text, meta)
        for trigger in gold.triggers:
            entry = types.get(trigger.label, {"subtype": None, "roles": {}})
            entry = entry.get("lemmas", {}).get(
                doc[trigger.start : trigger.end].text.lower(), entry
            )
            draft.triggers.append(replace(drafted(doc, trigger), label=entry["subtype"] or ""))
            for argument in gold.arguments if entry["subtype"] else ():
                role = entry["roles"].get(argument.role)
                if argument.trigger_id == trigger.id and role not in (None, "Time", "Place"):
                    span = extent(doc, argument.start, argument.end)
                    draft.arguments.append(DraftArgument(trigger.id, role, span))
        yield draft


def training_drafts(corpus: Path, vocab: Vocab) -> Iterator[Draft]:
    def train(name: str) -> list[Doc]:
        return read_docs(corpus / f"{name}-train.spacy", vocab)

    yield from labelled(train("ecbplus"), read_labels("ecbplus"), read_labels("ecbplus-articles"))
    yield from labelled(train("meantime"), read_labels("meantime"), {})
    yield from labelled(train("gvc"), read_labels("gvc"), {})
    yield from labelled(train("gum"), {}, read_labels("gum"))
    yield from mapped_geneva(train("geneva"))
    yield from written("stories")
    yield from (draft for n, draft in enumerate(written("articles")) if n % DEV_EVERY)


def dev_docs(corpus: Path, vocab: Vocab) -> Iterator[Doc]:
    yield from read_docs(corpus / "gum-dev.spacy", vocab)
    for name in ("ecbplus", "meantime", "gvc"):
        for doc in read_docs(corpus / f"{name}-dev.spacy", vocab):
            edit_meta(doc)["layers"] = ["event_triggers", "event_coref"]
            yield doc
    for draft in with_entities(list(written("articles"))[::DEV_EVERY]):
        yield build_doc(vocab, draft)


def main(corpus: Path = Path("corpus")) -> None:
    """Write en-train, en-dev and en-human-links, the training texts whose chains people made."""
    vocab = spacy.blank("en").vocab
    drafts = list(with_entities(training_drafts(corpus, vocab)))
    train = [build_doc(vocab, draft) for draft in drafts]
    whole = read_labels("ecbplus-articles")
    splits = {
        "train": train,
        "human-links": [
            doc
            for doc, draft in zip(train, drafts, strict=True)
            if draft.meta["source"] in ("ecbplus", "meantime", "gvc") and draft.origin not in whole
        ],
        "dev": list(dev_docs(corpus, vocab)),
    }
    for note in (note for draft in drafts for note in draft.notes if note.outcome != "repaired"):
        typer.echo(f"{note.outcome}: {note.reason} ({note.place})", err=True)
    for split, docs in splits.items():
        DocBin(docs=docs).to_disk(corpus / f"en-{split}.spacy")
        typer.echo(f"en-{split}: {len(docs)} documents, {sum(map(len, docs))} tokens", err=True)


if __name__ == "__main__":
    run(main)
