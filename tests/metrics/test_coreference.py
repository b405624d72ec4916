from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_eventcoref.metrics.coreference import METRICS, CoreferenceCounts, count_coreference
from spacy_eventcoref.metrics.counts import MatchCounts


@st.composite
def partitions(draw):
    chain_of = draw(st.dictionaries(st.integers(0, 11), st.integers(0, 4)))
    return [{m for m in chain_of if chain_of[m] == chain} for chain in set(chain_of.values())]


def links(chains):
    return {pair for chain in chains for pair in combinations(sorted(chain), 2)}


def non_links(chains):
    return links([set().union(*chains)]) - links(chains)


def test_a_worked_example():
    key = [set("abc"), set("defg")]
    response = [set("ab"), set("cd"), set("fghi")]
    scores = count_coreference(key, response).scores()
    assert scores["muc"] == pytest.approx({"p": 2 / 5, "r": 2 / 5, "f": 2 / 5})
    assert (scores["bcub"]["p"], scores["bcub"]["r"]) == pytest.approx((1 / 2, 5 / 12))
    assert (scores["ceafm"]["p"], scores["ceafm"]["r"]) == pytest.approx((1 / 2, 4 / 7))
    assert (scores["ceafe"]["p"], scores["ceafe"]["r"]) == pytest.approx((1.3 / 3, 1.3 / 2))
    assert (scores["lea"]["p"], scores["lea"]["r"]) == pytest.approx((1 / 3, 5 / 21))
    three = [scores[name]["f"] for name in ("muc", "bcub", "ceafe")]
    assert scores["conll"] == pytest.approx(sum(three) / 3)
    assert scores["avg"] == pytest.approx((sum(three) + scores["blanc"]["f"]) / 4)


def test_lea_credits_a_singleton_only_for_a_singleton():
    assert count_coreference([{1}, {2}], [{1}, {2, 3}]).scores()["lea"]["r"] == 0.5


@given(partitions(), partitions())
def test_counts_equal_the_definitions(key, response):
    counts = count_coreference(key, response)
    assert counts.fractions("blanc_coref")[0] == len(links(key) & links(response))
    assert counts.fractions("blanc_noncoref")[0] == len(non_links(key) & non_links(response))
    pairings = [
        list(zip(key, order, strict=False))
        for order in permutations(response + [set()] * (len(key) - len(response)))
    ]
    assert counts.fractions("ceafm")[0] == max(sum(len(k & r) for k, r in p) for p in pairings)
    best = max(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in p) for p in pairings)
    assert counts.fractions("ceafe")[0] == pytest.approx(best)


@given(partitions(), partitions())
def test_swapping_the_sides_swaps_precision_and_recall(key, response):
    forward, backward = count_coreference(key, response), count_coreference(response, key)
    for name in set(METRICS) - {"blanc"}:
        assert forward.scores()[name]["p"] == pytest.approx(backward.scores()[name]["r"])


@given(partitions())
def test_a_perfect_response_scores_one(chains):
    chains = [*chains, {20, 21}]
    scores = count_coreference(chains, chains).scores()
    assert [scores[name]["f"] for name in METRICS] == pytest.approx([1] * len(METRICS))


def test_documents_add_up_by_counts_not_by_scores():
    right, wrong = (
        count_coreference([{1, 2, 3, 4}], [{1, 2, 3, 4}]),
        count_coreference([{1, 2}], []),
    )
    assert sum([right, wrong]) == right + wrong + CoreferenceCounts()
    assert (right + wrong).scores()["muc"]["r"] == 3 / 4
    with pytest.raises(TypeError):
        right + MatchCounts()


def test_overlapping_chains_are_refused():
    with pytest.raises(ValueError, match="twice in the response"):
        count_coreference([{1}], [{1, 2}, {2, 3}])
