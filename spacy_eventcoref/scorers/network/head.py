"""A small network over the encoder's vectors and hand-made features.

`logits` is written once for NumPy, which runs the heads, and PyTorch, which trains them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from ...arrays import Bools, Floats, Hashes, Ints
from ..classic.learners.rows import Vocabulary, indicator_matrix

_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Question:
    """Choices to be made about one text, and the rows of features to make them by."""

    items: Ints
    """Shape (items, words): the tokens whose vectors stand for each word or mention; -1 is none."""
    pointers: Ints
    """Shape (rows, slots): the items that a row is about. The first two are compared."""
    sparse: Hashes
    dense: Floats
    offered: Bools
    """Shape (choices, options). Option 0 is "none"."""
    ranks: bool
    """Whether a row is one offered option, other than "none". If not, it is one choice."""


class Operations:
    """Where the two libraries differ."""

    def take(self, matrix: Any, rows: Any) -> Any:
        return matrix.take(rows, axis=0)

    def bag(self, table: Any, columns: Any) -> Any:
        """The sum of each row's entries in the table; -1 is none."""
        return indicator_matrix(columns, len(table)) @ table

    def drop(self, values: Any) -> Any:
        return values


def project(weights: Mapping[str, Any], vectors: Any, items: Any, ops: Operations) -> list[Any]:
    """What the rows need of each item: two factors to compare, then an addend for each slot."""
    joined = ops.take(vectors, items.reshape(-1)).reshape(len(items), len(weights["item"]))
    hidden = ops.drop((joined @ weights["item"] + weights["item_bias"]).clip(min=0))
    return [hidden @ matrix for matrix in (*weights["factors"], *weights["slots"])]


def logits(
    weights: Mapping[str, Any],
    projected: list[Any],
    pointers: Any,
    columns: Any,
    dense: Any,
    ops: Operations,
) -> Any:
    product = ops.take(projected[0], pointers[:, 0]) * ops.take(projected[1], pointers[:, 1])
    hidden = product @ weights["product"] + weights["hidden_bias"]
    hidden += ops.bag(weights["embeddings"], columns) @ weights["sparse"]
    hidden += dense @ weights["dense"]
    for slot, addends in enumerate(projected[2:]):
        hidden += ops.take(addends, pointers[:, slot])
    return hidden.clip(min=0) @ weights["output"] + product @ weights["direct"] + weights["bias"]


class Head:
    def __init__(self, state: Mapping[str, Any]) -> None:
        self.state = dict(state)
        self._vocabulary = Vocabulary(state["features"])
        self._weights = {name: x.astype(np.float32) for name, x in state["weights"].items()}

    def scores(self, vectors: Floats, question: Question) -> Floats:
        """The logit of each option. `vectors` has a last row of zeros."""
        weights, ops = self._weights, Operations()
        projected = project(weights, vectors, question.items, ops)
        columns = self._vocabulary.columns(question.sparse)
        rows = np.empty((len(columns), len(weights["bias"])), dtype=np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            features = question.pointers[part], columns[part], question.dense[part]
            rows[part] = logits(weights, projected, *features, ops)
        options = np.zeros(question.offered.shape, dtype=np.float32) if question.ranks else rows
        if question.ranks:
            options[:, 1:][question.offered[:, 1:]] = rows[:, 0]
        return np.where(question.offered, options, np.float32(-np.inf))

    def __call__(self, vectors: Floats, question: Question) -> Floats:
        return np.asarray(softmax(self.scores(vectors, question), axis=1))
