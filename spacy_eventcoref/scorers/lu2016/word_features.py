"""Features of one word: for entity extraction, part (a), and for triggers, part (c)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...arrays import Hashes, Ints
from ...doc.gold import TrainingDoc
from ...doc.layers import Layer
from ...doc.reading import Reading
from ...doc.tokens import TokenTable, is_among
from ..classic.features.columns import Columns, hash_strings
from ..classic.features.trees import Trees, trees_of
from ..classic.learners.rows import Rows
from ..classic.parts import SpanFeatures, Spans
from . import syntax
from .lexicons import ENTITY_LISTS, is_listed, synonym_entries, word_list
from .wordnet import lineage


@dataclass(kw_only=True)
class EnglishEntityFeatures(SpanFeatures):
    """Table 2(a)."""

    wordnet: str | None = None
    requires = ("DEP",)

    def __call__(self, reading: Reading, spans: Spans) -> Rows:
        columns = _entity_columns(reading, spans.heads)
        capitalized = [reading.doc[word].text[0].isupper() for word in spans.heads.tolist()]
        columns.category("capitalized", np.array(capitalized, dtype=bool))
        _add_synsets(columns, self.wordnet, reading, spans.heads)
        return columns.rows()


@dataclass(kw_only=True)
class ChineseEntityFeatures(SpanFeatures):
    """Table 3(a). The word lists that the folder `lexicons` lacks are induced from the corpus."""

    lexicons: str | None = None
    lists: dict[str, set[str]] = field(init=False, default_factory=dict)
    requires = ("DEP",)

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        self.lists = {name: word_list(name, self.lexicons, train) for name in ENTITY_LISTS}

    def __call__(self, reading: Reading, spans: Spans) -> Rows:
        columns = _entity_columns(reading, spans.heads)
        columns.strings(
            [
                [f"in {name}" for name, words in self.lists.items() if is_listed(text, name, words)]
                for text in (reading.doc[word].text for word in spans.heads.tolist())
            ]
        )
        return columns.rows()

    def get_state(self) -> dict[str, Any]:
        return {name: sorted(words) for name, words in self.lists.items()}

    def set_state(self, state: dict[str, Any]) -> None:
        self.lists = {name: set(words) for name, words in state.items()}


@dataclass(kw_only=True)
class EnglishTriggerFeatures(SpanFeatures):
    """Table 2(c)."""

    wordnet: str | None = None
    requires = ("DEP",)

    def __call__(self, reading: Reading, spans: Spans) -> Rows:
        table, words = reading.tokens, spans.heads
        columns = Columns(len(words))
        columns.category("tag", table.tag[words])
        _add_ngrams(columns, "word", table, table.lower, words, reach=2)
        _add_ngrams(columns, "lemma", table, table.lemma, words, reach=2)
        _add_phrases(columns, trees_of(reading), words)
        _add_synsets(columns, self.wordnet, reading, words)
        return columns.rows()


@dataclass(kw_only=True)
class ChineseTriggerFeatures(SpanFeatures):
    """Table 3(c). The lists that the folder `lexicons` lacks are induced from the corpus."""

    lexicons: str | None = None
    predicates: set[str] = field(init=False, default_factory=set)
    synonyms: dict[str, str] = field(init=False, default_factory=dict)
    requires = ("DEP",)

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        self.predicates = word_list("predicates", self.lexicons, train)
        self.synonyms = synonym_entries(self.lexicons, train)

    def __call__(self, reading: Reading, spans: Spans) -> Rows:
        table, trees, words = reading.tokens, trees_of(reading), spans.heads
        texts = [reading.doc[word].text for word in words.tolist()]
        columns = Columns(len(words))
        _add_ngrams(columns, "word", table, table.lower, words, reach=1)
        _add_ngrams(columns, "tag", table, table.tag, words, reach=1)
        _add_phrases(columns, trees, words, syntax.path_to_clause)
        columns.category("predicate", np.array([text in self.predicates for text in texts]))
        columns.category("synonyms", hash_strings(self.synonyms.get(text, "") for text in texts))
        columns.strings(_nearest_entities(reading, words))
        return columns.rows()

    def get_state(self) -> dict[str, Any]:
        return {"predicates": sorted(self.predicates), "synonyms": self.synonyms}

    def set_state(self, state: dict[str, Any]) -> None:
        self.predicates, self.synonyms = set(state["predicates"]), dict(state["synonyms"])


def _entity_columns(reading: Reading, words: Ints) -> Columns:
    table, trees = reading.tokens, trees_of(reading)
    columns = Columns(len(words))
    _add_ngrams(columns, "word", table, table.lower, words, reach=2)
    columns.category("tag", table.tag[words])
    in_phrase = [syntax.is_in_noun_phrase(trees, word) for word in words.tolist()]
    columns.category("noun phrase", np.array(in_phrase, dtype=bool))
    columns.category("pronoun", is_among(table.pos[words], "PRON"))
    return columns


def _add_ngrams(
    columns: Columns, name: str, table: TokenTable, values: Hashes, words: Ints, *, reach: int
) -> None:
    """Every unigram, bigram and trigram in the window."""
    window = [values[table.neighbour(words, offset)] for offset in range(-reach, reach + 1)]
    for size in (1, 2, 3):
        for start in range(len(window) - size + 1):
            columns.category(f"{name} {size} {start}", *window[start : start + size])


def _add_synsets(columns: Columns, wordnet: str | None, reading: Reading, words: Ints) -> None:
    lineages = (lineage(reading.doc[word], wordnet) for word in words.tolist())
    columns.strings([[f"synset {n} {x}" for n, x in enumerate(found)] for found in lineages])


def _add_phrases(
    columns: Columns, trees: Trees, words: Ints, *more: Callable[[Trees, int], str]
) -> None:
    columns.category("depth", np.array(trees.depths)[words])
    for describe in (syntax.path_to_root, syntax.phrase_structure, syntax.phrase_type, *more):
        columns.category(
            describe.__name__, hash_strings(describe(trees, w) for w in words.tolist())
        )


def _nearest_entities(reading: Reading, words: Ints) -> list[list[str]]:
    """The sentence's nearest entity by the text and by the tree, and the nearest on each side."""
    table, trees, entities = reading.tokens, trees_of(reading), reading.entities
    in_sentence: dict[int, list[tuple[int, str]]] = {}
    for head, label in zip(entities.heads.tolist(), entities.best_labels(), strict=True):
        in_sentence.setdefault(int(table.sentence[head]), []).append((head, label))
    rows: list[list[str]] = []
    for word in words.tolist():
        rows.append([])
        others = [x for x in in_sentence.get(int(table.sentence[word]), ()) if x[0] != word]
        by_text = sorted(others, key=lambda entity: abs(entity[0] - word))
        by_tree = sorted(by_text, key=lambda entity: syntax.tree_distance(trees, entity[0], word))
        for measure, ranked in (("text", by_text), ("tree", by_tree)):
            rows[-1] += [f"nearest {measure} {label}" for _, label in ranked[:1]]
            for is_left in (True, False):
                for head, label in [x for x in ranked if (x[0] < word) == is_left][:1]:
                    side = f"side {is_left} {measure} {label}"
                    rows[-1] += [side, f"{side} {reading.doc[head].text}"]
    return rows
