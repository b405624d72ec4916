"""The examples that teaching is measured on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_eventcoref import from_dict
from spacy_eventcoref.doc.drafts import Draft
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.formats.files import read_docs

from .english_labels import check_text, read_labels


def business_news(corpus: Path, vocab: Vocab) -> Iterator[Doc]:
    """MEANTIME's training and dev articles, with seven model-labelled types."""
    labels = read_labels("business")
    for split in ("train", "dev"):
        for doc in read_docs(corpus / f"meantime-{split}.spacy", vocab):
            meta = {"id": read_meta(doc)["id"], "layers": ["event_triggers", "event_arguments"]}
            check_text(Draft(meta["id"], doc.text, meta), labels[meta["id"]])
            events = [_event(event) for event in labels[meta["id"]]["events"]]
            yield from_dict(vocab, {"text": doc.text, "events": events, "meta": meta})


def _event(labels: dict[str, Any]) -> dict[str, Any]:
    arguments = [{"role": role, "start": a, "end": b} for role, a, b in labels["arguments"]]
    mention = {"start": labels["start"], "end": labels["end"], "arguments": arguments}
    return {"subtype": labels["subtype"], "mentions": [mention]}


def labelled_sentence(article: Doc, start: int, text: str, subtypes: list[str]) -> dict[str, Any]:
    """The sentence alone, with the article's triggers in it: what its labeller would hand in."""
    events = []
    for trigger in read_annotation(article).triggers:
        span = article[trigger.start : trigger.end]
        if start <= span.start_char and span.end_char <= start + len(text):
            place = {"start": span.start_char - start, "end": span.end_char - start}
            events.append({"subtype": trigger.label, "mentions": [{**place, "text": span.text}]})
    return {"text": text, "events": events, "meta": {"subtypes": subtypes}}
