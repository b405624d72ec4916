"""The classic scorer of `entity_coref` and `event_coref`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ...arrays import Ints
from ...doc.gold import TrainingDoc
from ...doc.layers import ChainLayer, Layer
from ...doc.reading import Reading
from ...doc.scores import LinkScores
from ...errors import check_choice
from .features.columns import matches_after
from .learners.rows import Learner, Sample, one_hot
from .parts import PairCandidates, PairFeatures
from .task import Task

_PAIRS_AT_ONCE = 150_000


def in_parts(second: Ints) -> Iterator[slice]:
    """A book's pairs would not fit in memory at once. A mention's antecedents stay together."""
    cuts = np.searchsorted(second, second[::_PAIRS_AT_ONCE]).tolist()
    return map(slice, cuts, [*cuts[1:], len(second)])


class PairScorer(Task):
    """Gives the probability that two candidates corefer, supposing that both are mentions."""

    def __init__(
        self,
        *,
        candidates: PairCandidates,
        features: PairFeatures,
        learner: Learner,
        sampling: str,
        train_on: str,
    ) -> None:
        super().__init__({"candidates": candidates, "features": features}, {"links": learner})
        check_choice("sampling", sampling, ("all", "soon"))
        check_choice("train_on", train_on, ("predicted", "gold", "both"))
        self.candidates, self.features = candidates, features
        self.sampling, self.train_on = sampling, train_on

    def score_links(self, readings: Sequence[Reading], layer: Layer) -> Iterator[LinkScores]:
        return map(self._score, readings)

    def _score(self, reading: Reading) -> LinkScores:
        mentions = reading.mentions(self.mention_layer)
        first, second = self.candidates(reading, mentions)
        probabilities = np.zeros(len(first), dtype=np.float32)
        for part in in_parts(second):
            rows = self.features(reading, mentions, first[part], second[part])
            probabilities[part] = self.learners["links"].predict(rows)[:, 1]
        return LinkScores(
            mentions.ids, first.astype(np.int32), second.astype(np.int32), probabilities
        )

    def samples(self, item: TrainingDoc) -> Iterator[tuple[str, Sample]]:
        predicted = Reading(item.doc)
        has_predictions = len(predicted.mentions(self.mention_layer)) > 0
        if self.train_on != "gold" and has_predictions:
            yield from self._samples(item, predicted)
        both = self.train_on == "both" and self.mention_layer in item.layers
        if self.train_on == "gold" or both or not has_predictions:
            yield from self._samples(item, Reading(item.doc, item.gold))

    def _samples(self, item: TrainingDoc, reading: Reading) -> Iterator[tuple[str, Sample]]:
        mentions = reading.mentions(self.mention_layer)
        chain = self._gold_chains(item)[item.twins(self.mention_layer, mentions)]
        first, second = self.candidates(reading, mentions)
        coreferent = chain[first] == chain[second]
        wanted = (chain[first] >= 0) & (chain[second] >= 0)
        if self.sampling == "soon":
            # The closest true antecedent, and every mention between it and the anaphor.
            true = wanted & coreferent
            wanted &= (matches_after(true, second) == 0) & np.isin(second, second[true])
        if wanted.any():
            rows = replace(self.features(reading, mentions, first, second), groups=second)
            yield "links", Sample(rows, one_hot(coreferent.astype(np.int8), 2)).take(wanted)

    def _gold_chains(self, item: TrainingDoc) -> Ints:
        """Each gold mention's chain number, and a last -1 for the candidates that match none."""
        mentions = item.gold.mentions(self.mention_layer)
        number = {mention.id: position for position, mention in enumerate(mentions)}
        for chain in item.gold.chains(cast(ChainLayer, self.layer)):
            number.update(dict.fromkeys(chain, number[chain[0]]))
        return np.array([*(number[mention.id] for mention in mentions), -1])
