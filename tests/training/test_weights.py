import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.training import Example

from spacy_eventcoref.mln.network import Infeasible, join
from spacy_eventcoref.mln.solver import solve

from ..joint.scored import events, scored_doc
from ..mln.networks import random_network

ATTACK = {"Attack": 0.9}


@Language.component("tests_overconfident_scores")
def overconfident_scores(doc):
    """Two pairs: the first corefers, and the second scores above the threshold but does not."""
    rng = np.random.default_rng(len(doc.text))
    links = {("t0", "t1"): rng.uniform(0.8, 0.95), ("t2", "t3"): rng.uniform(0.52, 0.62)}
    return scored_doc(doc.text, dict.fromkeys(["t0", "t1", "t2", "t3"], ATTACK), links)


def dev(nlp):
    for length in range(1, 13):
        text = "hit hit hit " + "x" * length
        gold = scored_doc(text, dict.fromkeys(["t0", "t1", "t2", "t3"], ATTACK), {("t0", "t1"): 1})
        yield Example(nlp.make_doc(text), gold)


@pytest.fixture
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("tests_overconfident_scores")
    nlp.add_pipe("joint_mln")
    return nlp


@pytest.mark.parametrize(
    "settings",
    [
        {"grid": {"event_bias": [0.1, -0.25, -1]}},
        {"steps": {"event_bias": 0.1}, "max_solves": 700},
    ],
)
def test_tuning_corrects_the_classifier_repeatably(nlp, settings):
    joint = nlp.get_pipe("joint_mln")
    assert len(events(nlp("hit hit hit x"))) == 2
    joint.initialize(list, nlp=nlp, dev=dev, **settings)
    assert events(nlp("hit hit hit x")) == [
        ("Attack", "t0", "t1"),
        ("Attack", "t2"),
        ("Attack", "t3"),
    ]
    weights = dict(joint.weights)
    joint.initialize(list, nlp=nlp, dev=dev, **settings)
    assert joint.weights == weights


def test_without_data_the_weights_stand(nlp):
    joint = nlp.get_pipe("joint_mln")
    weights = dict(joint.weights)
    joint.initialize(list, nlp=nlp, steps={"event_bias": 0.05})
    assert joint.weights == weights


@given(st.lists(st.integers(0, 2**32), min_size=1, max_size=4))
def test_joined_networks_are_solved_as_they_are_apart(seeds):
    networks = [random_network(seed) for seed in seeds]
    whole, places = join(networks)
    try:
        expected = [solve(network).objective for network in networks]
    except Infeasible:
        with pytest.raises(Infeasible):
            solve(whole)
    else:
        values = solve(whole).values
        found = [x.objective(values[atoms]) for x, atoms in zip(networks, places, strict=True)]
        assert found == pytest.approx(expected)
