"""The neural learner, trained further together with the encoder whose vectors it reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec

import numpy as np
from thinc.api import Optimizer

from ...arrays import Floats
from ...errors import EventCorefError
from ..classic.learners.feedforward import Batch, loss_gradient, softmax
from ..classic.learners.neural import NeuralLearner
from ..classic.learners.rows import Sample, Vocabulary


@dataclass(kw_only=True)
class ListeningLearner(NeuralLearner):
    """`fit` is a warm-up of `epochs` on the encoder as it was pretrained; 0 skips that.

    In fine-tuning, the network learns `rate_factor` times as fast as the encoder, and its
    gradient reaches the encoder multiplied by `grad_factor`.
    """

    embedding: int = 16
    epochs: int = 1
    batch_size: int = 512
    dropout: float = 0.2
    min_count: int = 10
    rate_factor: float = 20.0
    grad_factor: float = 1.0
    weight_decay: float = field(init=False, default=NeuralLearner.weight_decay)
    members: int = field(init=False, default=1)
    standardize: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        if find_spec("spacy_transformers") is None:
            raise EventCorefError(
                "This pipeline needs spacy-transformers and Python 3.11 or later. "
                'Run: pip install "spacy-eventcoref[transformers]"'
            )

    def fit(self, train: Sequence[Sample], dev: Sequence[Sample]) -> None:
        if self.epochs:
            super().fit(train, dev)
        else:
            self.vocabulary = Vocabulary.of(train, self.min_count)
            self.networks = [self.new_network(train[0], self.seed)]

    def update(self, sample: Sample, scale: float) -> tuple[float, Floats]:
        """Add to the network's gradient. Gives the loss, and the gradient of the token vectors."""
        (network,) = self.networks
        network.attrs["dropout_rate"] = self.dropout
        rows = sample.rows
        columns = self.vocabulary.columns(rows.sparse)
        batch = Batch(columns, rows.dense, rows.pointers, rows.vectors, learn_vectors=True)
        logits, backprop = network.begin_update(batch)
        d_logits = loss_gradient(logits, sample.correct, rows.groups, self.ranking)
        d_vectors: Floats = backprop(d_logits * np.float32(scale))  # type: ignore[assignment]
        loss = -np.log((softmax(logits) * sample.correct).sum(axis=1) + 1e-9).sum()
        return float(loss) * scale, d_vectors * np.float32(self.grad_factor)

    def finish_update(self, optimizer: Optimizer) -> None:
        for network in self.networks:
            for name in network.grad_names:
                weights, gradient = optimizer(
                    (network.id, name),
                    network.get_param(name),
                    network.get_grad(name),
                    lr_scale=self.rate_factor,
                )
                network.set_param(name, weights)
                network.set_grad(name, gradient)
