"""WikiEvents: KAIROS events with arguments, and entity chains in a file of their own."""

from collections.abc import Iterator
from itertools import pairwise

from ..annotations.drafts import Draft
from ..annotations.json_values import JsonObject
from ..annotations.layers import Chain
from .layout import Layout, lay_out
from .oneie import add_annotation
from .source import Source, split_in_name


def read(source: Source) -> Iterator[Draft]:
    chains = {
        record.need("doc_key", str): record.list_of("clusters", list)
        for path in source.find("*.jsonlines")
        for record in source.json_lines(path)
    }
    for path in source.files("train.jsonl", "dev.jsonl", "test.jsonl"):
        if source.wants(split_in_name(path)):
            for record in source.json_lines(path):
                yield _draft(record, chains.get(record.need("doc_id", str)))


def _draft(record: JsonObject, chains: list[Chain] | None) -> Draft:
    layout = _layout(record)
    draft = layout.draft(
        record.origin,
        {
            "id": record.need("doc_id", str),
            "source": "wikievents",
            "genre": "news",
            "layers": ["entity_mentions", "event_triggers", "event_arguments"],
            "partial_layers": ["event_triggers"],
        },
    )
    if chains is not None:
        draft.meta["layers"].insert(1, "entity_coref")
        draft.entity_chains = [[str(member) for member in chain] for chain in chains]
    add_annotation(draft, record, layout)
    return draft


def _layout(record: JsonObject) -> Layout:
    """The record's own text runs sentences together, so only the spacing within them is used."""
    words, spaces = [], []
    try:
        for tokens, _ in record.need("sentences", list):
            words.append([word.strip() for word, _, _ in tokens])
            gaps = [after[1] > before[2] for before, after in pairwise(tokens)]
            spaces.append([*gaps, True][: len(tokens)])
    except (TypeError, ValueError, AttributeError):
        record.fail('"sentences" must list [[[word, start, end], ...], text] for each sentence.')
    if sum(map(len, words)) != len(record.need("tokens", list)):
        record.fail('"sentences" and "tokens" differ in their number of words.')
    return lay_out(words, spaces)
