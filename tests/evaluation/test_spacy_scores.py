from dataclasses import replace

from spacy.training import Example

from spacy_eventcoref.doc.layers import Annotation, Mention
from spacy_eventcoref.evaluation.spacy_scores import score_layer

from .documents import annotated

TEXT = "They met and the meeting ended"
LAYERS = ["event_triggers", "event_coref"]
MET, MEETING, ENDED = (
    Mention("a", 1, 2, "Meet"),
    Mention("b", 4, 5, "Meet"),
    Mention("c", 5, 6, "End"),
)
GOLD = Annotation(triggers=[MET, MEETING, ENDED], event_chains=[["a", "b"]])


def examples(*triggers, **meta):
    predicted = annotated(TEXT, replace(GOLD, triggers=list(triggers)), LAYERS)
    return iter([Example(predicted, annotated(TEXT, GOLD, LAYERS, **meta))])


def test_subtypes_count_when_the_model_has_the_corpus_labels():
    mistyped = [MET, replace(MEETING, label="End"), ENDED]
    scores = score_layer(examples(*mistyped), "event_triggers")
    assert (scores["event_triggers_p"], scores["event_triggers_untyped_f"]) == (2 / 3, 1)
    assert score_layer(examples(*mistyped), "event_coref")["event_coref_muc_f"] == 0


def test_spans_alone_count_when_it_has_others():
    foreign = [replace(mention, label="Other") for mention in GOLD.triggers]
    assert score_layer(examples(*foreign), "event_triggers")["event_triggers_f"] == 1
    scores = score_layer(examples(*foreign), "event_coref")
    assert (scores["event_coref_avg"], scores["event_coref_conll"]) == (1, 1)


def test_a_partial_layer_has_recall_alone():
    scores = score_layer(examples(MET, MEETING, partial_layers=LAYERS), "event_triggers")
    assert [scores[f"event_triggers_{part}"] for part in "prf"] == [None, 2 / 3, None]


def test_a_layer_that_nobody_annotated_scores_none():
    scores = score_layer(examples(MET, MEETING), "entity_coref")
    assert "entity_coref_conll" in scores
    assert set(scores.values()) == {None}
