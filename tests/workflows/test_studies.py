import pytest

from benchmarks.solver import ground_in_full
from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.joint.aligned import read_inputs
from spacy_eventcoref.mln.solver import solve
from spacy_eventcoref.training.thresholds import measure
from spacy_eventcoref.training.trials import Trials
from workflows.ablation import print_table, retuned_greedy, with_gold

from ..joint.scored import joint, scored_doc
from ..mln.networks import random_network


def doc_with(trigger, link, argument):
    return scored_doc(
        "rebels hit and hit and hit",
        {"t1": {"Attack": 0.9}, "t3": {"Attack": 0.9}, "t5": {"Attack": trigger}},
        {("t1", "t3"): link},
        ["m0"],
        arguments={("t1", "m0"): {"Attacker": argument}},
    )


@pytest.fixture
def documents():
    """The classifiers make one mistake in each layer."""
    item = TrainingDoc(doc_with(0.3, 0.3, 0.3), doc_with(1, 1, 1))
    return [(item, read_inputs(Reading(item.doc)))]


@pytest.mark.parametrize("layer", ["event_triggers", "event_arguments", "event_coref"])
def test_gold_scores_mend_their_layer(documents, layer):
    mended = [(item, with_gold(item, inputs, layer)) for item, inputs in documents]
    before, after = (Trials(x, joint().model()).greedy[0][layer] for x in (documents, mended))
    assert measure(layer, after) > measure(layer, before)


def test_the_retuned_baseline_finds_better_thresholds(documents, capsys):
    dev, test = (Trials(documents, joint().model()) for _ in range(2))
    retuned = retuned_greedy(dev, test)
    assert measure("event_coref", retuned[0]["event_coref"]) == 1
    print_table([("Retuned", retuned, test.greedy)])
    assert "| Retuned | +" in capsys.readouterr().out


def test_the_full_grounding_reaches_the_same_objective():
    network = random_network(5, nodes=9, terms=0, density=0.6)
    scip = ground_in_full(network)
    scip.optimize()
    assert scip.getObjVal() == pytest.approx(solve(network).objective)
