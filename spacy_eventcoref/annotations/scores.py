"""The score tables that the five classifiers leave on a Doc for joint inference.

All scores are probabilities; column 0 of a matrix is "none". A margin learner maps its normalised
margin m in [-1, 1] to (m + 1) / 2.
"""

import hashlib
from dataclasses import dataclass, fields, replace
from typing import Any, Final, TypeVar

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints
from ..errors import MissingAnnotationError, check_version
from .groups import SpanRow, read_mentions, read_spans, write_mentions
from .heads import head_of
from .layers import REALIS_VALUES, ChainLayer, Layer, Mention, MentionLayer
from .state import edit_state, read_state

SCORES_FORMAT_VERSION: Final = 1

EXTENSIONS: Final[dict[Layer, str]] = {
    "entity_mentions": "eventcoref_entity_scores",
    "entity_coref": "eventcoref_entity_link_scores",
    "event_triggers": "eventcoref_trigger_scores",
    "event_arguments": "eventcoref_argument_scores",
    "event_coref": "eventcoref_event_link_scores",
}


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

    def best_labels(self) -> list[str]:
        """Each candidate's likeliest label, supposing that it is a mention."""
        if not len(self):
            return []
        return [self.labels[column] for column in self.probabilities[:, 1:].argmax(axis=1)]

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


_Table = TypeVar("_Table", MentionScores, LinkScores, ArgumentScores)


def as_score(probability: float | np.floating[Any]) -> float:
    """A plain float, short enough to read in JSON."""
    return round(float(probability), 4)


def write_scores(
    doc: Doc, layer: Layer, table: MentionScores | LinkScores | ArgumentScores
) -> None:
    values = {field.name: getattr(table, field.name) for field in fields(table)}
    doc._.set(EXTENSIONS[layer], {"format_version": SCORES_FORMAT_VERSION, **values})
    edit_state(doc).setdefault("scored", {})[layer] = ""


def write_predicted_mentions(doc: Doc, layer: MentionLayer, mentions: list[Mention]) -> None:
    """Write mentions chosen from the score table, and note that they are ours, not the caller's."""
    write_mentions(doc, layer, mentions)
    spans = [(mention.id, mention.start, mention.end, mention.label) for mention in mentions]
    edit_state(doc).setdefault("scored", {})[layer] = _fingerprint(spans)


def is_given(doc: Doc, layer: MentionLayer) -> bool:
    """Whether the caller supplied or edited the layer's spans, which then stand as they are."""
    written = read_state(doc).get("scored", {}).get(layer)
    return bool(written != _fingerprint(read_spans(doc, layer)))


def read_mention_scores(doc: Doc, layer: MentionLayer) -> MentionScores:
    """The layer's candidates. Given spans are certain of their own labels."""
    table = None if is_given(doc, layer) else _read(doc, layer, MentionScores)
    return certain_scores(doc, read_mentions(doc, layer)) if table is None else table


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


def read_link_scores(doc: Doc, layer: ChainLayer) -> LinkScores | None:
    """None if the layer was never scored; an error if its table was lost."""
    return _read(doc, layer, LinkScores)


def read_argument_scores(doc: Doc) -> ArgumentScores | None:
    """None if the layer was never scored; an error if its table was lost."""
    return _read(doc, "event_arguments", ArgumentScores)


def _read(doc: Doc, layer: Layer, kind: type[_Table]) -> _Table | None:
    if layer not in read_state(doc).get("scored", {}):
        return None
    stored = doc._.get(EXTENSIONS[layer])
    if stored is None:
        raise MissingAnnotationError(
            f"This Doc has lost the scores of '{layer}' (doc._.{EXTENSIONS[layer]}). Save it with "
            "DocBin(store_user_data=True), or run the whole pipeline on it again."
        )
    values = dict(stored)
    check_version(values.pop("format_version", None), SCORES_FORMAT_VERSION, "A score table")
    # A DocBin turns lists into tuples.
    return kind(**{k: list(v) if isinstance(v, tuple) else v for k, v in values.items()})  # type: ignore[arg-type]


def _fingerprint(spans: list[SpanRow]) -> str:
    return hashlib.blake2b(repr(sorted(spans)).encode(), digest_size=8).hexdigest()
