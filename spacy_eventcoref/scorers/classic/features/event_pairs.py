"""Features of two event mentions that may corefer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....arrays import Bools, Floats, Hashes, Ints, pair_dot, unit
from ....doc.reading import Reading
from ....doc.scores import MentionScores
from ....doc.tokens import TokenTable, is_among
from ..learners.rows import Rows
from ..parts import PairFeatures
from .columns import (
    Columns,
    behind_best,
    bucket,
    grouped_bags,
    hash_strings,
    hashed_bags,
    matches_after,
    mix,
    sum_vectors,
)
from .words import sentence_means

_FILLER_FLOOR = 0.3
_CONTEXT = np.array([-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6])


class EventPairFeatures(PairFeatures):
    """Similarity of triggers and contexts, shared and clashing arguments, and distance."""

    requires = ("DEP",)

    def __call__(
        self, reading: Reading, mentions: MentionScores, first: Ints, second: Ints
    ) -> Rows:
        pairs = _Pairs(reading.tokens, mentions, first, second)
        pairs.add_words()
        pairs.add_similarities()
        pairs.add_dependents()
        pairs.add_arguments(reading)
        pairs.add_positions()
        pairs.add_sentences(reading)
        pairs.add_clauses()
        heads = mentions.heads
        return pairs.columns.rows(
            pointers=[heads[first], heads[second]], vectors=pairs.table.vectors
        )


class _Pairs:
    def __init__(
        self, table: TokenTable, mentions: MentionScores, first: Ints, second: Ints
    ) -> None:
        self.table, self.mentions, self.first, self.second = table, mentions, first, second
        self.heads = mentions.heads
        self.columns = Columns(len(first))
        self.same_lemma = self.same(table.lemma[self.heads])

    def same(self, values: Hashes | Ints | Bools) -> Bools:
        return np.asarray(values[self.first] == values[self.second])

    def dot(self, vectors: Floats) -> Floats:
        return pair_dot(vectors, self.first, self.second)

    def add_words(self) -> None:
        table, heads, columns = self.table, self.heads, self.columns
        first, second, mentions = self.first, self.second, self.mentions
        lemma, tag = table.lemma[heads], table.tag[heads]
        opener = table.lower[table.child(heads, "det", "poss")]
        auxiliary = table.lemma[table.child(heads, "aux", "auxpass")]
        subtype = hash_strings(mentions.best_labels())
        stem = hash_strings(table.doc[head].lower_[:4] for head in heads.tolist())
        alike = self.same_lemma | self.same(stem)
        columns.category("tags", tag[first], tag[second], alike)
        columns.category("earlier opener", opener[first], alike)
        columns.category("later opener", opener[second], alike)
        columns.category("auxiliaries", auxiliary[first], auxiliary[second])
        columns.category("earlier lemma", lemma[first], alike)
        columns.category("later lemma", lemma[second], alike)
        columns.category("subtypes", subtype[first], subtype[second], alike)
        columns.category("earlier dep", table.dep[heads][first])
        columns.category("later dep", table.dep[heads][second])
        is_noun = is_among(tag, "NN", "NNS", "NNP", "NNPS")
        is_plural = is_among(tag, "NNS", "NNPS")
        for side in (first, second):
            columns.number(is_noun[side], is_plural[side], is_among(tag, "PRP", "DT")[side])
        columns.number(
            self.same_lemma,
            alike,
            self.same(table.lower[heads]),
            self.same(subtype),
            self.dot(mentions.label_shares()),
            self.dot(np.sqrt(mentions.label_shares())),
            is_noun[first] & is_noun[second] & ~self.same(is_plural),
        )
        unknown = np.zeros(len(heads), dtype=np.int8)
        realis = unknown if mentions.realis is None else mentions.realis
        negated = unknown if mentions.negated is None else mentions.negated
        columns.category("realis", realis[first], realis[second])
        columns.number(self.same(realis), self.same(negated))

    def add_similarities(self) -> None:
        table, heads = self.table, self.heads
        window = np.column_stack([table.neighbour(heads, int(offset)) for offset in _CONTEXT])
        surroundings = sum_vectors(table.vectors, window)
        is_content = ~(table.is_stop | table.is_punct)[window] & (window >= 0)
        by_first = np.argsort(self.first, kind="stable")
        for vectors in (
            table.vectors[heads],
            table.static_vectors(heads),
            surroundings,
            sentence_means(table)[table.sentence[heads]],
            hashed_bags(table.lemma[window], is_content),
        ):
            similarity = self.dot(unit(vectors))
            behind_later_rival = np.empty_like(similarity)
            behind_later_rival[by_first] = behind_best(similarity[by_first], self.first[by_first])
            self.columns.number(
                2 * similarity, 2 * behind_best(similarity, self.second), 2 * behind_later_rival
            )

    def add_dependents(self) -> None:
        table, heads = self.table, self.heads
        children = table.children[heads]
        below = table.children[children][:, :, :3].reshape(len(heads), 24)
        words = np.column_stack([children, below, table.governor[heads]])
        is_content = ~(table.is_stop | table.is_punct)[words] & (words >= 0)
        for wanted in (
            is_content,
            is_among(table.pos, "PROPN")[words],
            is_among(table.pos, "NUM")[words],
        ):
            self._add_overlap(hashed_bags(table.lemma[words], wanted))
        for labels in (("nsubj",), ("dobj", "nsubjpass"), ("amod", "compound", "nummod")):
            dependent = table.child(heads, *labels)
            both = (dependent[self.first] >= 0) & (dependent[self.second] >= 0)
            equal = self.same(table.lemma[dependent])
            self.columns.number(both & equal, both & ~equal)

    def add_arguments(self, reading: Reading) -> None:
        arguments, entities = reading.arguments, reading.entities
        strength = 1 - arguments.probabilities[:, 0]
        likely = np.flatnonzero(strength > _FILLER_FLOOR)
        likely = likely[np.lexsort((-strength[likely], arguments.triggers[likely]))]
        owners, fillers = arguments.triggers[likely], arguments.entities[likely]
        rank = np.arange(len(likely)) - np.searchsorted(owners, owners)

        def by_trigger(values: NDArray[Any]) -> NDArray[Any]:
            matrix = np.zeros((len(self.heads), 1 + rank.max(initial=0)), dtype=values.dtype)
            matrix[owners, rank] = values
            return matrix

        role = hash_strings(["", *arguments.roles])[1 + _best_role(arguments.probabilities[likely])]
        chain = reading.entity_of[fillers].astype(np.uint64)
        word = self.table.lemma[entities.heads[reading.entity_of[fillers]]]
        weights = by_trigger(strength[likely])
        roles, same_chain, same_word, any_role = (
            hashed_bags(by_trigger(keys).astype(np.uint64), weights)
            for keys in (role, mix(role, chain), mix(role, word), word)
        )
        shared_roles, agreeing = self.dot(roles), self.dot(same_word)
        self.columns.number(
            shared_roles, self.dot(same_chain), agreeing, (shared_roles - agreeing).clip(min=0)
        )
        self._add_overlap(any_role)
        for wanted in (role == hash_strings(["Time"]), role == hash_strings(["Place"]), role != 0):
            tokens = by_trigger(np.where(wanted, entities.heads[fillers] + 1, 0)) - 1
            pooled = sum_vectors(self.table.vectors, tokens)
            filled = np.asarray(pooled.any(axis=1))
            self.columns.number(self.dot(unit(pooled)), filled[self.first] & filled[self.second])

    def add_positions(self) -> None:
        table, first, second = self.table, self.first, self.second
        earlier, later = self.heads[first], self.heads[second]
        sentences = np.abs(table.sentence[later] - table.sentence[earlier])
        _, which, counts = np.unique(
            table.lemma[self.heads], return_inverse=True, return_counts=True
        )
        # Corpora annotate few distant pairs, so all long distances are taken alike.
        self.columns.category("distance", bucket(sentences).clip(max=7), self.same_lemma)
        self.columns.number(
            sentences == 0,
            np.log1p(sentences.clip(max=12)) / 2,
            np.log1p(np.abs(table.word_number[later] - table.word_number[earlier]).clip(max=300))
            / 4,
            np.log1p(matches_after(self.same_lemma, second).clip(max=5)),
            table.sentence[earlier] == 0,
            (table.governor[earlier] == later) | (table.governor[later] == earlier),
            table.governor[earlier] == table.governor[later],
            table.in_quotes[earlier] != table.in_quotes[later],
            np.log(counts[which].clip(max=8))[first] / 2,
            np.log(counts[which].clip(max=8))[second] / 2,
        )

    def add_sentences(self, reading: Reading) -> None:
        """News tells its main event first, and tells it again in sentences with the same words."""
        table, sentence = self.table, self.table.sentence[self.heads]
        content = np.flatnonzero(~(table.is_stop | table.is_punct | table.is_space)[:-1])
        names = content[is_among(table.pos[content], "PROPN", "NUM")]
        for tokens, keys in (
            (content, table.lemma[content]),
            (names, table.lemma[names]),
            (reading.entities.heads, reading.entity_of),
        ):
            bags = grouped_bags(table.sentence[tokens], keys, 1 + table.sentence.max())
            self.columns.number(pair_dot(unit(bags), sentence[self.first], sentence[self.second]))
        depth = np.log1p(sentence.clip(max=20))
        self.columns.number(depth[self.first], depth[self.second])

    def add_clauses(self) -> None:
        """Trees read only numbers, so these repeat a part of what the categories say."""
        table, heads = self.table, self.heads
        governor = table.governor[heads]
        governors = unit(table.static_vectors(governor)) * (governor >= 0)[:, None]
        self.columns.number(self.dot(governors), self.same(table.dep[heads]))
        auxiliary = table.lemma[table.child(heads, "aux")]
        determiner = table.lower[table.child(heads, "det")]
        own = np.column_stack(
            [
                table.head[heads] < 0,
                table.child(heads, "ccomp") >= 0,
                is_among(table.tag[heads], "VBD", "VBN"),
                is_among(auxiliary, "will", "to", "would", "could"),
                is_among(determiner, "the", "this", "that"),
                is_among(determiner, "a", "an", "another"),
            ]
        )
        self.columns.number(own[self.first], own[self.second])

    def _add_overlap(self, bags: Floats) -> None:
        shared, sizes = self.dot(bags), (bags * bags).sum(axis=1)
        self.columns.number(np.minimum(shared, 3) / 2)
        for side in (self.first, self.second):
            self.columns.number(np.minimum(sizes[side] - shared, 4) / 4)


def _best_role(probabilities: Floats) -> Ints:
    if not len(probabilities):
        return np.zeros(0, dtype=np.int64)
    return np.asarray(probabilities[:, 1:].argmax(axis=1))
