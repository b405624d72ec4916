"""The heads in PyTorch: their sizes, first weights and losses."""

from collections.abc import Iterable
from typing import Any, Final, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from ...arrays import Floats
from ...scorers.classic.learners.rows import Vocabulary
from ...scorers.network.head import Operations, Question, logits, project
from .lessons import Exercise


class Size(NamedTuple):
    item: int
    hidden: int
    product: int
    embedding: int
    features: int
    """How many of the commonest are kept."""
    weight: float
    """In the loss."""


SIZES: Final = {
    "entity_mentions": Size(128, 96, 16, 16, 10_000, 0.5),
    "entity_mentions_bounds": Size(96, 48, 32, 16, 5_000, 0.25),
    "entity_coref": Size(256, 96, 96, 24, 6_000, 1.5),
    "event_triggers": Size(192, 128, 16, 24, 16_000, 1.0),
    "event_triggers_bounds": Size(32, 32, 16, 8, 5_000, 0.25),
    "modality": Size(96, 64, 16, 16, 6_000, 0.5),
    "event_arguments": Size(192, 128, 64, 24, 14_000, 1.0),
    "event_coref": Size(192, 96, 64, 16, 5_000, 1.5),
}
_RULED_OUT = -1e4
_DROPOUT = 0.15
_FEATURE_DROPOUT = 0.15
_TRUST_IN_LABELS = 0.6
"""Where both labels and a teacher answer, the labels' share of the target."""


class Training(Operations):
    """Has random numbers of its own, so that threads do not change each other's."""

    def __init__(self, seed: int, device: str) -> None:
        self._random = torch.Generator(device).manual_seed(seed)

    def take(self, matrix: Any, rows: Any) -> Any:
        return matrix.index_select(0, rows)

    def bag(self, table: Any, columns: Any) -> Any:
        kept = (columns >= 0) & self._kept(columns, _FEATURE_DROPOUT)
        counts = kept.sum(1)
        sums = functional.embedding_bag(columns[kept], table, counts.cumsum(0) - counts, mode="sum")
        return sums / (1 - _FEATURE_DROPOUT)

    def drop(self, values: Any, rate: float = _DROPOUT) -> Any:
        return values * (self._kept(values, rate) / (1 - rate))

    def _kept(self, values: Any, rate: float) -> Any:
        return torch.rand(values.shape, generator=self._random, device=values.device) >= rate


def commonest(hashes: Iterable[Any], limit: int, least: int = 4) -> Vocabulary:
    """The features that occur in the most lessons, and in `least` of them."""
    values, counts = np.unique(np.concatenate([np.unique(x) for x in hashes]), return_counts=True)
    counts[values == 0] = 0
    best = np.argsort(-counts, kind="stable")[:limit]
    return Vocabulary(np.sort(values[best[counts[best] >= least]]))


def first_weights(size: Size, question: Question, width: int, features: int) -> dict[str, Any]:
    slots, outputs = question.pointers.shape[1], 1 if question.ranks else question.offered.shape[1]

    def matrix(*shape: int, gain: float = 1.0) -> Any:
        return torch.randn(*shape) * gain / max(shape[-2], 1) ** 0.5

    return {
        "item": matrix(question.items.shape[1] * width, size.item, gain=2.0),
        "item_bias": torch.zeros(size.item),
        "factors": matrix(size.item, size.product).repeat(2, 1, 1),
        "slots": matrix(slots, size.item, size.hidden, gain=slots**-0.5),
        "product": matrix(size.product, size.hidden),
        "embeddings": torch.randn(features, size.embedding) * 0.02,
        "sparse": matrix(size.embedding, size.hidden, gain=2.0),
        "dense": matrix(question.dense.shape[1], size.hidden),
        "hidden_bias": torch.zeros(size.hidden),
        "output": matrix(size.hidden, outputs, gain=0.5),
        "direct": torch.zeros(size.product, outputs) + question.ranks / size.product,
        "bias": torch.zeros(outputs) - 3.0 * (question.ranks | (torch.arange(outputs) > 0)),
    }


def loss(weights: dict[str, Any], vectors: Any, exercise: Exercise, ops: Training) -> Any:
    """The question's sparse features must be columns already. `vectors` ends with zeros."""
    question = exercise.question

    def tensor(array: Any, dtype: Any = None) -> Any:
        return torch.tensor(array, dtype=dtype, device=vectors.device)

    items = tensor(question.items, torch.long) % len(vectors)
    rows = logits(
        weights,
        project(weights, vectors, items, ops),
        tensor(question.pointers, torch.long),
        tensor(question.sparse, torch.long),
        tensor(question.dense, torch.float32),
        ops,
    )
    offered = tensor(question.offered)
    if question.ranks:
        options = rows.new_zeros(offered[:, 1:].shape).masked_scatter(offered[:, 1:], rows)
        rows = functional.pad(options, (1, 0))
    if exercise.taught is not None:
        predicted = rows.masked_fill(~offered, _RULED_OUT).log_softmax(1)
        return -(tensor(_target(exercise, exercise.taught)) * predicted).sum()
    known, correct = (
        rows.masked_fill(~tensor(options), _RULED_OUT).logsumexp(1)
        for options in (exercise.known, exercise.correct)
    )
    return (known - correct).sum()


def _target(exercise: Exercise, taught: Floats) -> Floats:
    """The teacher's probabilities, with those of the known options moved to the correct ones."""
    taught = taught.astype(np.float32)
    shares = (taught + np.float32(1e-6)) * exercise.correct
    shares /= shares.sum(axis=1, keepdims=True).clip(min=1e-9)
    known = taught * exercise.known
    moved = shares * known.sum(axis=1, keepdims=True) - known
    return np.asarray(taught + _TRUST_IN_LABELS * moved, dtype=np.float32)
