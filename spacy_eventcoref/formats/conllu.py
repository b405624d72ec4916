"""The syntax of CoNLL-U: documents, sentences with their comments, and nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from .source import stem

_DEFAULT_FIELDS = ["eid", "etype", "head", "other"]
_NODE_ID = re.compile(r"\d+([-.]\d+)?")


@dataclass
class Node:
    word: str
    """Empty for an empty node."""
    lemma: str
    parent: int | None
    is_punctuation: bool
    space: bool
    brackets: str
    line: int


@dataclass
class Document:
    name: str
    fields: list[str]
    comments: list[dict[str, str]] = field(default_factory=list)
    sentences: list[list[Node]] = field(default_factory=list)


def parse_conllu(path: Path, lines: list[str]) -> Iterator[Document]:
    document = Document(stem(path), _DEFAULT_FIELDS)
    comments: dict[str, str] = {}
    rows: list[tuple[int, list[str]]] = []
    node_count = 0
    for number, line in enumerate([*lines, ""], start=1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif line.strip():
            columns = line.strip().split("\t")
            if len(columns) != 10 or not _NODE_ID.fullmatch(columns[0]):
                raise InputError(
                    f"{path}, line {number}: expected the ten tab-separated columns of CoNLL-U."
                )
            rows.append((number, columns))
        elif rows:
            if "newdoc id" in comments or "newdoc" in comments:
                if document.sentences:
                    yield document
                name = comments.get("newdoc id") or f"{stem(path)}-{rows[0][0]}"
                document, node_count = Document(name, document.fields), 0
            if "global.Entity" in comments:
                document.fields = comments["global.Entity"].split("-")
            document.comments.append(comments)
            document.sentences.append(_nodes(rows, node_count))
            node_count += len(document.sentences[-1])
            comments, rows = {}, []
    if document.sentences:
        yield document


def _nodes(rows: list[tuple[int, list[str]]], first: int) -> list[Node]:
    words = [(line, columns) for line, columns in rows if "-" not in columns[0]]
    position = {columns[0]: index for index, (_, columns) in enumerate(words)}
    nodes = []
    for line, (node_id, form, lemma, pos, _, _, head, _, _, misc) in words:
        attributes = dict(item.partition("=")[::2] for item in misc.split("|"))
        word = "" if "." in node_id else form.strip()
        parent = first + position[head] if head in position else None
        space = attributes.get("SpaceAfter") != "No"
        nodes.append(
            Node(word, lemma, parent, pos == "PUNCT", space, attributes.get("Entity", ""), line)
        )
    for _, columns in rows:
        start, _, end = columns[0].partition("-")
        if start in position and end in position:
            pieces = nodes[position[start] : position[end] + 1]
            # "do" and "n't" spell their token; Spanish "de" and "el" do not.
            spelled = "".join(piece.word for piece in pieces) == columns[1]
            for piece in pieces:
                piece.space = not spelled
            nodes[position[end]].space = "SpaceAfter=No" not in columns[9]
    return nodes
