"""The thinc network behind the neural learner, and its loss."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from ....arrays import Bools, Floats, Ints, group_starts
from .rows import indicator_matrix


@dataclass(frozen=True, slots=True)
class Batch:
    columns: Ints
    """Positions in the embedding table, -1 for none."""
    dense: Floats
    pointers: Ints
    vectors: Floats
    learn_vectors: bool = False
    """Whether the backward pass returns the gradient of `vectors`."""


Network = Model[Batch, Floats]


def build_network(
    parameters: dict[str, Floats], *, dropout: float = 0.0, seed: int | np.random.Generator = 0
) -> Network:
    """Features, embeddings and pointed-at token vectors feed one hidden layer, then the classes."""
    return Model(
        "eventcoref_network",
        _forward,
        params=dict(parameters),  # type: ignore[arg-type]
        attrs={"dropout_rate": dropout, "random": np.random.default_rng(seed)},
        ops=NumpyOps(),
    )


def initial_parameters(
    random: np.random.Generator,
    *,
    features: int,
    dense: int,
    slots: int,
    width: int,
    classes: int,
    embedding: int,
    hidden: int,
    product: int,
) -> dict[str, Floats]:
    def normal(scale: float, *shape: int) -> Floats:
        return (random.standard_normal(shape) * scale).astype(np.float32)

    product = product if slots >= 2 else 0
    joined = embedding + dense + product
    return {
        "embeddings": normal(0.02, features, embedding),
        "slots": normal(0.5 / max(1, slots * width) ** 0.5, slots, width, hidden),
        "product": normal(1 / max(1, width) ** 0.5, width, product),
        "joined": normal(1 / joined**0.5, joined, hidden),
        "bias": np.zeros(hidden, dtype=np.float32),
        "output": normal(0.5 / hidden**0.5, hidden, classes),
        "output_bias": np.zeros(classes, dtype=np.float32),
    }


def parameters_of(network: Network) -> dict[str, Any]:
    return {name: network.get_param(name) for name in network.param_names}


def _forward(model: Network, batch: Batch, is_train: bool) -> tuple[Floats, Callable[..., Any]]:
    weights = parameters_of(model)
    rate = model.attrs["dropout_rate"] if is_train else 0.0

    def mask(shape: tuple[int, ...]) -> Any:
        return model.attrs["random"].random(shape, dtype=np.float32) >= rate

    scale = np.float32(1 / (1 - rate))
    columns = np.where(mask(batch.columns.shape), batch.columns, -1) if rate else batch.columns
    indicators = indicator_matrix(columns, len(weights["embeddings"]))
    indicators.data *= scale

    # Many rows point at the same token, so each token is projected once.
    slots = []
    for pointers in batch.pointers.T:
        tokens, rows = np.unique(pointers, return_inverse=True)
        keep = (tokens >= 0)[:, None]
        if rate:
            keep = (keep & mask((len(tokens), batch.vectors.shape[1]))) * scale
        slots.append((tokens, rows, keep, batch.vectors[tokens] * keep))

    inputs = [indicators @ weights["embeddings"], batch.dense]
    has_product = weights["product"].shape[1] > 0
    if has_product:
        sides = [(v @ weights["product"]).take(rows, axis=0) for _, rows, _, v in slots[:2]]
        inputs.append(sides[0] * sides[1])
    joined = np.hstack(inputs)
    hidden = joined @ weights["joined"]
    hidden += weights["bias"]
    for projection, (_, rows, _, vectors) in zip(weights["slots"], slots, strict=True):
        hidden += (vectors @ projection).take(rows, axis=0)
    np.maximum(hidden, 0, out=hidden)
    logits = hidden @ weights["output"] + weights["output_bias"]

    def backprop(d_logits: Floats) -> Floats | None:
        d_hidden = (d_logits @ weights["output"].T) * (hidden > 0)
        d_joined = d_hidden @ weights["joined"].T
        d_embedded = d_joined[:, : weights["embeddings"].shape[1]]
        d_product = d_joined[:, joined.shape[1] - weights["product"].shape[1] :]
        gradients = {
            "output": hidden.T @ d_logits,
            "output_bias": d_logits.sum(axis=0),
            "joined": joined.T @ d_hidden,
            "bias": d_hidden.sum(axis=0),
            "embeddings": indicators.T @ np.ascontiguousarray(d_embedded),
            "slots": np.empty_like(weights["slots"]),
            "product": np.zeros_like(weights["product"]),
        }
        d_vectors = np.zeros_like(batch.vectors) if batch.learn_vectors else None
        for slot, (tokens, rows, keep, vectors) in enumerate(slots):
            gather = indicator_matrix(rows[:, None], len(tokens)).T
            paths = [(gather @ d_hidden, weights["slots"][slot])]
            gradients["slots"][slot] = vectors.T @ paths[0][0]
            if has_product and slot < 2:
                paths.append((gather @ (d_product * sides[1 - slot]), weights["product"]))
                gradients["product"] += vectors.T @ paths[1][0]
            if d_vectors is not None:
                d_tokens = sum(d @ matrix.T for d, matrix in paths) * keep
                d_vectors[tokens[tokens >= 0]] += d_tokens[tokens >= 0]
        for name, gradient in gradients.items():
            if gradient.size:
                model.inc_grad(name, np.ascontiguousarray(gradient))  # type: ignore[arg-type]
        return d_vectors

    return logits, backprop


def softmax(logits: Floats) -> Floats:
    exponents = np.exp(logits - logits.max(axis=1, keepdims=True))
    probabilities: Floats = exponents / exponents.sum(axis=1, keepdims=True)
    return probabilities


def loss_gradient(logits: Floats, correct: Bools, groups: Ints | None, ranking: float) -> Floats:
    """The gradient of the negative log of the probability of all correct classes together.

    With `ranking`, a second term of that weight makes the rows of a group compete with each other
    and with "none of them", whose log-odds are 0.
    """
    gradient = softmax(logits) - softmax(np.where(correct, logits, -np.inf))
    if ranking and groups is not None:
        starts = group_starts(groups)
        sizes = np.diff(starts, append=len(groups))
        odds = np.exp((logits[:, 1] - logits[:, 0]).clip(-30, 30))
        good = odds * correct[:, 1]
        share = odds / np.repeat(np.add.reduceat(odds, starts) + 1, sizes)
        target = good / np.repeat(np.add.reduceat(good, starts) + 1e-30, sizes)
        gradient[:, 1] += ranking * (share - target)
        gradient[:, 0] -= ranking * (share - target)
    return gradient
