import numpy as np
import pytest
from scipy.stats import ttest_rel

from spacy_eventcoref.metrics.counts import count_matches
from spacy_eventcoref.metrics.significance import paired_bootstrap, paired_t_test


def f1(counts):
    return counts.scores()["f"]


def documents(correct):
    return [count_matches(correct=int(n), predicted=20, gold=20) for n in correct]


def test_the_t_test_equals_scipys():
    first, second = np.random.default_rng(0).integers(0, 20, (2, 30))
    result = paired_t_test(documents(first), documents(second), f1)
    assert result.p_value == pytest.approx(ttest_rel(first, second).pvalue)
    assert result.mean_difference == pytest.approx((first - second).mean() / 20)


def test_the_interval_is_near_the_normal_one_and_repeats():
    first, second = np.random.default_rng(1).integers(0, 20, (2, 200))
    interval = paired_bootstrap(documents(first), documents(second), f1)
    differences = (first - second) / 20
    margin = 1.96 * differences.std() / len(differences) ** 0.5
    assert interval.difference == pytest.approx(differences.mean())
    assert interval.high - interval.low == pytest.approx(2 * margin, rel=0.1)
    assert interval == paired_bootstrap(documents(first), documents(second), f1)


def test_pairing_finds_a_small_steady_gain_among_very_different_documents():
    baseline = np.random.default_rng(2).integers(0, 19, 20)
    interval = paired_bootstrap(documents(baseline + 1), documents(baseline), f1)
    assert tuple(interval) == pytest.approx((0.05, 0.05, 0.05))


def test_equal_systems_and_single_documents_are_no_evidence():
    same = documents([3, 9, 12])
    assert paired_bootstrap(same, same, f1) == (0, 0, 0)
    assert paired_t_test(same, same, f1).p_value == 1
    assert paired_t_test(same[:1], same[1:2], f1).p_value == 1


@pytest.mark.parametrize("test", [paired_bootstrap, paired_t_test])
def test_unpaired_documents_are_refused(test):
    with pytest.raises(ValueError, match="same documents"):
        test(documents([1, 2]), documents([1]), f1)
