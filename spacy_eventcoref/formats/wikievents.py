"""WikiEvents: KAIROS events with arguments, and entity chains in a file of their own."""

from collections.abc import Iterator
from itertools import pairwise

from ..doc.drafts import Draft
from ..doc.validation import JsonObject
from ..errors import InputError
from .layout import Layout, lay_out
from .oneie import Record, add_annotation
from .source import Source, split_in_name


class _Article(Record):
    doc_id: str
    sentences: list[tuple[list[tuple[str, int, int]], object]]
    """Each one's words with their offsets, and its text."""


class _Chains(JsonObject):
    doc_key: str
    clusters: list[list[str | int]] = []


def read(source: Source) -> Iterator[Draft]:
    chains = {
        record.doc_key: record
        for path in source.find("*.jsonlines")
        for _, record in source.json_lines(path, _Chains)
    }
    for path in source.files("train.jsonl", "dev.jsonl", "test.jsonl"):
        if source.wants(split_in_name(path)):
            for origin, record in source.json_lines(path, _Article):
                yield _draft(origin, record, chains.get(record.doc_id))


def _draft(origin: str, record: _Article, chains: _Chains | None) -> Draft:
    layout = _layout(origin, record)
    draft = layout.draft(
        origin,
        {
            "id": record.doc_id,
            "source": "wikievents",
            "genre": "news",
            "layers": ["entity_mentions", "event_triggers", "event_arguments"],
            "partial_layers": ["event_triggers"],
        },
    )
    if chains is not None:
        draft.meta["layers"].insert(1, "entity_coref")
        draft.entity_chains = [[str(member) for member in chain] for chain in chains.clusters]
    add_annotation(draft, record, layout)
    return draft


def _layout(origin: str, record: _Article) -> Layout:
    """The record's own text runs sentences together, so only the spacing within them is used."""
    words, spaces = [], []
    for tokens, _ in record.sentences:
        words.append([word.strip() for word, _, _ in tokens])
        gaps = [after[1] > before[2] for before, after in pairwise(tokens)]
        spaces.append([*gaps, True][: len(tokens)])
    if sum(map(len, words)) != len(record.tokens):
        raise InputError(f'{origin}: "sentences" and "tokens" differ in their number of words.')
    return lay_out(words, spaces)
