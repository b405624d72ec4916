import numpy as np
import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.errors import MissingAnnotationError
from spacy_eventcoref.scorers.classic.learners.feedforward import (
    Batch,
    build_network,
    initial_parameters,
    loss_gradient,
    softmax,
)
from spacy_eventcoref.scorers.classic.learners.neural import NeuralLearner
from spacy_eventcoref.scorers.classic.learners.rows import Rows, Sample, one_hot


def loss(logits, correct, groups, ranking):
    total = -np.log((softmax(logits) * correct).sum(axis=1)).sum()
    odds = np.exp(logits[:, 1] - logits[:, 0])
    for group in np.unique(groups):
        rows = groups == group
        good = odds[rows & correct[:, 1]].sum() or 1.0
        total -= ranking * np.log(good / (1 + odds[rows].sum()))
    return total


@given(st.integers(0, 10_000))
def test_gradients_agree_with_finite_differences(seed):
    random = np.random.default_rng(seed)
    shapes = {"features": 5, "dense": 3, "slots": 3, "width": 4, "classes": 2}
    parameters = initial_parameters(random, **shapes, embedding=3, hidden=6, product=2)
    parameters = {name: random.normal(size=array.shape) / 2 for name, array in parameters.items()}
    vectors = random.normal(size=(5, 4))
    batch = Batch(
        random.integers(-1, 5, (8, 2)),
        random.normal(size=(8, 3)),
        random.integers(-1, 5, (8, 3)),
        vectors,
        learn_vectors=True,
    )
    correct, groups = one_hot(random.integers(0, 2, 8), 2), np.sort(random.integers(0, 3, 8))
    network = build_network(parameters)
    logits, backprop = network.begin_update(batch)
    d_vectors = backprop(loss_gradient(logits, correct, groups, 0.7))
    gradients = [(network.get_param(name), network.get_grad(name)) for name in parameters]
    for array, gradient in [*gradients, (vectors, d_vectors)]:
        direction = random.normal(size=array.shape) * 1e-7
        array += direction
        change = loss(network.predict(batch), correct, groups, 0.7) - loss(
            logits, correct, groups, 0.7
        )
        array -= direction
        assert change == pytest.approx((gradient * direction).sum(), rel=0.01, abs=1e-10)


def exclusive_or(size, seed):
    random = np.random.default_rng(seed)
    word, token = random.integers(0, 2, (2, size))
    rows = Rows(
        (word[:, None] + 7).astype(np.uint64),
        np.zeros((size, 1), dtype=np.float32),
        token[:, None],
        np.eye(2, dtype=np.float32),
    )
    return Sample(rows, one_hot(word ^ token, 2))


def fitted(**settings):
    learner = NeuralLearner(hidden=16, embedding=4, dropout=0.0, learn_rate=0.02, **settings)
    learner.fit([exclusive_or(200, 0)], [])
    return learner


def test_learns_an_interaction_of_features_and_vectors():
    test = exclusive_or(50, 1)
    assert (fitted().predict(test.rows).argmax(axis=1) == test.correct.argmax(axis=1)).all()


def test_is_repeatable_and_reloads_exactly():
    rows = exclusive_or(50, 1).rows
    reloaded = NeuralLearner()
    reloaded.set_state(srsly.msgpack_loads(srsly.msgpack_dumps(fitted(members=2).get_state())))
    assert np.array_equal(reloaded.predict(rows), fitted(members=2).predict(rows))
    assert not np.array_equal(reloaded.predict(rows), fitted(members=2, seed=5).predict(rows))


def test_names_the_encoder_when_vectors_have_another_width():
    rows = exclusive_or(5, 1).rows
    with pytest.raises(MissingAnnotationError, match="width 2"):
        fitted().predict(Rows(rows.sparse, rows.dense, rows.pointers, np.ones((2, 9))))
