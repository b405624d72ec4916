"""Our own JSON lines: one record for each document."""

import json
from collections.abc import Iterator

from spacy.tokens import Doc

from ..doc.drafts import Draft
from ..doc.layers import LAYERS
from ..doc.record_parsing import parse_record
from ..doc.records import to_dict
from .files import read_json_lines
from .flags import complete_flags
from .source import Source, stem


def write_jsonl(doc: Doc, *, tokens: bool = True) -> str:
    """One line, with its line end."""
    return json_line(to_dict(doc, tokens=tokens))


def json_line(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Some tools split lines at these too.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}) + "\n"


def read(source: Source) -> Iterator[Draft]:
    drafts: list[tuple[str | None, Draft]] = []
    undeclared: list[Draft] = []
    by_hand: list[Draft] = []
    for path in source.files("*.jsonl"):
        for number, (origin, record) in enumerate(read_json_lines(path, source.encoding), start=1):
            draft = parse_record(record, origin)
            draft.meta.setdefault("id", f"{stem(path)}-{number}")
            drafts.append((source.split_of(path), draft))
            if (record.get("meta") or {}).get("layers") is None:
                undeclared.append(draft)
            if "format_version" not in record:
                by_hand.append(draft)
    _share_layers(undeclared)
    complete_flags(by_hand)
    return (draft for split, draft in drafts if source.wants(split))


def _share_layers(drafts: list[Draft]) -> None:
    """A record without arguments, in a corpus that marks them, has none: it is no gap."""
    layers = {layer for draft in drafts for layer in draft.meta["layers"]}
    needs_fillers = "event_arguments" in layers and "entity_mentions" not in layers
    if needs_fillers:
        layers.add("entity_mentions")
    for draft in drafts:
        draft.meta["layers"] = [layer for layer in LAYERS if layer in layers]
        if needs_fillers:
            partial = draft.meta.get("partial_layers") or []
            draft.meta["partial_layers"] = [*partial, "entity_mentions"]
        if "entity_mentions" in layers:
            draft.add_fillers_as_entities()
