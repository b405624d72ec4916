"""The syntax of TBF, the KBP event nugget format: documents, mentions, chains. Needs no spaCy."""

import re
from dataclasses import dataclass, field

from ..errors import InputError
from .files import split_lines

BEGIN_MARKER = "#BeginOfDocument"
END_MARKER = "#EndOfDocument"
COREFERENCE_MARKER = "@Coreference"

_OTHER_RELATIONS = ("@After", "@Subevent")
_FIELDS = ("run id", "document id", "mention id", "span", "text", "type", "realis")
_RANGE = re.compile(r" *([0-9]+) *, *([0-9]+) *")


@dataclass(frozen=True, slots=True)
class TbfMention:
    """One mention line, with its fields as written."""

    line: int
    id: str
    span: str
    text: str
    type: str
    realis: str

    def character_ranges(self) -> list[tuple[int, int]] | None:
        """The span's (start, end) parts, end exclusive; None if it is not character offsets."""
        ranges = []
        for part in self.span.split(";"):
            match = _RANGE.fullmatch(part)
            if match is None or int(match[1]) >= int(match[2]):
                return None
            ranges.append((int(match[1]), int(match[2])))
        return ranges

    def token_ids(self) -> list[str]:
        """The span read as a list of token ids."""
        return _split_ids(self.span)


@dataclass(slots=True)
class TbfDocument:
    id: str
    line: int
    mentions: list[TbfMention] = field(default_factory=list)
    """In the order of their lines."""
    chains: list[list[str]] = field(default_factory=list)
    """Disjoint lists of mention ids. A mention in none of them is a singleton."""


def parse_tbf(text: str, source: str) -> list[TbfDocument]:
    """Parse a file's text. `source` names the file in errors."""
    documents: dict[str, TbfDocument] = {}
    document = None
    chain_lines: list[int] = []
    for number, line in enumerate(split_lines(text.removeprefix("\ufeff")), start=1):
        place = f"{source}:{number}"
        if line.startswith(BEGIN_MARKER):
            if document is not None:
                raise _unfinished(document, source)
            document, chain_lines = TbfDocument(line.removeprefix(BEGIN_MARKER).strip(), number), []
            if not document.id:
                raise InputError(f"{place}: the document has no id. Write '{BEGIN_MARKER} ID'.")
            if documents.setdefault(document.id, document) is not document:
                raise InputError(
                    f"{place}: document {document.id!r} occurs twice. Give each its own id."
                )
        elif line.startswith(END_MARKER) and document is not None:
            _check_ids(document, chain_lines, source)
            document = None
        elif not line.strip() or line.startswith("#"):
            continue
        elif document is None:
            raise InputError(
                f"{place}: this line is outside any document. Put the mentions between "
                f"'{BEGIN_MARKER} ID' and '{END_MARKER}'."
            )
        elif not line.startswith("@"):
            document.mentions.append(_mention(line, number, place))
        elif not line.startswith(_OTHER_RELATIONS):
            document.chains.append(_chain(line, place))
            chain_lines.append(number)
    if document is not None:
        raise _unfinished(document, source)
    return list(documents.values())


def _split_ids(ids: str) -> list[str]:
    return [item.strip() for item in ids.split(",") if item.strip()]


def _unfinished(document: TbfDocument, source: str) -> InputError:
    return InputError(
        f"{source}:{document.line}: document {document.id!r} has no '{END_MARKER}' line. "
        "Add it, or check that the file was not cut short."
    )


def _mention(line: str, number: int, place: str) -> TbfMention:
    fields = [value.strip() for value in line.split("\t")]
    if len(fields) < len(_FIELDS):
        raise InputError(
            f"{place}: found {len(fields)} of a mention's {len(_FIELDS)} fields. "
            f"Write these, separated by tabs: {', '.join(_FIELDS)}."
        )
    mention = TbfMention(number, *fields[2 : len(_FIELDS)])
    if not mention.id or not mention.token_ids():
        raise InputError(f"{place}: the mention's id or span is empty. Fill in fields 3 and 4.")
    return mention


def _chain(line: str, place: str) -> list[str]:
    fields = line.split("\t")
    ids = _split_ids(fields[2]) if len(fields) > 2 else []
    if fields[0] != COREFERENCE_MARKER or not ids:
        raise InputError(
            f"{place}: this relation cannot be read. Write '{COREFERENCE_MARKER}', a chain id and "
            "the mention ids (E1,E2), separated by tabs."
        )
    return ids


def _check_ids(document: TbfDocument, chain_lines: list[int], source: str) -> None:
    known: set[str] = set()
    for mention in document.mentions:
        if mention.id in known:
            raise InputError(
                f"{source}:{mention.line}: mention id {mention.id!r} occurs twice in document "
                f"{document.id!r}. Give each mention its own id."
            )
        known.add(mention.id)
    chained: set[str] = set()
    for chain, line in zip(document.chains, chain_lines, strict=True):
        for member in chain:
            if member not in known:
                raise InputError(
                    f"{source}:{line}: document {document.id!r} has no mention {member!r}. "
                    "Add the mention or take it out of the chain."
                )
            if member in chained:
                raise InputError(
                    f"{source}:{line}: mention {member!r} is already in a chain. "
                    "List it once, merging the chains that share it."
                )
            chained.add(member)
