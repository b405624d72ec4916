import numpy as np
import pytest
import srsly
from sklearn.ensemble import HistGradientBoostingClassifier

from spacy_eventcoref.scorers.classic.learners.boosted import (
    BoostedLearner,
    export_forest,
    forest_probability,
)
from spacy_eventcoref.scorers.classic.learners.neural import NeuralLearner
from spacy_eventcoref.scorers.classic.learners.rows import Rows, Sample, one_hot


def sample(size, seed):
    random = np.random.default_rng(seed)
    dense = (50 + random.normal(size=(size, 3))).astype(np.float32)
    answers = dense[:, 0] + random.normal(size=size) / 3 > 50
    nothing = np.zeros((size, 0), dtype=np.int64)
    rows = Rows(nothing.astype(np.uint64), dense, nothing, np.zeros((0, 0), dtype=np.float32))
    return Sample(rows, one_hot(answers.astype(int), 2))


@pytest.mark.parametrize("seed", range(3))
def test_the_exported_forest_answers_as_scikit_learn_does(seed):
    train, test = sample(400, seed), sample(100, 9).rows.dense
    model = HistGradientBoostingClassifier(max_iter=15).fit(train.rows.dense, train.correct[:, 1])
    expected = model.predict_proba(test)[:, 1]
    assert forest_probability(export_forest(model), test) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("size", [40, 600])
def test_learns_from_features_far_from_zero_and_reloads(size):
    learner = BoostedLearner(
        screen=NeuralLearner(hidden=8, standardize=True, learn_rate=0.03), trees=30
    )
    learner.fit([sample(size, 0)], [])
    assert (learner.forest is None) == (size == 40)
    reloaded = BoostedLearner(screen=NeuralLearner())
    reloaded.set_state(srsly.msgpack_loads(srsly.msgpack_dumps(learner.get_state())))
    test = sample(200, 1)
    assert np.array_equal(reloaded.predict(test.rows), learner.predict(test.rows))
    assert ((reloaded.predict(test.rows)[:, 1] > 0.5) == test.correct[:, 1]).mean() > 0.8
