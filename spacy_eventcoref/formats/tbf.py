"""TBF, the format of the KBP event nugget task, with character or token offsets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc

from ..doc.drafts import Draft, DraftMention, Range
from ..doc.groups import Groups
from ..doc.layers import REALIS_VALUES
from ..doc.state import read_meta
from ..errors import InputError
from .files import split_lines
from .kbp_labels import AS_KBP, from_tbf_label, to_tbf_label
from .markup import blank_markup, is_marked_up
from .quotes import best_version, locate_parts
from .source import Source
from .source_texts import SourceTexts
from .tbf_syntax import BEGIN_MARKER, COREFERENCE_MARKER, END_MARKER, TbfDocument, parse_tbf

_UNKNOWN = "NOT_ANNOTATED"


def write_tbf(doc: Doc, *, run_id: str = "eventcoref", kbp_only: bool = False) -> str:
    """One document, in character offsets. Mentions are numbered E1, E2 and so on.

    With `kbp_only`, the events are those that KBP 2015 has a subtype for, under that subtype.
    """
    doc_id = _name(read_meta(doc).get("id", "document"))
    groups = Groups(doc)
    triggers = groups.mentions("event_triggers")
    if kbp_only:
        triggers = [replace(x, label=AS_KBP[x.label]) for x in triggers if x.label in AS_KBP]
    ids = {trigger.id: f"E{number}" for number, trigger in enumerate(triggers, start=1)}
    lines = [f"{BEGIN_MARKER} {doc_id}"]
    for trigger in triggers:
        parts = [doc[start:end] for start, end in trigger.parts or [(trigger.start, trigger.end)]]
        fields = [
            _name(run_id),
            doc_id,
            ids[trigger.id],
            ";".join(f"{part.start_char},{part.end_char}" for part in parts),
            " ".join(word for part in parts for word in part.text.split()),
            " ".join(to_tbf_label(trigger.label).split()) or _UNKNOWN,
            trigger.realis.title() if trigger.realis else _UNKNOWN,
        ]
        lines.append("\t".join(fields))
    chains = ([ids[m] for m in chain if m in ids] for chain in groups.chains("event_coref"))
    for number, chain in enumerate((chain for chain in chains if len(chain) > 1), start=1):
        lines.append(f"{COREFERENCE_MARKER}\tC{number}\t{','.join(chain)}")
    return "\n".join([*lines, END_MARKER, ""])


def _name(value: object) -> str:
    return "_".join(str(value).split())


def read(
    source: Source, *, texts: Path | None = None, token_offsets: bool = False
) -> Iterator[Draft]:
    """`texts` is the folder of source texts and token tables, if not that of the file."""
    sources = SourceTexts(source, texts)
    for path in source.files("*.tbf"):
        for document in parse_tbf(source.unix_text(path), str(path)):
            table = sources.token_table(document.id, path) if token_offsets else None
            if table:
                parts, quotes = _token_parts(document, path, _token_table(source, table))
            else:
                parts, quotes = _character_parts(document, path)
            raw = best_version(map(source.text, sources.texts(document.id, path)), quotes)
            yield _draft(f"{path}, document {document.id}", raw, document, parts)


def _draft(origin: str, raw: str, document: TbfDocument, parts: list[list[Range]]) -> Draft:
    layers = ["event_triggers", "event_coref"]
    draft = Draft(origin, raw, {"id": document.id, "source": "tbf", "layers": layers})
    if is_marked_up(raw):
        blank_markup(draft)
    for mention, ranges in zip(document.mentions, parts, strict=True):
        realis = mention.realis.lower()
        if realis not in (*REALIS_VALUES, _UNKNOWN.lower()):
            draft.note("left out", "unknown realis value", f"{mention.realis} of {mention.id}")
        draft.triggers.append(
            DraftMention(
                mention.id,
                locate_parts(draft, raw, ranges, mention.text, mention.id)
                if mention.text
                else ranges,
                "" if mention.type == _UNKNOWN else from_tbf_label(mention.type),
                realis=realis if realis in REALIS_VALUES else None,
            )
        )
    draft.event_chains = document.chains
    return draft


_Parts = tuple[list[list[Range]], list[tuple[Range, str]]]
"""The ranges of each mention, and some ranges whose text is known."""


def _character_parts(document: TbfDocument, path: Path) -> _Parts:
    parts, quotes = [], []
    for mention in document.mentions:
        ranges = mention.character_ranges()
        if ranges is None:
            raise InputError(
                f"{path}:{mention.line}: the span {mention.span!r} of {mention.id} is not "
                "begin,end in characters. For token ids use --token-offsets."
            )
        parts.append(ranges)
        quotes.append((ranges[0], mention.text))
    return parts, quotes


def _token_parts(document: TbfDocument, path: Path, table: dict[str, tuple[Range, str]]) -> _Parts:
    position = {token_id: index for index, token_id in enumerate(table)}
    parts = []
    for mention in document.mentions:
        for missing in sorted(set(mention.token_ids()) - table.keys()):
            raise InputError(
                f"{path}:{mention.line}: the token table has no token {missing!r} of {mention.id}. "
                "For character offsets leave out --token-offsets."
            )
        ranges: list[Range] = []
        previous = -2
        for token_id in sorted(set(mention.token_ids()), key=position.__getitem__):
            start, end = table[token_id][0]
            ranges.append((ranges.pop()[0] if position[token_id] == previous + 1 else start, end))
            previous = position[token_id]
        parts.append(ranges)
    return parts, list(table.values())


def _token_table(source: Source, path: Path) -> dict[str, tuple[Range, str]]:
    rows = []
    for number, line in enumerate(split_lines(source.text(path)), start=1):
        token_id, word, *offsets = [*line.split("\t"), "", "", ""][:4]
        begin, end = (offset.replace(" ", "") for offset in offsets)
        if begin.isdecimal() and end.isdecimal():
            rows.append((token_id.strip(), word, int(begin), int(end)))
        elif number > 1 and line.strip():
            raise InputError(f"{path}:{number}: expected id, word, begin and end, between tabs.")
    # Tables differ in whether the end is included; the lengths of their words tell.
    inclusive = 2 * sum(end - begin + 1 == len(word) for _, word, begin, end in rows) > len(rows)
    return {token_id: ((begin, end + inclusive), word) for token_id, word, begin, end in rows}
