"""A Doc's phrase structure: the corpus's trees, else projected from the parse, else flat."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ....doc.heads import span_head
from ....doc.reading import Reading
from ....doc.state import read_meta
from ....doc.tokens import TokenTable
from ....errors import InputError
from .phrases import Phrase, project_phrases

ROOT = "TOP"

# The labels of the Penn English, Chinese and Arabic treebanks, and of Alpino.
_NOUN_PHRASE = re.compile(r"(NP|NML|NX|NAC|WHNP|MWU|CONJ)\b", re.IGNORECASE)
_NOUN = re.compile(r"(N[NRT]?|NNPS?|NNS|PRP|PN|SPEC|PROPN)(?![\w$])|.*NOUN", re.IGNORECASE)
_VERBAL = re.compile(r"(VP|IP|S|VB\w?|V[VACE]|WW|[PIC]V|VERB)(?![A-Z])", re.IGNORECASE)
_PREPOSITIONAL = re.compile(r"(WH)?PP\b", re.IGNORECASE)


class Trees:
    """The nodes of all a Doc's trees, as parallel lists.

    Node `i` is token `i`, labelled with its tag; the phrases follow, parents first. White space
    hangs in no tree. The parent of a root is -1.
    """

    def __init__(self, table: TokenTable, phrases: Iterable[Phrase]) -> None:
        self.tokens = table
        size, strings = table.size, table.doc.vocab.strings
        tags = zip(table.tag[:-1].tolist(), table.pos[:-1].tolist(), strict=True)
        self.labels: list[str] = [strings[tag or pos] for tag, pos in tags]
        self.starts, self.ends = list(range(size)), list(range(1, size + 1))
        self.parents, self.depths = [-1] * size, [0] * size
        self.children: list[list[int]] = [[] for _ in range(size)]
        self._heads: dict[int, int] = {}
        words = [(word, word + 1, word) for word in table.words.tolist()]
        self._link([*self._add(phrases), *words])

    def __len__(self) -> int:
        return len(self.labels)

    def is_word(self, node: int) -> bool:
        return node < self.tokens.size

    def find(self, start: int, end: int) -> int | None:
        """The lowest phrase over exactly these tokens, else the word, else None."""
        return self._by_span.get((start, end), start if end - start == 1 else None)

    def closest(self, start: int, end: int) -> int:
        """The node over these tokens or, if they are no constituent, the one most like them."""
        found = self.find(start, end)
        if found is not None:
            return found

        def overlap(node: int) -> float:
            shared = min(end, self.ends[node]) - max(start, self.starts[node])
            return shared / (max(end, self.ends[node]) - min(start, self.starts[node]))

        nodes = (node for word in range(start, end) for node in reversed(self.lineage(word)))
        return max(dict.fromkeys(nodes), key=overlap)

    def lineage(self, node: int) -> list[int]:
        """The node, its parent, and so on up to the root."""
        nodes = [node]
        while (node := self.parents[node]) >= 0:
            nodes.append(node)
        return nodes

    def path(self, source: int, target: int) -> str | None:
        """The labels from one node to another, as "NN↑NP↑S↓VP"; None if they share no tree."""
        if source == target:
            return self.labels[source]
        up, down = self.lineage(source), self.lineage(target)
        if up[-1] != down[-1]:
            return None
        shared = len(set(up) & set(down))
        rising = "↑".join(self.labels[node] for node in up[: len(up) - shared + 1])
        return "↓".join([rising, *(self.labels[node] for node in reversed(down[:-shared]))])

    def expansion(self, node: int) -> str:
        """The rule that expands the node, as "NP→DT NN"."""
        return f"{self.labels[node]}→{' '.join(self.labels[c] for c in self.children[node])}"

    def head(self, node: int) -> int:
        """The head token: by the dependency parse if there is one, else by the labels."""
        if node not in self._heads:
            word = node
            if self.tokens.dep[self.starts[node]]:
                word = span_head(self.tokens.doc, self.starts[node], self.ends[node])
            while self.children[word]:
                word = self._head_child(word)
            self._heads[node] = self.starts[word]
        return self._heads[node]

    def span_head(self, start: int, end: int) -> int:
        """The head of any tokens, whether or not they are a constituent."""
        head = self.head(self.closest(start, end))
        return head if start <= head < end else span_head(self.tokens.doc, start, end)

    @cached_property
    def _by_span(self) -> dict[tuple[int, int], int]:
        phrases = range(self.tokens.size, len(self))
        return {(self.starts[node], self.ends[node]): node for node in phrases}

    def _add(self, phrases: Iterable[Phrase]) -> Iterator[tuple[int, int, int]]:
        for label, start, end in sorted(phrases, key=lambda phrase: (phrase[1], -phrase[2])):
            yield start, end, len(self)
            self.labels.append(label)
            self.starts.append(start)
            self.ends.append(end)
            self.parents.append(-1)
            self.depths.append(0)
            self.children.append([])

    def _link(self, nodes: list[tuple[int, int, int]]) -> None:
        open_nodes: list[int] = []
        for start, end, node in sorted(nodes, key=lambda found: (found[0], -found[1])):
            while open_nodes and self.ends[open_nodes[-1]] <= start:
                open_nodes.pop()
            if open_nodes:
                if end > self.ends[open_nodes[-1]]:
                    raise _bad_phrase(self.tokens.doc, [self.labels[node], start, end])
                self.parents[node], self.depths[node] = open_nodes[-1], len(open_nodes)
                self.children[open_nodes[-1]].append(node)
            open_nodes.append(node)

    def _head_child(self, node: int) -> int:
        is_punct, language = self.tokens.is_punct, self.tokens.doc.lang_
        children = self.children[node]
        children = [c for c in children if not (self.is_word(c) and is_punct[c])] or children

        def matching(pattern: re.Pattern[str]) -> list[int]:
            return [child for child in children if pattern.match(self.labels[child])]

        if _PREPOSITIONAL.match(self.labels[node]):
            return children[0]
        if not _NOUN_PHRASE.match(self.labels[node]):
            return (matching(_VERBAL) or children)[-1]
        # Arabic puts a noun before its modifiers; Chinese puts even whole phrases before it.
        if nouns := matching(_NOUN):
            return nouns[0 if language == "ar" else -1]
        if phrases := matching(_NOUN_PHRASE):
            return phrases[-1 if language == "zh" else 0]
        return children[-1]


def trees_of(reading: Reading) -> Trees:
    """The Doc's trees. A sentence that `meta["trees"]` leaves out gets a projected or flat one."""
    return reading.derive(_trees)


def _trees(reading: Reading) -> Trees:
    return Trees(reading.tokens, _phrases(reading.tokens, reading.meta.get("trees", [])))


def _phrases(table: TokenTable, given: list[list[Any]]) -> Iterator[Phrase]:
    covered = np.zeros(table.size, dtype=bool)
    for phrase in given:
        match phrase:
            case [str(label), int(start), int(end)] if 0 <= start < end <= table.size:
                covered[start:end] = True
                yield label, start, end
            case _:
                raise _bad_phrase(table.doc, phrase)
    words = table.words
    for sentence in np.split(words, np.flatnonzero(np.diff(table.sentence[words])) + 1):
        if len(sentence) and not covered[sentence[0] : sentence[-1] + 1].any():
            yield ROOT, int(sentence[0]), int(sentence[-1]) + 1
            if table.dep[sentence].any():
                yield from project_phrases(table.doc[sentence[0] : sentence[-1] + 1])


def _bad_phrase(doc: Doc, phrase: object) -> InputError:
    return InputError(
        f"Document {read_meta(doc).get('id', doc[:5].text)!r}: the constituent {phrase} in "
        "meta['trees'] crosses another or lies outside the tokens. Give [label, start token, "
        "end token] for this tokenisation, or remove the trees."
    )
