"""CoNLL-U with entities in the CorefUD notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..annotations.drafts import Draft, DraftMention
from ..errors import InputError
from .files import split_lines
from .layout import Layout, lay_out
from .source import Source, split_in_name, stem

_DEFAULT_FIELDS = ["eid", "etype", "head", "other"]
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.*)\[(\d+)/(\d+)\]")
_NODE_ID = re.compile(r"(\d+)(?:([-.])(\d+))?")


@dataclass
class _Node:
    word: str
    """Empty for an empty node."""
    parent: int | None
    is_punctuation: bool
    space: bool
    brackets: str
    line: int


@dataclass
class _Document:
    name: str
    fields: list[str]
    comments: list[dict[str, str]] = field(default_factory=list)
    sentences: list[list[_Node]] = field(default_factory=list)


@dataclass
class _Mention:
    chain: str
    values: dict[str, str]
    line: int
    nodes: list[int] = field(default_factory=list)


def read(source: Source) -> Iterator[Draft]:
    for path in source.files("*.conllu"):
        if source.wants(split_in_name(path)):
            yield from read_file(source, path)


def read_file(source: Source, path: Path) -> Iterator[Draft]:
    for document in _documents(path, split_lines(source.text(path))):
        yield _draft(path, document)


def _documents(path: Path, lines: list[str]) -> Iterator[_Document]:
    document = _Document(stem(path), _DEFAULT_FIELDS)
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
                document, node_count = _Document(name, document.fields), 0
            if "global.Entity" in comments:
                document.fields = comments["global.Entity"].split("-")
            document.comments.append(comments)
            document.sentences.append(_nodes(rows, node_count))
            node_count += len(document.sentences[-1])
            comments, rows = {}, []
    if document.sentences:
        yield document


def _nodes(rows: list[tuple[int, list[str]]], first: int) -> list[_Node]:
    words = [(line, columns) for line, columns in rows if "-" not in columns[0]]
    position = {columns[0]: index for index, (_, columns) in enumerate(words)}
    nodes = []
    for line, (node_id, form, _, pos, _, _, head, _, _, misc) in words:
        attributes = dict(item.partition("=")[::2] for item in misc.split("|"))
        word = "" if "." in node_id else form.strip()
        parent = first + position[head] if head in position else None
        space = attributes.get("SpaceAfter") != "No"
        nodes.append(_Node(word, parent, pos == "PUNCT", space, attributes.get("Entity", ""), line))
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


def _draft(path: Path, document: _Document) -> Draft:
    layout = lay_out(
        [[node.word for node in sentence] for sentence in document.sentences],
        [[node.space for node in sentence] for sentence in document.sentences],
        {n for n, found in enumerate(document.comments) if {"newpar", "newpar id"} & found.keys()},
    )
    draft = layout.draft(
        str(path),
        {"id": document.name, "source": "corefud", "layers": ["entity_mentions", "entity_coref"]},
    )
    _describe(draft, document.comments, layout)
    nodes = [node for sentence in document.sentences for node in sentence]
    chains: dict[str, list[str]] = {}
    for mention in _mentions(draft, nodes, document.fields):
        words = [index for index in mention.nodes if nodes[index].word]
        if not words:
            draft.note("left out", "mention of empty nodes only", f"line {mention.line}")
            continue
        chain = chains.setdefault(mention.chain, [])
        chain.append(f"{mention.chain}.{len(chain) + 1}")
        label = mention.values.get("etype") or mention.values.get("entity", "")
        head = layout.words[_head(mention, nodes, words)]
        draft.entities.append(DraftMention(chain[-1], layout.parts(words), label, head))
    draft.entity_chains = list(chains.values())
    return draft


def _describe(draft: Draft, comments: list[dict[str, str]], layout: Layout) -> None:
    first = comments[0]
    if "meta::genre" in first:
        draft.meta["genre"] = first["meta::genre"]
    if "meta::dateCreated" in first:
        draft.meta["date"] = first["meta::dateCreated"]
    if first.get("newpar_block", "").startswith("head"):
        draft.meta["headline"] = list(layout.sentences[0])
    speakers = [
        {"start": start, "end": end, "speaker": found["speaker"]}
        for found, (start, end) in zip(comments, layout.sentences, strict=True)
        if found.get("speaker")
    ]
    if speakers:
        draft.meta["speakers"] = speakers


def _mentions(draft: Draft, nodes: list[_Node], fields: list[str]) -> list[_Mention]:
    mentions: list[_Mention] = []
    opened: dict[str, list[tuple[_Mention, int]]] = {}
    awaiting: dict[tuple[str, int], list[_Mention]] = {}
    for index, node in enumerate(nodes):
        for opening, closed_at_once, closing in _BRACKET.findall(node.brackets):
            key = (opening or closing).split("-")[0]
            if opening:
                part = _PART.fullmatch(key)
                chain, number = (part[1], int(part[2])) if part else (key, 1)
                if waiting := awaiting.get((chain, number)):
                    mention = waiting.pop()
                else:
                    if number > 1:
                        draft.note("repaired", "stray part made a mention", f"line {node.line}")
                    values = dict(zip(fields, opening.split("-"), strict=False))
                    mentions.append(mention := _Mention(chain, values, node.line))
                if part and number < int(part[3]):
                    awaiting.setdefault((chain, number + 1), []).append(mention)
                opened.setdefault(key, []).append((mention, index))
            if closing or closed_at_once:
                if not opened.get(key):
                    raise InputError(
                        f"{draft.origin}, line {node.line}: a mention of {key} closes, but none "
                        "is open. Correct the Entity attribute."
                    )
                mention, start = opened[key].pop()
                mention.nodes = sorted({*mention.nodes, *range(start, index + 1)})
    for key, stack in opened.items():
        for _, start in stack:
            raise InputError(
                f"{draft.origin}, line {nodes[start].line}: a mention of {key} opens and never "
                "closes. Correct the Entity attribute."
            )
    for mention in (mention for waiting in awaiting.values() for mention in waiting):
        draft.note("repaired", "mention kept without a missing part", f"line {mention.line}")
    return mentions


def _head(mention: _Mention, nodes: list[_Node], words: list[int]) -> int:
    """The stated head, else the first word whose parent lies outside the mention."""
    stated = mention.values.get("head", "")
    if stated.isdecimal() and 0 < int(stated) <= len(mention.nodes):
        head = mention.nodes[int(stated) - 1]
        if nodes[head].word:
            return head
    inside = set(words)
    roots = [index for index in words if nodes[index].parent not in inside]
    content = [index for index in roots if not nodes[index].is_punctuation] or roots or words
    return min(content, key=lambda index: _depth(nodes, index))


def _depth(nodes: list[_Node], index: int) -> int:
    seen = {index}
    while (parent := nodes[index].parent) is not None and parent not in seen:
        seen.add(index := parent)
    return len(seen)
