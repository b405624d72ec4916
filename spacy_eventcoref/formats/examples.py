"""The formats in which people label examples: telling them apart, reading and writing them."""

import re
import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import get_lang_class
from spacy.vocab import create_vocab

from ..doc.records import to_dict
from ..doc.state import read_meta
from ..errors import EventCorefError, InputError
from .brat_writing import write_brat
from .corpus import read_corpus
from .doccano import write_doccano
from .files import read_docs, read_json_lines
from .jsonl import json_line, write_jsonl
from .labelstudio import write_labelstudio
from .names import ExampleFormat
from .source import Source, plain_name

_PLACE = "start", "end", "text"
_PATTERNS = "*.jsonl", "*.ndjson", "*.json", "*.spacy"


def read_examples(
    path: Path,
    format: ExampleFormat | None = None,
    *,
    lang: str = "en",
    encoding: str | None = None,
    triggers: Collection[str] = (),
) -> list[Doc]:
    """A file, or a folder whose files may differ in format. `triggers` names the event labels."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    source, docs = Source(path, encoding=encoding), []
    has_brat = bool(source.find("*.ann")) if path.is_dir() else plain_name(path).endswith(".ann")
    if format == "brat" or (has_brat and not format):
        options = {"triggers": triggers, "or_all": True}
        docs = read_corpus("brat", path, lang=lang, encoding=encoding, **options)  # type: ignore[arg-type]
        if format or not path.is_dir():
            return docs
    for file in source.find(*_PATTERNS) if docs else source.files(*_PATTERNS):
        if file.suffix == ".spacy":
            docs += read_docs(file, create_vocab(lang, get_lang_class(lang).Defaults))
        elif (own := format or _format_of(file, encoding)) == "jsonl":
            if triggers:
                warnings.warn(
                    f"{file} says what its events are: --triggers is unused.", stacklevel=2
                )
            docs += read_corpus(own, file, lang=lang, encoding=encoding)
        else:
            docs += read_corpus(own, file, lang=lang, encoding=encoding, triggers=triggers)
    return docs


def _format_of(path: Path, encoding: str | None) -> ExampleFormat:
    if plain_name(path).endswith((".txt", ".csv", ".tsv")):
        raise InputError(
            f"{path} holds no labels that can be read. Give our JSONL, a brat folder, or the JSON "
            "export of Label Studio or doccano."
        )
    for _, record in read_json_lines(path, encoding):
        fields = record if isinstance(record, dict) else {}
        lists = [own for own in fields.values() if isinstance(own, list)]
        if "events" in fields:
            return "jsonl"
        has_regions = any(
            isinstance(x, dict) and {"end", "labels"} <= x.keys() for own in lists for x in own
        )
        if isinstance(fields.get("data"), dict) or "annotation_id" in fields or has_regions:
            return "labelstudio"
        if fields.keys() & {"label", "labels", "relations"}:
            return "doccano"
        if any(isinstance(x, dict) and "start_offset" in x for own in lists for x in own):
            return "doccano"
    return "jsonl"


def examples_text(docs: Sequence[Doc], format: ExampleFormat, *, predicted: bool = False) -> str:
    if format == "labelstudio":
        return write_labelstudio(docs, predictions=predicted)
    if format == "doccano":
        return "".join(map(write_doccano, docs))
    if format == "jsonl":
        return "".join(json_line(_to_correct(x)) if predicted else write_jsonl(x) for x in docs)
    raise EventCorefError("brat has two files for each text. Name a folder for them.")


def _to_correct(doc: Doc) -> dict[str, Any]:
    """A record that says each thing once, so that one edit changes it."""
    record, events = to_dict(doc, tokens=False), []
    for event in record["events"]:
        mentions = [
            {
                **{name: mention[name] for name in _PLACE},
                "arguments": [{x: a[x] for x in ("role", *_PLACE)} for a in mention["arguments"]],
            }
            for mention in event["mentions"]
        ]
        events.append({"subtype": event["subtype"], "mentions": mentions})
    return {"id": record["id"], "text": doc.text, "events": events, "meta": record["meta"]}


def write_examples(
    docs: Sequence[Doc], path: Path, format: ExampleFormat, *, predicted: bool = False
) -> None:
    files = {path: examples_text(docs, format, predicted=predicted)} if format != "brat" else {}
    for number, doc in enumerate(docs if format == "brat" else (), start=1):
        name = re.sub(r"[^\w-]+", "_", str(read_meta(doc).get("id", "")))[-80:]
        files[path / f"{number:04}-{name}.txt"] = doc.text
        files[path / f"{number:04}-{name}.ann"] = write_brat(doc)
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="")
