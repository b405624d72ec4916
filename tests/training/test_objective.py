import pytest
import spacy
from spacy.training import Example

from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.metrics.counts import FactCounts
from spacy_eventcoref.scorers import MentionScores, Scorer
from spacy_eventcoref.training.objective import Objective
from spacy_eventcoref.training.trials import Trials
from spacy_eventcoref.training.weights import learn_weights, search_settings

from ..joint.scored import joint, scored_doc

PLAIN = {"trigger_score": 1.0, "argument_score": 0.5, "argument_offset": 0.5, "event_pairs": 1.0}


def article(attacker, victim, **meta):
    """The scores of two arguments, of which the gold has only the first."""

    def doc(*scores):
        roles = {("t1", "m0"): {"Attacker": scores[0]}, ("t1", "m2"): {"Victim": scores[1]}}
        return scored_doc("rebels hit towns", {"t1": {"Meet": 0.99}}, {}, ["m0", "m2"], {}, roles)

    gold = doc(1, 0)
    gold._.eventcoref.meta.update(meta, layers=list(LAYERS))
    return TrainingDoc(doc(attacker, victim), gold)


def trials_of(items, *more):
    solver = joint(formulas=PLAIN)
    return Trials([(x, solver.read(x.doc)) for x in items], solver.model(including=more))


def test_a_false_fact_costs_two_missed_ones():
    one_false, two_missed = FactCounts((10, 11, 10, 10)), FactCounts((10, 10, 10, 12))
    assert one_false.scores()["weighted_f"] == pytest.approx(two_missed.scores()["weighted_f"])


def test_facts_are_counted_as_shown_and_only_where_all_are_labelled():
    items = [article(0.9, 0.6), article(0.9, 0.6, partial_layers=["event_triggers"])]
    whole, partial = trials_of(items).greedy
    assert whole["facts"].values == (1, 2, 1, 1)
    assert "facts" not in partial


def test_model_labelled_corpora_count_half():
    items = [article(0.9, 0.6, source="a"), article(0.9, 0.6, source="b", labelled_by="model")]
    trials = trials_of(items)
    objective, (mended, _) = Objective(trials), trials_of([article(0.9, 0.1)] * 2).greedy
    people, model = (objective.gain(source, mended, trials.greedy[0]) for source in "ab")
    assert people == pytest.approx(2 * model)
    assert model > 0


def test_the_baseline_gets_the_threshold_that_keeps_out_false_facts():
    trials = trials_of([article(0.68, 0.58), article(0.9, 0.52)])
    best = search_settings(trials, {"event_arguments": {"threshold": 0.5}})
    assert best["event_arguments"]["threshold"] in (0.6, 0.65)
    assert [x["facts"].values for x in trials.greedy_with(best)] == [(1, 1, 1, 1)] * 2


@pytest.mark.parametrize(("misleading", "moves"), [(1, False), (3, True)])
def test_one_document_alone_moves_no_weight(misleading, moves):
    items = [article(0.99, 0.52) for _ in range(misleading)] + [article(0.99, 0.1)]
    trials = trials_of(items, "argument_bias")
    learned = learn_weights(trials, dict(trials.model.weights), {"argument_bias": 0.05}, 1000)
    assert (learned["argument_bias"] < 0) == moves
    assert type(learned["argument_bias"]) is float


class Overconfident(Scorer):
    """Takes the true trigger for 0.7 and the other for 0.55."""

    def score_mentions(self, readings, layer):
        for _ in readings:
            scores = [[0.3, 0.7], [0.45, 0.55]]
            yield MentionScores.of_spans(layer, [1, 2], [2, 3], [1, 2], ["Meet"], scores)


spacy.registry.misc("tests_overconfident_triggers")(Overconfident)


@pytest.mark.parametrize(("configured", "expected"), [(None, 0.6), (0.5, 0.5)])
def test_tuning_weights_chooses_again_the_thresholds_that_were_left_open(configured, expected):
    nlp = spacy.blank("en")
    config = {"scorer": {"@misc": "tests_overconfident_triggers"}, "threshold": configured}
    triggers = nlp.add_pipe("event_triggers", config=config)
    triggers.tuned = {"threshold": 0.5}
    examples = [Example(nlp.make_doc("rebels hit towns"), article(1, 0).reference)]
    joint = nlp.add_pipe("joint_mln")
    joint.initialize(list, nlp=nlp, dev=lambda nlp: examples, steps={"trigger_bias": 0.05})
    assert triggers.threshold == pytest.approx(expected, abs=0.051 if configured is None else 0)
