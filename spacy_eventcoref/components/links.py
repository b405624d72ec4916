"""The `entity_coref` and `event_coref` components."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc

from ..annotations.groups import read_mentions, write_chains
from ..annotations.layers import MENTIONS_OF, Annotation, ChainLayer, MentionLayer
from ..annotations.scores import LinkScores, write_scores
from ..annotations.state import set_span_key
from ..arrays import Ints
from ..errors import EventCorefError
from ..features.base import PairCandidates, PairFeatures
from ..features.columns import matches_after
from ..features.upstream import Upstream
from ..learners.base import Learner, Sample, one_hot
from ..metrics.coreference import CoreferenceCounts
from ..training.documents import TrainingDoc
from .greedy import choose_links
from .scoring import THRESHOLDS, ScoringComponent, best_setting
from .task import Task

_STRATEGIES = ("best", "closest")
_PAIRS_AT_ONCE = 150_000


def check_choice(setting: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise EventCorefError(f"`{setting}` cannot be {value!r}. Choose from {list(choices)}.")


class LinkTask(Task):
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

    @property
    def mention_layer(self) -> MentionLayer:
        return MENTIONS_OF[cast(ChainLayer, self.layer)]

    def score(self, doc: Doc) -> LinkScores:
        upstream = Upstream(doc)
        mentions = upstream.mentions(self.mention_layer)
        first, second = self.candidates(doc, mentions)
        probabilities = np.zeros(len(first), dtype=np.float32)
        # A book's pairs would not fit in memory at once. A mention's antecedents stay together.
        cuts = np.searchsorted(second, second[::_PAIRS_AT_ONCE]).tolist()
        for part in map(slice, cuts, [*cuts[1:], len(first)]):
            rows = self.features(upstream, mentions, first[part], second[part])
            probabilities[part] = self.learners["links"].predict(rows)[:, 1]
        return LinkScores(
            mentions.ids, first.astype(np.int32), second.astype(np.int32), probabilities
        )

    def samples(self, item: TrainingDoc) -> Iterator[tuple[str, Sample]]:
        predicted = Upstream(item.doc)
        has_predictions = len(predicted.mentions(self.mention_layer)) > 0
        if self.train_on != "gold" and has_predictions:
            yield from self._samples(item, predicted)
        both = self.train_on == "both" and self.mention_layer in item.layers
        if self.train_on == "gold" or both or not has_predictions:
            yield from self._samples(item, Upstream(item.doc, item.gold))

    def _samples(self, item: TrainingDoc, upstream: Upstream) -> Iterator[tuple[str, Sample]]:
        mentions = upstream.mentions(self.mention_layer)
        chain = self._gold_chains(item)[item.twins(self.mention_layer, mentions)]
        first, second = self.candidates(item.doc, mentions)
        coreferent = chain[first] == chain[second]
        wanted = (chain[first] >= 0) & (chain[second] >= 0)
        if self.sampling == "soon":
            # The closest true antecedent, and every mention between it and the anaphor.
            true = wanted & coreferent
            wanted &= (matches_after(true, second) == 0) & np.isin(second, second[true])
        if wanted.any():
            rows = replace(self.features(upstream, mentions, first, second), groups=second)
            yield "links", Sample(rows, one_hot(coreferent.astype(np.int8), 2)).take(wanted)

    def _gold_chains(self, item: TrainingDoc) -> Ints:
        """Each gold mention's chain number, and a last -1 for the candidates that match none."""
        mentions = item.gold.mentions(self.mention_layer)
        number = {mention.id: position for position, mention in enumerate(mentions)}
        for chain in item.gold.chains(cast(ChainLayer, self.layer)):
            number.update(dict.fromkeys(chain, number[chain[0]]))
        return np.array([*(number[mention.id] for mention in mentions), -1])


class Linker(ScoringComponent[LinkTask]):
    """Scores pairs of mentions, and links each mention to its best or its closest antecedent."""

    layer: ChainLayer

    def __init__(
        self,
        name: str,
        *,
        layer: ChainLayer,
        task: LinkTask,
        clusters_prefix: str,
        threshold: float | None,
        strategy: str | None,
        same_label: bool | None,
    ) -> None:
        check_choice("strategy", strategy, (*_STRATEGIES, None))
        settings = {"strategy": strategy, "same_label": same_label, "threshold": threshold}
        super().__init__(name, layer=layer, task=task, key=clusters_prefix, settings=settings)

    def predict(self, doc: Doc) -> LinkScores:
        self.check(doc, MENTIONS_OF[self.layer])
        return replace(
            self.task.score(doc),
            threshold=self.threshold,
            strategy=self.setting("strategy", "best"),
            same_label=self.setting("same_label", self.layer == "event_coref"),
        )

    def set_annotations(self, doc: Doc, prediction: LinkScores) -> None:
        set_span_key(doc, self.layer, self.key)
        write_scores(doc, self.layer, prediction)
        mentions = read_mentions(doc, MENTIONS_OF[self.layer])
        write_chains(doc, self.layer, *choose_links(prediction, mentions))

    def tune(self, dev: Sequence[TrainingDoc]) -> dict[str, Any]:
        scored = [
            (
                item.key(Upstream(item.doc).triggers.labels),
                self.predict(item.doc),
                read_mentions(item.doc, MENTIONS_OF[self.layer]),
            )
            for item in dev
        ]

        def quality(settings: dict[str, Any]) -> float:
            total = CoreferenceCounts()
            for key, scores, mentions in scored:
                chains, _ = choose_links(replace(scores, **settings), mentions)
                total += key.count_chains(
                    Annotation(mentions, chains, mentions, [], chains), self.layer
                )
            return float(total.scores()["avg" if self.layer == "event_coref" else "conll"])

        options = {"strategy": _STRATEGIES, "same_label": (True, False), "threshold": THRESHOLDS}
        open_options = {k: values for k, values in options.items() if self.settings[k] is None}
        grid = [
            dict(zip(open_options, row, strict=True)) for row in product(*open_options.values())
        ]
        return dict(best_setting(grid, quality))
