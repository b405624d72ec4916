import numpy as np
import pytest
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_eventcoref.errors import EventCorefError
from spacy_eventcoref.scorers.classic.features.columns import Columns
from spacy_eventcoref.scorers.classic.learners.linear import MaxentLearner, SvmLearner
from spacy_eventcoref.scorers.classic.learners.rows import Sample, one_hot

both_learners = pytest.mark.parametrize("kind", [SvmLearner, MaxentLearner])


def sample(values, classes, count):
    columns = Columns(len(values))
    columns.category("value", np.array(values, dtype=np.int64))
    return Sample(columns.rows(), one_hot(np.array(classes), count))


@both_learners
@settings(max_examples=15, deadline=None, derandomize=True)
@given(classes=st.lists(st.integers(0, 3), min_size=1, max_size=6))
def test_separable_classes_are_learned_whichever_are_absent(kind, classes):
    train = sample(list(range(len(classes))) * 10, classes * 10, 4)
    learner = kind(c=10.0)
    learner.fit([train], [])
    probabilities = learner.predict(train.rows)
    assert probabilities.argmax(axis=1).tolist() == classes * 10
    assert ((probabilities[:, 0] < 0.5) == (np.array(classes * 10) > 0)).all()
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_a_support_vector_has_the_normalised_margin_tanh_of_one():
    train = sample([0, 1] * 20, [0, 1] * 20, 2)
    learner = SvmLearner(c=10.0)
    learner.fit([train], [])
    margins = 2 * learner.predict(train.rows)[:2, 1] - 1
    assert margins == pytest.approx([-np.tanh(1), np.tanh(1)], abs=0.02)


def test_maxent_gives_the_observed_frequencies():
    train = sample([0] * 40 + [1] * 40, [1] * 10 + [0] * 30 + [1] * 36 + [0] * 4, 2)
    learner = MaxentLearner(c=1000.0)
    learner.fit([train], [])
    assert learner.predict(train.rows)[[0, -1], 1] == pytest.approx([0.25, 0.9], abs=0.01)


@both_learners
def test_c_is_chosen_on_dev_and_kept_for_a_fit_without_it(kind):
    rare_positives = sample([0] * 50 + [1] * 2, [0] * 50 + [1] * 2, 2)
    learner = kind(c=[1e-5, 1e-4, 100.0])
    learner.fit([rare_positives], [rare_positives])
    learner.fit([rare_positives], [])
    assert learner.c == 100.0
    assert learner.predict(rare_positives.rows)[-1, 1] > 0.5


@both_learners
def test_dense_features_count_and_survive_saving(kind):
    columns = Columns(40)
    columns.number(np.linspace(-1, 1, 40))
    train = Sample(columns.rows(), one_hot(np.arange(40) // 20, 2))
    learner, loaded = kind(c=10.0), kind(c=1.0)
    learner.fit([train], [])
    loaded.set_state(srsly.msgpack_loads(srsly.msgpack_dumps(learner.get_state())))
    assert (loaded.predict(train.rows) == learner.predict(train.rows)).all()
    assert loaded.predict(train.rows)[[0, -1]].argmax(axis=1).tolist() == [0, 1]
    assert loaded.predict(train.rows.take(slice(0))).shape == (0, 2)


@pytest.mark.parametrize("c", [0.0, [], [1.0, -1.0]])
def test_c_must_be_positive(c):
    with pytest.raises(EventCorefError, match="positive"):
        SvmLearner(c=c)
