import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from spacy_eventcoref.scorers.classic.learners.rows import Rows
from spacy_eventcoref.training.teaching.regression import Choices, Recipe, cross_validated, fit

RECIPE = Recipe(penalty=1.0, usual=(1.0, 0.0))


def choices(dense, answers, offered):
    size = len(answers)
    rows = Rows(
        np.zeros((size, 0), np.uint64),
        dense.astype(np.float32),
        np.zeros((size, 0), int),
        dense[:0],
    )
    return Choices(rows, answers, offered, np.ones(size), np.arange(size) % 5)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_two_classes_agree_with_scikit_learn(seed):
    chance = np.random.default_rng(seed)
    dense = chance.normal(size=(200, 4))
    answers = (dense[:, 0] + chance.normal(size=200) > 0.5).astype(int)
    own = choices(dense, answers, np.ones((200, 1), bool))
    theirs = LogisticRegression(C=1).fit(dense, answers).predict_proba(dense)
    assert np.abs(fit(own, RECIPE)(own.rows) - theirs).max() < 0.01


def test_a_row_that_was_not_searched_for_a_class_is_no_negative():
    dense, answers = np.repeat([[3.0], [3.0], [-3.0]], 20, axis=0), np.repeat([1, 0, 0], 20)
    own = choices(dense, answers, np.repeat([[True], [False], [True]], 20, axis=0))
    assert fit(own, RECIPE)(own.rows)[20, 1] > 0.9


def test_cross_validation_finds_nothing_in_noise():
    chance = np.random.default_rng(0)
    answers = (np.arange(150) % 3 == 0).astype(int)
    own = choices(chance.normal(size=(150, 400)), answers, np.ones((150, 1), bool))
    classifier, chances = cross_validated(own, RECIPE)
    assert (classifier(own.rows).argmax(axis=1) == answers).mean() > 0.8
    assert (chances.argmax(axis=1) == answers).mean() < 0.72
