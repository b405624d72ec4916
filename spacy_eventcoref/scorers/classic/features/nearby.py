"""Which words, pairs and arguments are scored at all. Their number grows linearly with a text."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Hashes, Ints, ranges
from ....doc.reading import Reading
from ....doc.scores import MentionScores
from ....doc.tokens import is_among
from ..parts import ArgumentCandidates, PairCandidates, SpanCandidates, Spans


@dataclass(kw_only=True)
class WordCandidates(SpanCandidates):
    """Single words, except punctuation, symbols and the parts of speech in `skip`."""

    skip: list[str]

    def __call__(self, reading: Reading) -> Spans:
        table = reading.tokens
        unwanted = table.is_symbol | is_among(table.pos, *self.skip)
        # The percent sign heads "five %" as a noun would.
        words = np.flatnonzero((~unwanted | is_among(table.lower, "%"))[:-1])
        return Spans(words, words + 1, words)


@dataclass(kw_only=True)
class NearbyPairs(PairCandidates):
    """A mention's antecedents: the `window` before it and, at any distance, likely matches.

    The likely matches are the latest `matches` mentions with its head's lemma and the first such
    mention, as well as the text's `opening` mentions, which a news story keeps returning to.
    """

    window: int = 50
    matches: int = 6
    opening: int = 6

    def __call__(self, reading: Reading, mentions: MentionScores) -> tuple[Ints, Ints]:
        count = len(mentions)
        rows = np.arange(count)
        pairs = [
            ranges(np.maximum(rows - self.window, 0), rows),
            ranges(np.zeros_like(rows), np.minimum(rows, self.opening)),
        ]
        if self.matches:
            pairs += self._same_key(reading.tokens.lemma[mentions.heads])
        codes = np.sort(np.concatenate([second * count + first for second, first in pairs]))
        codes = codes[np.diff(codes, prepend=-1) != 0]
        return codes % max(count, 1), codes // max(count, 1)

    def _same_key(self, keys: Hashes) -> list[tuple[Ints, Ints]]:
        order = np.argsort(keys, kind="stable")
        position = np.arange(len(keys))
        first_position = np.searchsorted(keys[order], keys[order])
        later, earlier = ranges(np.maximum(position - self.matches, first_position), position)
        repeated = position > first_position
        return [(order[later], order[earlier]), (order[repeated], order[first_position[repeated]])]


@dataclass(kw_only=True)
class NearbyArguments(ArgumentCandidates):
    """Entity mentions up to `sentences` away, and of those at most `limit` on each side."""

    sentences: int = 1
    limit: int = 14

    def __call__(
        self, reading: Reading, triggers: MentionScores, entities: MentionScores
    ) -> tuple[Ints, Ints]:
        sentence = reading.tokens.sentence
        order = np.argsort(entities.heads, kind="stable")
        heads = entities.heads[order]
        middle = np.searchsorted(heads, triggers.heads)
        own = sentence[triggers.heads]
        low = np.searchsorted(sentence[heads], own - self.sentences)
        high = np.searchsorted(sentence[heads], own + self.sentences, side="right")
        trigger_rows, positions = ranges(
            np.maximum(low, middle - self.limit), np.minimum(high, middle + self.limit)
        )
        return trigger_rows, order[positions]
