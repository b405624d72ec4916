"""The examples to teach from: read, checked, and kept in the taught model."""

import json
import warnings
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ...doc.groups import annotated_layers, read_annotation
from ...doc.record_parsing import record_doc
from ...doc.records import to_dict
from ...doc.state import read_meta
from ...errors import EventCorefError, InputError
from ...formats.examples import read_examples

Examples: TypeAlias = str | Path | Iterable[dict[str, Any] | Doc | Example]

_KEPT_META = ("id", "layers", "sentences", "speakers", "subtypes")


def as_docs(examples: Examples, vocab: Vocab) -> list[Doc]:
    if isinstance(examples, str | Path):
        examples = read_examples(Path(examples), lang=vocab.lang or "en")
    if isinstance(examples, dict | Doc):
        raise EventCorefError("Give a list of examples, and not a single one.")
    docs = []
    for number, example in enumerate(examples, start=1):
        given = example.reference if isinstance(example, Example) else example
        doc = given if isinstance(given, Doc) else record_doc(vocab, given, f"Example {number}")
        name = f"Example {read_meta(doc).get('id', number)}"
        if "event_triggers" not in annotated_layers(doc):
            raise InputError(
                f'{name} does not mark events. Give it "events", as [] if it has none, and list '
                '"event_triggers" in any "layers".'
            )
        searched: object = read_meta(doc).get("subtypes", [])
        if not (isinstance(searched, list | tuple) and all(isinstance(x, str) for x in searched)):
            raise InputError(
                f'{name}: meta["subtypes"] is {searched!r:.40}. List the names of the subtypes '
                "that the text was searched for, or leave it out."
            )
        for trigger in read_annotation(doc).triggers:
            if not trigger.label:
                words = doc[trigger.start : trigger.end].text
                raise InputError(f'{name}: the event {words!r} has no "subtype". Add one.')
        docs.append(doc)
    if not docs:
        raise InputError("There are no examples. Give some texts with their events.")
    return docs


def taught_subtypes(docs: list[Doc], built_in: dict[str, list[str]], earlier: set[str]) -> set[str]:
    """The new subtypes, and the built-in ones that are given a new role."""
    marked: Counter[str] = Counter()
    taught = {x for doc in docs for x in read_meta(doc).get("subtypes", ()) if x in earlier}
    for annotation in map(read_annotation, docs):
        subtype_of = {trigger.id: trigger.label for trigger in annotation.triggers}
        marked.update(subtype_of.values())
        taught.update(subtype for subtype in subtype_of.values() if subtype not in built_in)
        for argument in annotation.arguments:
            if argument.role not in built_in.get(subtype_of[argument.trigger_id], ()):
                taught.add(subtype_of[argument.trigger_id])
    known = ", ".join(sorted(marked.keys() & built_in.keys()))
    remedy = "To teach your own idea of such an event, give it a new name."
    if not taught:
        found = f"The model has {known} already. {remedy}" if known else "They mark no event."
        raise InputError(f"The examples have no new subtype or role. {found}")
    if known:
        warnings.warn(
            f"The model has {known} already, and learns only new roles for them. {remedy}",
            stacklevel=3,
        )
    _warn_of_spellings(taught, {*taught, *earlier, *built_in})
    return taught


def _warn_of_spellings(subtypes: set[str], known: set[str]) -> None:
    for subtype in sorted(subtypes):
        for other in sorted(known - {subtype}):
            if subtype.casefold() == other.casefold() and (
                other not in subtypes or other < subtype
            ):
                warnings.warn(
                    f"{subtype!r} and {other!r} are taught as two subtypes. If they are one, spell "
                    "them alike.",
                    stacklevel=4,
                )


def kept(doc: Doc, subtypes: Collection[str]) -> str:
    """The record that the model keeps. `subtypes` are those that the text was searched for."""
    record = to_dict(doc, tokens=False)
    meta = {name: record["meta"][name] for name in _KEPT_META if name in record["meta"]}
    for mention in (mention for event in record["events"] for mention in event["mentions"]):
        mention["arguments"] = [
            {name: argument[name] for name in ("role", "start", "end", "text")}
            for argument in mention["arguments"]
        ]
    meta["subtypes"] = sorted(subtypes)
    return json.dumps({"text": doc.text, "meta": meta, "events": record["events"]})


def not_overruled(records: Iterable[str], docs: list[Doc], subtypes: set[str]) -> Iterable[str]:
    """A text that is taught again keeps its earlier labels only for the other subtypes."""
    texts = {doc.text for doc in docs}
    for record in map(json.loads, records):
        if record["text"] in texts:
            record["meta"]["subtypes"] = sorted({*record["meta"]["subtypes"]} - subtypes)
        if record["meta"]["subtypes"]:
            yield json.dumps(record)
