"""The syntax of CoNLL-2012 files: documents, rows of columns and chains. Needs no spaCy."""

import re
from dataclasses import dataclass, field

from ..errors import InputError
from .files import split_lines

BEGIN_MARKER = "#begin document"
END_MARKER = "#end document"

_HEADER = re.compile(r"\((?P<name>.*)\);?\s*(?:part\s+(?P<part>[0-9]+))?")
# Not str.split, which also splits a word at U+3000 or U+00A0.
_SPACES = re.compile(" +")
_TAB = re.compile(" *\t[ \t]*")
_BRACKET = re.compile(r"\((?P<opens>[0-9]+)(?P<alone>\))?|(?P<closes>[0-9]+)\)")


@dataclass(frozen=True, slots=True)
class ConllRow:
    """One token. The last column is coreference."""

    line: int
    columns: list[str]


@dataclass(slots=True)
class ConllDocument:
    """One part of a document."""

    name: str
    part: int
    line: int
    sentences: list[list[ConllRow]] = field(default_factory=list)
    chains: list[list[tuple[int, int]]] = field(default_factory=list)
    """(start, end) in tokens of the whole part, end exclusive. Singletons and repeats are kept."""
    overlap_lines: list[int] = field(default_factory=list)
    """Where a mention ends and another of its chain starts, as in `0)|(0`."""


def parse_conll(text: str, source: str) -> list[ConllDocument]:
    """Parse a file's text. `source` names the file in errors."""
    documents: dict[tuple[str, int], ConllDocument] = {}
    document = None
    in_sentence = False
    for number, raw_line in enumerate(split_lines(text.removeprefix("\ufeff")), start=1):
        line = raw_line.strip(" \t")
        if line.startswith(BEGIN_MARKER):
            if document is not None:
                raise _unfinished(document, source)
            document, in_sentence = _begin(line, number), False
            if documents.setdefault((document.name, document.part), document) is not document:
                raise InputError(
                    f"{source}:{number}: part {document.part} of document {document.name!r} "
                    "occurs twice. Give each its own name or part number."
                )
        elif line.startswith(END_MARKER) and document is not None:
            _read_chains(document, source)
            document = None
        elif not line:
            in_sentence = False
        elif document is None and not line.startswith("#"):
            raise InputError(
                f"{source}:{number}: this line is outside any document. Put the tokens between "
                f"'{BEGIN_MARKER} (NAME); part 000' and '{END_MARKER}'."
            )
        elif document is not None and not _is_comment(line):
            if not in_sentence:
                document.sentences.append([])
                in_sentence = True
            document.sentences[-1].append(ConllRow(number, _columns(line)))
    if document is not None:
        raise _unfinished(document, source)
    return list(documents.values())


def _columns(line: str) -> list[str]:
    return (_TAB if "\t" in line else _SPACES).split(line)


def _is_comment(line: str) -> bool:
    """In a file of words and coreference alone, a row can start with the word "#"."""
    return line.startswith("#") and not _is_coreference_cell(_columns(line)[-1])


def _is_coreference_cell(cell: str) -> bool:
    return cell in ("-", "_") or not _BRACKET.sub("", cell).strip("|")


def _begin(line: str, number: int) -> ConllDocument:
    header = line.removeprefix(BEGIN_MARKER).strip()
    match = _HEADER.fullmatch(header)
    if match is None:
        return ConllDocument(header, 0, number)
    return ConllDocument(match["name"], int(match["part"] or 0), number)


def _unfinished(document: ConllDocument, source: str) -> InputError:
    return InputError(
        f"{source}:{document.line}: document {document.name!r} has no '{END_MARKER}' line. "
        "Add it, or check that the file was not cut short."
    )


def _read_chains(document: ConllDocument, source: str) -> None:
    chains: dict[int, list[tuple[int, int]]] = {}
    open_mentions: dict[int, list[int]] = {}
    rows = [row for sentence in document.sentences for row in sentence]
    for index, row in enumerate(rows):
        cell = row.columns[-1]
        if not _is_coreference_cell(cell):
            raise InputError(
                f"{source}:{row.line}: the last column, {cell!r}, is not coreference. "
                "Write '-', or brackets such as '(3', '3)' and '(3)' joined by '|'."
            )
        closed = set()
        for bracket in _BRACKET.finditer(cell):
            chain = int(bracket["opens"] or bracket["closes"])
            mentions = chains.setdefault(chain, [])
            if bracket["alone"]:
                mentions.append((index, index + 1))
            elif bracket["opens"]:
                open_mentions.setdefault(chain, []).append(index)
                if chain in closed:
                    document.overlap_lines.append(row.line)
            elif open_mentions.get(chain):
                mentions.append((open_mentions[chain].pop(), index + 1))
                closed.add(chain)
            else:
                raise InputError(
                    f"{source}:{row.line}: '{chain})' closes a mention that was never opened. "
                    f"Add '({chain}' to its first word."
                )
    for chain, starts in open_mentions.items():
        if starts:
            raise InputError(
                f"{source}:{rows[starts[0]].line}: '({chain}' opens a mention that never closes. "
                f"Add '{chain})' to its last word."
            )
    document.chains = [sorted(mentions) for mentions in chains.values()]
