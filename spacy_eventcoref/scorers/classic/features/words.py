"""Features of a word that may head a mention, and of the places where its phrase may end."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Bools, Floats, Ints, unit
from ....doc.reading import Reading
from ....doc.tokens import TokenTable, is_among
from ..learners.rows import Rows
from ..parts import SpanFeatures, Spans
from .columns import Columns, bucket


@dataclass(kw_only=True)
class WordFeatures(SpanFeatures):
    """The head word, its neighbours in the text and in the parse, and their token vectors.

    `static_vectors` adds the vocabulary's vector of the word. `topic` adds the mean token vector
    of its sentence.
    """

    static_vectors: bool = True
    topic: bool = False
    requires = ("DEP",)

    def __call__(self, reading: Reading, spans: Spans) -> Rows:
        table, heads = reading.tokens, spans.heads
        before, after = table.neighbour(heads, -1), table.neighbour(heads, 1)
        parent, children = table.head[heads], table.children[heads]
        lemma, tag, dep = table.lemma[heads], table.tag[heads], table.dep[heads]
        columns = Columns(len(spans))
        columns.category("word", table.lower[heads])
        columns.category("lemma", lemma)
        columns.category("lemma pos", lemma, table.pos[heads])
        columns.category("tag", tag)
        columns.category("tag dep", tag, dep)
        columns.category("shape", table.shape[heads], before < 0)
        columns.category("suffix", table.suffix[heads])
        columns.category("before", table.lower[before])
        columns.category("after", table.lower[after])
        columns.category("tag before", table.tag[before], table.pos[heads])
        columns.category("tag after", table.tag[after], table.pos[heads])
        columns.category("shapes", table.shape[before], table.shape[heads], table.shape[after])
        columns.category("lemma after", lemma, table.lower[after])
        columns.category("parent", dep, table.lemma[parent])
        columns.category("parent tag", dep, table.tag[parent], table.dep[parent])
        columns.bag("child dep", children >= 0, table.dep[children])
        columns.bag("child", children >= 0, table.dep[children], table.lemma[children])
        if self.static_vectors:
            columns.number(unit(table.static_vectors(heads)) * 4)
        if self.topic:
            columns.number(sentence_means(table)[table.sentence[heads]])
        filler = table.child(heads, "dobj", "nsubjpass", "compound")
        pointers = [heads, table.governor[heads], filler]
        return columns.rows(pointers=pointers, vectors=table.vectors)


class ModalityFeatures(SpanFeatures):
    """Tense, modals, negation and the governing words: what tells whether an event took place."""

    requires = ("DEP",)

    def __call__(self, reading: Reading, spans: Spans) -> Rows:
        table, heads = reading.tokens, spans.heads
        governor = table.governor[heads]
        negative = is_among(table.lower, "not", "n't", "n’t", "nt", "no", "never", "neither", "nor")
        negative |= is_among(table.lemma, "without", "none", "nobody", "nothing", "fail", "refuse")
        dep = table.dep[heads]
        columns = Columns(len(spans))
        columns.category("lemma", table.lemma[heads])
        columns.category("parent", table.lemma[table.head[heads]], dep)
        for name, words in (
            ("own", heads),
            ("governor", governor),
            ("above", table.governor[governor]),
        ):
            children = table.children[words]
            marks = is_among(table.dep, "aux", "auxpass", "neg", "mark", "det", "advmod")[children]
            subject = table.child(words, "nsubj", "nsubjpass")
            denied = np.asarray(negative[children].any(axis=1))
            columns.bag(f"{name} marker", marks, table.lower[children])
            columns.category(f"{name} tag", table.tag[words], dep)
            columns.category(f"{name} lemma", table.lemma[words])
            columns.category(f"{name} denied", denied, dep)
            no_subject = np.asarray(negative[table.children[subject]].any(axis=1))
            columns.number(denied, negative[words], no_subject)
        for offset in (-3, -2, -1):
            columns.category(f"word {offset}", table.lower[table.neighbour(heads, offset)])
            columns.number(negative[table.neighbour(heads, offset)])
        columns.number(negative[table.head[heads]], table.in_quotes[heads])
        return columns.rows(pointers=[heads, governor], vectors=table.vectors)


def sentence_means(table: TokenTable) -> Floats:
    starts = np.flatnonzero(np.diff(table.sentence[:-1], prepend=-1))
    if not table.size:
        return np.zeros((0, table.vectors.shape[1]), dtype=np.float32)
    words = np.add.reduceat(~table.is_space[:-1], starts, dtype=np.float32)
    means = np.add.reduceat(table.vectors, starts) / np.maximum(words, 1)[:, None]
    return np.asarray(means, dtype=np.float32)


def boundary_candidates(table: TokenTable, heads: Ints, reach: int) -> tuple[Ints, Ints]:
    """The words at which each head's phrase may end, as (2 * head's row + is_right, word).

    They are the words within `reach`, and the outer edges of the head's dependents and theirs.
    """
    children = table.children[heads]
    below = np.hstack([children, table.children[children][:, :, :3].reshape(-1, 24)])
    sides = []
    for is_right, edge in enumerate(table.edges):
        direction = 1 if is_right else -1
        near = [table.neighbour(heads, direction * step) for step in range(1, reach + 1)]
        words = np.column_stack([heads, edge[heads], *near, edge[below]])
        rows, cells = np.nonzero((words >= 0) & ((words - heads[:, None]) * direction >= 0))
        sides.append((2 * rows + is_right) * (table.size + 1) + words[rows, cells])
    codes = np.unique(np.concatenate(sides))
    return codes // (table.size + 1), codes % (table.size + 1)


def boundary_features(table: TokenTable, heads: Ints, groups: Ints, words: Ints) -> Rows:
    head = heads[groups // 2]
    is_right: Bools = groups % 2 == 1
    outside = np.where(is_right, table.neighbour(words, 1), table.neighbour(words, -1))
    at_edge = words == np.where(is_right, table.edges[1][head], table.edges[0][head])
    distance = bucket(np.abs(table.word_number[words] - table.word_number[head]))

    def branch(tokens: Ints) -> Ints:
        """The dependent of the head under which each token hangs, or -1."""
        chain = table.ancestors[tokens]
        hits = table.head[chain] == head[:, None]
        return np.where(hits.any(axis=1), chain[np.arange(len(chain)), hits.argmax(axis=1)], -1)

    inner, outer = branch(words), branch(outside)
    columns = Columns(len(words))
    for name, values in {
        "distance": (distance, table.pos[head]),
        "edge": (at_edge, table.dep[head]),
        "branches": (table.dep[inner], table.dep[outer], inner == outer, distance == 0),
        "inner": (table.dep[inner], table.pos[head], distance == 0),
        "outer": (table.dep[outer], table.pos[head]),
        "outer word": (table.lower[outer], inner == outer),
        "tags": (table.tag[words], table.tag[outside]),
        "word": (table.lower[words], distance == 0),
        "outside": (table.lower[outside],),
        "outside dep": (table.dep[outside], table.head[outside] == head),
        "lemma": (table.lemma[head], distance),
        "lemma outside": (table.lemma[head], table.lower[outside]),
        "lemma word": (table.lemma[head], table.lower[words]),
    }.items():
        columns.category(name, is_right, *values)
    columns.number(is_right, at_edge, distance == 0, distance / 6)
    return columns.rows(pointers=[head, words, outside], vectors=table.vectors, groups=groups)
