"""One encoder with five linear heads, written as a user would: with public names only."""

from pathlib import Path

import numpy as np
import srsly
from spacy.language import Language

from spacy_eventcoref.scorers import ArgumentScores, LinkScores, MentionScores, Scorer

WIDTH = 64
LINKED = {"entity_coref": "entity_mentions", "event_coref": "event_triggers"}


@Language.factory("five_heads")
class FiveHeads(Scorer):
    def __init__(self, nlp, name):
        self.heads, self.encoded = {}, []

    def __call__(self, doc):
        self.encoded.append(doc.text)
        vectors = [np.random.default_rng(token.lower).normal(size=WIDTH) for token in doc]
        doc.tensor = np.reshape(vectors, (len(doc), WIDTH)).astype("f")
        return doc

    def get_labels(self, layer):
        return self.heads[layer]["labels"]

    def is_fitted(self, layer):
        return layer in self.heads

    def score_mentions(self, readings, layer):
        for reading in readings:
            labels, scores = self.get_labels(layer), self._run(layer, reading.doc.tensor)
            words = np.flatnonzero(scores[:, 0] < 0.9)
            yield MentionScores.of_spans(layer, words, words + 1, words, labels, scores[words])

    def score_links(self, readings, layer):
        for reading in readings:
            mentions = reading.mentions(LINKED[layer])
            second, first = np.tril_indices(len(mentions), -1)
            vectors = reading.doc.tensor[mentions.heads]
            scores = self._run(layer, vectors[first] + vectors[second])
            yield LinkScores(mentions.ids, first, second, scores[:, 1])

    def score_arguments(self, readings):
        for reading in readings:
            triggers, entities = reading.triggers, reading.entities
            rows, columns = np.indices((len(triggers), len(entities))).reshape(2, -1)
            vectors = reading.doc.tensor[entities.heads[columns]]
            roles, scores = (
                self.get_labels("event_arguments"),
                self._run("event_arguments", vectors),
            )
            yield ArgumentScores(triggers.ids, entities.ids, rows, columns, roles, scores, {})

    def fit(self, train, dev, layer):
        vectors, answers = zip(*(row for item in train for row in _rows(item, layer)), strict=True)
        labels = sorted(set(answers) - {None})
        targets = np.eye(1 + len(labels))[[[None, *labels].index(answer) for answer in answers]]
        weights = np.linalg.lstsq(np.array(vectors), targets, rcond=1e-4)[0]
        self.heads[layer] = {"labels": labels, "weights": weights}

    def to_disk(self, path, exclude=()):
        srsly.write_msgpack(Path(path), self.heads)

    def from_disk(self, path, exclude=()):
        self.heads = srsly.read_msgpack(Path(path))
        return self

    def _run(self, layer, vectors):
        odds = np.exp(8 * vectors @ self.heads[layer]["weights"])
        return odds / odds.sum(axis=1, keepdims=True)


def _rows(item, layer):
    """Each training vector with its answer. A mention is its last word."""
    gold, vectors = item.gold, item.doc.tensor
    if layer in LINKED:
        mentions = gold.mentions(LINKED[layer])
        chain_of = {member: chain[0] for chain in gold.chains(layer) for member in chain}
        for later, b in enumerate(mentions):
            for a in mentions[:later]:
                same = chain_of.get(a.id, a.id) == chain_of.get(b.id, b.id)
                yield vectors[a.end - 1] + vectors[b.end - 1], "same" if same else None
    else:
        if layer == "event_arguments":
            answers = {argument.end - 1: argument.role for argument in gold.arguments}
        else:
            answers = {mention.end - 1: mention.label for mention in gold.mentions(layer)}
        yield from ((vector, answers.get(word)) for word, vector in enumerate(vectors))
