"""The score tables that scorers give, and that stay on a Doc for joint inference.

All scores are probabilities; column 0 of a matrix is "none". A margin learner maps its normalised
margin m in [-1, 1] to (m + 1) / 2.
"""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from spacy.tokens import Doc

from ..arrays import Floats, Ints, ranges
from .groups import mention_ids
from .heads import head_of
from .layers import REALIS_VALUES, Mention, MentionLayer

_NEAR_THE_HEAD = 2


@dataclass(slots=True)
class MentionScores:
    """Candidate mentions in text order, rejected ones too. Two subtypes on a span are two rows."""

    ids: list[str]
    starts: Ints
    ends: Ints
    heads: Ints
    labels: list[str]
    probabilities: Floats
    """Shape (candidates, 1 + labels). A probability of exactly 0 rules the label out."""
    threshold: float = 0.5
    """The greedy decoder keeps a candidate whose probability of being a mention exceeds this."""
    realis: Ints | None = None
    """Indices into REALIS_VALUES."""
    negated: Ints | None = None
    parts: dict[str, list[list[int]]] | None = None
    """By id, for the discontinuous spans that a caller supplied."""

    @classmethod
    def of_spans(
        cls,
        layer: MentionLayer,
        starts: ArrayLike,
        ends: ArrayLike,
        heads: ArrayLike,
        labels: list[str],
        probabilities: ArrayLike,
    ) -> "MentionScores":
        """The table of candidates in any order, given in token offsets. It makes their ids."""
        starts, ends, heads = (np.asarray(x, dtype=np.int32) for x in (starts, ends, heads))
        ids = mention_ids(layer, zip(starts.tolist(), ends.tolist(), strict=True))
        matrix = np.asarray(probabilities, dtype=np.float32).reshape(len(ids), 1 + len(labels))
        return cls(ids, starts, ends, heads, labels, matrix).take(np.lexsort((-ends, starts)))

    def __len__(self) -> int:
        return len(self.ids)

    def accepted(self) -> Ints:
        """The rows that the greedy decoder keeps."""
        return np.flatnonzero(1 - self.probabilities[:, 0] > self.threshold)

    def take(self, rows: Ints) -> "MentionScores":
        return replace(
            self,
            ids=[self.ids[row] for row in rows],
            starts=self.starts[rows],
            ends=self.ends[rows],
            heads=self.heads[rows],
            probabilities=self.probabilities[rows],
            realis=None if self.realis is None else self.realis[rows],
            negated=None if self.negated is None else self.negated[rows],
        )

    def label_shares(self) -> Floats:
        """The probabilities of the labels, supposing that the candidate is a mention."""
        labelled = self.probabilities[:, 1:]
        shares: Floats = labelled / (labelled.sum(axis=1, keepdims=True) + np.float32(1e-9))
        return shares

    def best_columns(self) -> Ints:
        """The column of each candidate's likeliest label, supposing that it is a mention."""
        if not len(self):
            return np.zeros(0, dtype=np.int64)
        return np.asarray(1 + self.probabilities[:, 1:].argmax(axis=1))

    def best_labels(self) -> list[str]:
        """Each candidate's likeliest label, supposing that it is a mention."""
        return [self.labels[column - 1] for column in self.best_columns().tolist()]

    def rows_of_words(self, size: int) -> Ints:
        """For each token, the shortest mention that it heads, else one whose head is near, or -1.

        "Monday" stands for "Monday morning", but a long phrase that merely holds a word is not it.
        """
        owner = np.full(size, -1)
        longest_first = np.argsort(self.starts - self.ends, kind="stable")
        starts = np.maximum(self.starts, self.heads - _NEAR_THE_HEAD)[longest_first]
        ends = np.minimum(self.ends, self.heads + _NEAR_THE_HEAD + 1)[longest_first]
        rows, words = ranges(starts, ends)
        owner[words] = longest_first[rows]
        owner[self.heads[longest_first]] = longest_first
        return owner

    def mention(self, row: int, label: str) -> Mention:
        """The candidate as a mention; its score is the probability that it is one."""
        parts = (self.parts or {}).get(self.ids[row], ())
        return Mention(
            self.ids[row],
            int(self.starts[row]),
            int(self.ends[row]),
            label,
            int(self.heads[row]),
            tuple((start, end) for start, end in parts),
            None if self.realis is None else REALIS_VALUES[self.realis[row]],
            None if self.negated is None else bool(self.negated[row]),
            as_score(1 - self.probabilities[row, 0]),
        )


@dataclass(slots=True)
class LinkScores:
    """Candidate pairs, as indices into `ids` with first < second, sorted by second, then first."""

    ids: list[str]
    first: Ints
    second: Ints
    probabilities: Floats
    threshold: float = 0.5
    strategy: str = "best"
    """Which antecedent above the threshold the greedy decoder takes: "best" or "closest"."""
    same_label: bool = False
    """Whether the greedy decoder links only mentions with the same label."""


@dataclass(slots=True)
class ArgumentScores:
    """Candidate (trigger, entity mention) pairs, as indices into the two lists of ids."""

    trigger_ids: list[str]
    entity_ids: list[str]
    triggers: Ints
    entities: Ints
    roles: list[str]
    probabilities: Floats
    """Shape (pairs, 1 + roles), given the trigger's likeliest subtype."""
    subtype_roles: dict[str, list[str]]
    """The roles seen with each subtype in training. A subtype that is not listed takes any."""
    threshold: float = 0.5
    other_fillers: Ints | None = None
    """Candidates that are no entity mention, as rows of trigger, start and end."""
    other_probabilities: Floats | None = None


Table: TypeAlias = MentionScores | LinkScores | ArgumentScores


def as_score(probability: float | np.floating[Any]) -> float:
    """A plain float, short enough to read in JSON."""
    return round(float(probability), 4)


def certain_scores(doc: Doc, mentions: list[Mention]) -> MentionScores:
    labels = sorted({mention.label for mention in mentions})
    probabilities = np.zeros((len(mentions), 1 + len(labels)), dtype=np.float32)
    for row, mention in enumerate(mentions):
        probabilities[row, 1 + labels.index(mention.label)] = 1
    return MentionScores(
        [mention.id for mention in mentions],
        np.array([mention.start for mention in mentions], dtype=np.int32),
        np.array([mention.end for mention in mentions], dtype=np.int32),
        np.array([head_of(doc, mention) for mention in mentions], dtype=np.int32),
        labels,
        probabilities,
        parts={m.id: [list(part) for part in m.parts] for m in mentions if m.parts} or None,
    )
