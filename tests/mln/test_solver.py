from dataclasses import replace
from itertools import combinations
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_eventcoref.mln.branching import branch_and_cut
from spacy_eventcoref.mln.budget import Budget
from spacy_eventcoref.mln.network import FORBIDDEN, Infeasible, Network, literal_values
from spacy_eventcoref.mln.reductions import reduce
from spacy_eventcoref.mln.rounding import round_greedily
from spacy_eventcoref.mln.solver import solve

from .networks import brute_force, random_network, worth

seeds = st.integers(0, 2**32)


def optimum(find):
    try:
        return find()
    except Infeasible:
        return FORBIDDEN


def clustering(pairs, gains):
    units = np.zeros(2 + 2 * len(gains))
    units[2::2] = gains
    empty = np.zeros(0, dtype=int)
    return Network(empty, np.array(pairs), units, np.zeros((0, 1), dtype=int), np.zeros(0))


def frustrated(nodes, seed=0):
    pairs = list(combinations(range(nodes), 2))
    return clustering(pairs, np.random.default_rng(seed).normal(size=len(pairs)))


def unreduced(network):
    return network.objective(branch_and_cut(network, None, Budget(np.inf, np.inf))[0])


@settings(max_examples=300)
@given(seeds)
def test_the_solver_equals_brute_force(seed):
    network = random_network(seed)
    best = brute_force(network)
    if best == FORBIDDEN:
        with pytest.raises(Infeasible):
            solve(network)
    else:
        solution = solve(network)
        assert solution.gap == 0
        assert solution.objective == pytest.approx(best)
        assert worth(network, solution.values) == pytest.approx(best)


@settings(max_examples=300)
@given(seeds, st.sampled_from([0, 2, 8]))
def test_reductions_keep_the_optimum(seed, terms):
    network = random_network(seed, terms=terms)
    assert optimum(lambda: brute_force(reduce(network)[0])) == pytest.approx(brute_force(network))


@given(seeds)
def test_a_reduced_solution_expands_to_one_of_equal_worth(seed):
    network = random_network(seed, nodes=8, terms=0)
    if optimum(lambda: solve(network).objective) > FORBIDDEN:
        reduced, image = reduce(network)
        solution = solve(reduced)
        expanded = literal_values(solution.values)[image]
        assert network.objective(expanded) == pytest.approx(solution.objective)


@given(seeds)
def test_scip_alone_equals_brute_force(seed):
    network = random_network(seed)
    assert optimum(lambda: unreduced(network)) == pytest.approx(brute_force(network))


@given(seeds)
def test_larger_networks_reach_the_unreduced_optimum(seed):
    network = random_network(seed, nodes=12, choices=8, terms=25, density=0.5)
    expected = optimum(lambda: unreduced(network))
    assert optimum(lambda: solve(network).objective) == pytest.approx(expected)


@settings(max_examples=100)
@given(seeds, st.sampled_from([0, 10, 40]))
def test_at_the_work_limit_the_answer_is_feasible_and_the_gap_true(seed, limit):
    network = random_network(seed, nodes=6, terms=10)
    best = optimum(lambda: solve(network).objective)
    if best > FORBIDDEN:
        solution = solve(network, work_limit=limit)
        assert FORBIDDEN < solution.objective <= best + 1e-6
        assert solution.objective + solution.gap >= best - 1e-6


@pytest.mark.parametrize("limits", [{"work_limit": 2000}, {"work_limit": 0}, {"time_limit": 0}])
def test_a_limit_is_reported_and_repeatable(limits):
    network = frustrated(30)
    solution = solve(network, **limits)
    assert solution.gap > 0
    assert solution.objective > 0
    assert np.array_equal(solution.values, solve(network, **limits).values)


def test_a_fractional_relaxation_goes_to_branching():
    # A hub that likes five nodes, each of which dislikes its two neighbours: the LP takes halves.
    pairs = [(0, x) for x in range(1, 6)] + [(x, x % 5 + 1) for x in range(1, 6)]
    solution = solve(clustering(pairs, [1] * 5 + [-5] * 5))
    assert (solution.objective, solution.gap) == (2, 0)
    assert solution.settled_by["branching"] == 10


def test_transitivity_holds_along_paths_with_no_triangle():
    ring = [(x, x + 1) for x in range(7)] + [(0, 7)]
    assert solve(clustering(ring, [2, 2, 2, 1, 2, 2, 2, -5])).objective == 12


def test_a_term_can_pay_for_a_link_that_is_negative_alone():
    network = clustering([(0, 1), (2, 3)], [-0.5, 2])
    network = replace(network, terms=np.array([[3, 4]]), weights=np.array([-1.0]))
    assert solve(network).values.all()


def test_many_parts_are_solved_in_batches():
    one = frustrated(7, seed=3)
    pairs = np.concatenate([one.ends + 7 * copy for copy in range(150)])
    solution = solve(clustering(pairs, np.tile(one.gains[1:], 150)))
    assert solution.gap == 0
    assert solution.objective == pytest.approx(150 * brute_force(one))


def test_rounding_handles_a_long_chain_of_equal_links():
    size = 5000
    pairs = [(x, x + step) for x in range(size) for step in (1, 2)] + [(0, size)]
    values = round_greedily(clustering(pairs, [1] * (2 * size) + [FORBIDDEN]))
    assert not values[-1]
    assert values.mean() > 0.99


@settings(max_examples=20)
@given(seeds)
def test_rounding_fills_a_hub_in_few_rounds_and_keeps_forbidden_pairs_apart(seed):
    size, random = 400, np.random.default_rng(seed)
    spokes = [(0, x) for x in range(1, size + 1)]
    rim = [(x, x + 1) for x in range(1, size)]
    pull, push = random.uniform(1, 2, size), random.choice([-0.1, FORBIDDEN], size - 1)
    network = clustering(spokes + rim, [*pull, *push])
    with mock.patch("spacy_eventcoref.mln.rounding.reduce", wraps=reduce) as rounds:
        values = round_greedily(network)
    assert rounds.call_count < 5
    # Each spoke that is left out has a forbidden neighbour inside.
    inside, forbidden = values[1 : size + 1], push == FORBIDDEN
    blocked = np.append(inside[1:] & forbidden, False) | np.append(False, inside[:-1] & forbidden)
    assert np.array_equal(inside, ~blocked)
