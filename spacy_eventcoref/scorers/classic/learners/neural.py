"""A small feed-forward learner over sparse features, dense features and token vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ....arrays import Bools, Floats, Ints, group_starts
from ....errors import MissingAnnotationError
from .feedforward import (
    Batch,
    Network,
    build_network,
    initial_parameters,
    loss_gradient,
    parameters_of,
    softmax,
)
from .optimizer import RowAdam
from .rows import Rows, Sample, Vocabulary

_CHUNKS_PER_BATCH = 8
_SMALL_ARRAY = 20_000
_ROWS_PER_PREDICTION = 20_000


@dataclass(frozen=True, slots=True)
class _Chunk:
    sample: Sample
    columns: Ints


@dataclass(kw_only=True)
class NeuralLearner:
    """`product` is the width of a learned similarity between the first two pointed-at tokens.

    `ranking` weighs a loss under which the rows of a group compete; it needs two classes.
    `members` networks are trained from different seeds and their logits averaged.
    `standardize` trains on dense features of mean 0 and about unit spread.
    """

    hidden: int = 128
    embedding: int = 32
    product: int = 0
    epochs: int = 10
    batch_size: int = 256
    learn_rate: float = 0.003
    dropout: float = 0.3
    weight_decay: float = 0.05
    ranking: float = 0.0
    min_count: int = 2
    members: int = 1
    standardize: bool = False
    seed: int = 0
    vocabulary: Vocabulary = field(init=False, default_factory=Vocabulary)
    networks: list[Network] = field(init=False, default_factory=list)

    def fit(self, train: Sequence[Sample], dev: Sequence[Sample]) -> None:
        self.vocabulary = Vocabulary.of(train, self.min_count)
        chunks = [chunk for sample in train for chunk in self._chunks(sample)]
        self.networks = [self._train(chunks, self.seed + n) for n in range(self.members)]
        # Saved weights are rounded; a fresh model must answer as a reloaded one does.
        self.set_state(self.get_state())

    def predict(self, rows: Rows) -> Floats:
        slots, width, _ = parameters_of(self.networks[0])["slots"].shape
        if slots and len(rows) and rows.vectors.shape[1] != width:
            raise MissingAnnotationError(
                f"The model was trained on token vectors of width {width}, but doc.tensor gives "
                f"{rows.vectors.shape[1]}. Run the encoder that it was trained with before it."
            )
        parts = [np.zeros((0, len(self.networks[0].get_param("output_bias"))), dtype=np.float32)]
        for start in range(0, len(rows), _ROWS_PER_PREDICTION):
            part = rows.take(slice(start, start + _ROWS_PER_PREDICTION))
            columns = self.vocabulary.columns(part.sparse)
            batch = Batch(columns, part.dense, part.pointers, part.vectors)
            parts.append(softmax(np.mean([n.predict(batch) for n in self.networks], axis=0)))
        return np.concatenate(parts)

    def get_state(self) -> dict[str, Any]:
        networks = [
            {name: _compress(array) for name, array in parameters_of(network).items()}
            for network in self.networks
        ]
        return {"vocabulary": self.vocabulary.hashes, "networks": networks}

    def set_state(self, state: dict[str, Any]) -> None:
        self.vocabulary = Vocabulary(state["vocabulary"])
        self.networks = [
            build_network({name: _expand(array) for name, array in saved.items()})
            for saved in state["networks"]
        ]

    def new_network(self, example: Sample, seed: int) -> Network:
        """An untrained network shaped for samples like this one."""
        parameters = initial_parameters(
            np.random.default_rng(seed),
            features=len(self.vocabulary),
            dense=example.rows.dense.shape[1],
            slots=example.rows.pointers.shape[1],
            width=example.rows.vectors.shape[1],
            classes=example.correct.shape[1],
            embedding=self.embedding,
            hidden=self.hidden,
            product=self.product,
        )
        return build_network(parameters, dropout=self.dropout, seed=seed)

    def _chunks(self, sample: Sample) -> Iterator[_Chunk]:
        """Cut a document between groups, so that a batch can mix several documents."""
        columns = self.vocabulary.columns(sample.rows.sparse)
        groups = sample.rows.groups
        starts = np.arange(len(sample)) if groups is None else group_starts(groups)
        cuts = starts[group_starts(starts // max(1, self.batch_size // _CHUNKS_PER_BATCH))]
        for start, end in zip(cuts, [*cuts[1:], len(sample)], strict=True):
            yield _Chunk(sample.take(slice(start, end)), columns[start:end])

    def _train(self, chunks: list[_Chunk], seed: int) -> Network:
        random = np.random.default_rng(seed)
        optimizer = RowAdam(self.weight_decay)
        parameters = parameters_of(self.new_network(chunks[0].sample, seed))
        sizes = np.array([len(chunk.sample) for chunk in chunks])
        mean, spread = self._dense_scale(chunks)
        # A tiny corpus still needs a few hundred updates.
        epochs = max(self.epochs, 150 * self.batch_size // max(sizes.sum(), self.batch_size))
        for epoch in range(epochs):
            order = random.permutation(len(chunks))
            cuts = group_starts(np.cumsum(sizes[order]) // self.batch_size)[1:]
            batches = np.split(order, cuts)
            for step, members in enumerate(batches):
                progress = (epoch + step / len(batches)) / epochs
                rate = self.learn_rate * min(1 - progress, 0.05 + 20 * progress)
                batch, correct, groups = _join([chunks[member] for member in members])
                # The network sees only the embeddings that the batch uses.
                used, columns = _renumber(batch.columns)
                current = {**parameters, "embeddings": parameters["embeddings"][used]}
                network = build_network(current, dropout=self.dropout, seed=random)
                batch = replace(batch, columns=columns, dense=(batch.dense - mean) / spread)
                logits, backprop = network.begin_update(batch)
                backprop(loss_gradient(logits, correct, groups, self.ranking) / self.batch_size)
                for name, weights in parameters.items():
                    if network.has_grad(name):
                        rows = used if name == "embeddings" else None
                        gradient = np.asarray(network.get_grad(name))
                        optimizer.update(name, weights, gradient, rate, rows)
        # The scaling is folded into the weights, so that predictions take the features as they are.
        dense_weights = parameters["joined"][self.embedding : self.embedding + len(mean)]
        dense_weights /= spread[:, None]
        parameters["bias"] -= mean @ dense_weights
        return build_network(parameters)

    def _dense_scale(self, chunks: list[_Chunk]) -> tuple[Floats, Floats]:
        some = np.concatenate([c.sample.rows.dense for c in chunks[:: 1 + len(chunks) // 1000]])
        if not self.standardize:
            return np.zeros_like(some[0]), np.ones_like(some[0])
        return some.mean(axis=0), some.std(axis=0) + np.float32(0.1)


def _compress(array: Floats) -> Floats | list[Any]:
    """Large matrices are saved as one byte a weight and a scale for each row."""
    if array.size < _SMALL_ARRAY:
        return array
    scales = np.abs(array).max(axis=-1, keepdims=True) / 127
    # Few enough digits that 127 times the scale is exact: saving again then changes nothing.
    scales = scales.clip(min=1e-4).astype(np.float16)
    return [np.rint(array / scales).clip(-127, 127).astype(np.int8), scales]


def _expand(saved: Any) -> Floats:
    if isinstance(saved, np.ndarray):
        return saved.astype(np.float32)
    values, scales = saved
    return np.asarray(values * scales.astype(np.float32))


def _renumber(indices: Ints) -> tuple[Ints, Ints]:
    """The distinct indices but -1, and `indices` as positions among them; -1 stays."""
    used, positions = np.unique(np.append(indices, -1), return_inverse=True)
    return used[1:], positions[:-1].reshape(indices.shape) - 1


def _join(chunks: list[_Chunk]) -> tuple[Batch, Bools, Ints | None]:
    pointers, vectors, groups = [], [], []
    token_count = group_count = 0
    for chunk in chunks:
        rows = chunk.sample.rows
        tokens, local = _renumber(rows.pointers)
        pointers.append(np.where(local < 0, -1, local + token_count))
        vectors.append(rows.vectors[tokens])
        token_count += len(tokens)
        if rows.groups is not None:
            groups.append(rows.groups - rows.groups[0] + group_count)
            group_count = groups[-1][-1] + 1
    batch = Batch(
        np.concatenate([chunk.columns for chunk in chunks]),
        np.concatenate([chunk.sample.rows.dense for chunk in chunks]),
        np.concatenate(pointers),
        np.concatenate(vectors),
    )
    correct = np.concatenate([chunk.sample.correct for chunk in chunks])
    return batch, correct, np.concatenate(groups) if groups else None
