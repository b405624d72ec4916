"""Find mentions by tagging words as Begin, Inside or Outside: steps 1 and 3 of Lu et al. (2016)."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ...arrays import Bools, Floats, Ints
from ...doc.gold import TrainingDoc
from ...doc.heads import head_of, span_head
from ...doc.layers import Layer, Mention, event_type
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from ...errors import EventCorefError
from ..classic.learners.crf import CrfLearner
from ..classic.learners.rows import Rows, Sample, one_hot
from ..classic.parts import SpanFeatures, Spans
from ..classic.task import Task

logger = logging.getLogger("spacy")

_ACCEPTED, _REJECTED = 0.501, 0.499


class _Found(NamedTuple):
    start: int
    end: int
    probabilities: Floats
    """Of "none" and of each label."""


class TaggingDetector(Task):
    """Tags each sentence with one CRF or, with `per_type`, with one for each event type.

    A type is what precedes the dot in a label. Several CRFs can put several subtypes on one span.
    A word that occurs fewer than `rare` times in training, and as a mention always with the same
    label, is taken wherever the CRFs leave it free.

    A span's probability is the mean of its words' marginals, moved to the side of 0.5 on which the
    best tagging puts it. Rejected spans are stored too, down to the probability `floor`.
    """

    def __init__(
        self,
        *,
        features: SpanFeatures,
        learner: CrfLearner,
        per_type: bool = False,
        rare: int = 0,
        floor: float = 0.1,
    ) -> None:
        if not isinstance(learner, CrfLearner):
            raise EventCorefError("A tagging detector needs eventcoref.crf_learner.v1 as learner.")
        super().__init__({"features": features}, {})
        self.features, self._prototype = features, learner
        self.per_type, self.rare, self.floor = per_type, rare, floor
        self.rare_words: dict[str, str] = {}
        self._taggers: dict[str, CrfLearner] = {}
        self._all_partial = False

    def prepare(self, train: Sequence[TrainingDoc], layer: Layer) -> None:
        super().prepare(train, layer)
        seen: defaultdict[str, set[str]] = defaultdict(set)
        counts: Counter[str] = Counter()
        for item in train:
            counts.update(token.lower_ for token in item.doc if item.annotated[token.i])
            for mention in item.gold.mentions(self.mention_layer):
                seen[item.doc[mention.start : mention.end].text.lower()].add(mention.label)
        self.labels = sorted(set().union(*seen.values()) - {""}) or [""]
        self.rare_words = {
            word: label
            for word, labels in seen.items()
            for label in labels
            if len(labels) == 1 and 0 < counts[word] < self.rare and label in self.labels
        }
        self._all_partial = all(item.is_partial(layer) for item in train)
        self._make_taggers()

    def samples(self, item: TrainingDoc) -> Iterator[tuple[str, Sample]]:
        # A sequence needs every tag; partial annotation serves only where there is no other.
        if item.is_partial(self.mention_layer) and not self._all_partial:
            return
        reading = Reading(item.doc)
        words = reading.tokens.words[item.annotated[reading.tokens.words]]
        rows = self._rows(reading, words)
        for name in self._taggers:
            own = self._labels_of(name)
            tags = bio_tags(item.doc, item.gold.mentions(self.mention_layer), own)
            yield name, Sample(rows, one_hot(tags[words], 3 + 2 * len(own)))

    def score_mentions(self, readings: Sequence[Reading], layer: Layer) -> Iterator[MentionScores]:
        return map(self._detect, readings)

    def _detect(self, reading: Reading) -> MentionScores:
        words = reading.tokens.words
        rows = self._rows(reading, words)
        accepted: list[_Found] = []
        rejected: list[_Found] = []
        for name, tagger in self._taggers.items():
            tags, marginals = tagger.decode(rows)
            shares = self._label_marginals(name, marginals)
            last = 2 * len(self._labels_of(name))
            opens = np.diff(reading.tokens.sentence[words], prepend=-1) != 0
            changes = np.diff((tags + 1) // 2, prepend=0) != 0
            best = _runs((tags > 0) & (tags <= last), opens | changes | (tags % 2 == 1))
            begins = marginals[:, 1:last:2].sum(axis=1) > marginals[:, 2 : last + 1 : 2].sum(axis=1)
            doubtful = _runs(shares.sum(axis=1) > self.floor, opens | begins)
            accepted += [_found(words, shares, run, _ACCEPTED, 1) for run in best]
            rejected += [
                _found(words, shares, run, 0, _REJECTED) for run in doubtful if run not in best
            ]
        return self._table(reading, _without_overlaps(accepted, self._listed(reading), rejected))

    def label_mentions(self, reading: Reading, given: MentionScores, layer: Layer) -> MentionScores:
        words = reading.tokens.words
        rows = self._rows(reading, words)
        shares = np.zeros((len(reading.doc), len(self.labels)), dtype=np.float32)
        for name, tagger in self._taggers.items():
            shares[words] += self._label_marginals(name, tagger.predict(rows))
        probabilities = np.zeros((len(given), 1 + len(self.labels)), dtype=np.float32)
        taken: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for row, (start, end) in enumerate(zip(given.starts, given.ends, strict=True)):
            votes = shares[start:end].sum(axis=0) + 1e-9
            # A span that is given twice has two subtypes.
            votes[taken[start, end]] = 1e-12
            taken[start, end].append(int(votes.argmax()))
            probabilities[row, 1:] = votes / votes.sum()
        return replace(given, labels=self.labels, probabilities=probabilities)

    def get_state(self) -> dict[str, Any]:
        return {**super().get_state(), "rare_words": self.rare_words}

    def set_state(self, state: dict[str, Any]) -> None:
        self.labels, self.rare_words = list(state["labels"]), dict(state["rare_words"])
        self._make_taggers()
        super().set_state(state)

    def _make_taggers(self) -> None:
        names = dict.fromkeys(map(self._tagger_name, self.labels))
        self._taggers = {name: deepcopy(self._prototype) for name in names}
        self.learners = dict(self._taggers)

    def _tagger_name(self, label: str) -> str:
        return event_type(label) if self.per_type else "tags"

    def _labels_of(self, name: str) -> list[str]:
        return [label for label in self.labels if self._tagger_name(label) == name]

    def _rows(self, reading: Reading, words: Ints) -> Rows:
        rows = self.features(reading, Spans(words, words + 1, words))
        return replace(rows, groups=reading.tokens.sentence[words])

    def _label_marginals(self, name: str, marginals: Floats) -> Floats:
        """For each word, the probability of lying in a mention of each of all the labels."""
        columns = [self.labels.index(label) for label in self._labels_of(name)]
        shares = np.zeros((len(marginals), len(self.labels)), dtype=np.float32)
        shares[:, columns] = marginals[:, 1:-2:2] + marginals[:, 2:-2:2]
        return shares

    def _listed(self, reading: Reading) -> list[_Found]:
        found = []
        for token in reading.doc if self.rare_words else ():
            if (label := self.rare_words.get(token.lower_)) is not None:
                probabilities = np.zeros(1 + len(self.labels), dtype=np.float32)
                probabilities[[0, 1 + self.labels.index(label)]] = 1 - _ACCEPTED, _ACCEPTED
                found.append(_Found(token.i, token.i + 1, probabilities))
        return found

    def _table(self, reading: Reading, found: list[_Found]) -> MentionScores:
        found = sorted(found, key=lambda span: (span.start, -span.end, span.probabilities[0]))
        return MentionScores.of_spans(
            self.mention_layer,
            [span.start for span in found],
            [span.end for span in found],
            [span_head(reading.doc, span.start, span.end) for span in found],
            self.labels,
            [span.probabilities for span in found],
        )


def bio_tags(doc: Doc, mentions: Sequence[Mention], labels: Sequence[str]) -> Ints:
    """0 for Outside, then Begin and Inside for each label, and lastly for any other label.

    Tags cannot nest. Mentions with one of `labels` come first, and of those the shorter; a mention
    that meets an earlier one keeps the free words up to its head.
    """
    tags = np.zeros(len(doc), dtype=np.int64)
    for mention in sorted(mentions, key=lambda m: (m.label not in labels, m.end - m.start)):
        start, end = mention.parts[0] if mention.parts else (mention.start, mention.end)
        head = min(head_of(doc, mention), end - 1)
        if tags[head]:
            logger.debug("No room for the tags of %r", doc[start:end].text)
            continue
        start += int(np.flatnonzero(tags[start:head]).max(initial=-1)) + 1
        end = head + 1 if tags[head:end].any() else end
        number = labels.index(mention.label) if mention.label in labels else len(labels)
        tags[start:end] = 2 + 2 * number
        tags[start] -= 1
    return tags


def _runs(inside: Bools, begins: Bools) -> dict[tuple[int, int], None]:
    """The stretches of `inside`, cut before each of `begins`, as an ordered set."""
    continues = np.append(inside[1:] & inside[:-1] & ~begins[1:], False)[: len(inside)]
    starts = np.flatnonzero(inside & ~np.roll(continues, 1))
    ends = np.flatnonzero(inside & ~continues) + 1
    return dict.fromkeys(zip(starts.tolist(), ends.tolist(), strict=True))


def _found(words: Ints, shares: Floats, run: tuple[int, int], low: float, high: float) -> _Found:
    labels = shares[run[0] : run[1]].mean(axis=0)
    chance = min(max(float(labels.sum()), low), high, 1 - 1e-6)
    probabilities = np.append(1 - chance, labels * chance / labels.sum())
    return _Found(int(words[run[0]]), int(words[run[1] - 1]) + 1, probabilities)


def _without_overlaps(
    accepted: list[_Found], listed: list[_Found], rejected: list[_Found]
) -> list[_Found]:
    """The likelier span wins, and a listed word only beats the rejected. CRFs may share a span."""
    owner: dict[int, tuple[int, int] | None] = {}
    kept = []
    for spans in (accepted, listed, rejected):
        for span in sorted(spans, key=lambda span: span.probabilities[0]):
            claim = None if spans is listed else (span.start, span.end)
            tokens = range(span.start, span.end)
            if all(token not in owner or (claim and owner[token] == claim) for token in tokens):
                owner.update(dict.fromkeys(tokens, claim))
                kept.append(span)
    return kept
