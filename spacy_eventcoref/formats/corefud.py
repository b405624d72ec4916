"""CoNLL-U with entities in the CorefUD notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..doc.drafts import Draft, DraftMention
from ..errors import InputError
from .conllu import Document, Node, parse_conllu
from .files import split_lines
from .layout import Layout, lay_out
from .source import Source, split_in_name

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.*)\[(\d+)/(\d+)\]")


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
    for document in parse_conllu(path, split_lines(source.text(path))):
        yield _draft(path, document)


def chains_by_position(path: Path, document: Document) -> list[list[frozenset[tuple[int, int]]]]:
    """For scoring. Empty nodes are counted apart, since a response may lack them."""
    nodes = [node for sentence in document.sentences for node in sentence]
    positions, words, rank = [], 0, 0
    for node in nodes:
        words, rank = (words + 1, 0) if node.word else (words, rank + 1)
        positions.append((words, rank))
    chains: dict[str, list[frozenset[tuple[int, int]]]] = {}
    for mention in _mentions(Draft(str(path), "", {}), nodes, document.fields):
        chains.setdefault(mention.chain, []).append(frozenset(positions[n] for n in mention.nodes))
    return list(chains.values())


def _draft(path: Path, document: Document) -> Draft:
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


def _mentions(draft: Draft, nodes: list[Node], fields: list[str]) -> list[_Mention]:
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


def _head(mention: _Mention, nodes: list[Node], words: list[int]) -> int:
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


def _depth(nodes: list[Node], index: int) -> int:
    seen = {index}
    while (parent := nodes[index].parent) is not None and parent not in seen:
        seen.add(index := parent)
    return len(seen)
