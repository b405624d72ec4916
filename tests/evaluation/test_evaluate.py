"""`evaluate`, mostly with scripted components, whose scores can be worked out by hand."""

import json
from dataclasses import replace

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from typer.testing import CliRunner

import spacy_eventcoref
from spacy_eventcoref.cli import app
from spacy_eventcoref.doc.groups import Groups
from spacy_eventcoref.doc.layers import Annotation, Mention
from spacy_eventcoref.errors import MissingAnnotationError, ModelError
from spacy_eventcoref.evaluation.predicting import predict
from spacy_eventcoref.evaluation.reports import score_run
from spacy_eventcoref.evaluation.tables import run_report

from .documents import annotated

#       0      1      2    3 4   5    6      7    8      9    10
TEXT = "Rebels raided Oban . The raid failed . Guards raided back"
SUBTYPES = {"raided": "Attack", "raid": "Attack", "back": "Move"}
EVENT_LAYERS = ["event_triggers", "event_coref"]


class ListedTriggers:
    layer, key, labels, keep_spans = "event_triggers", "my_triggers", ("Attack", "Move"), False

    def __init__(self):
        self.seen = []

    def __call__(self, doc):
        Groups(doc).set_key(self.layer, self.key)
        self.seen.append(Groups(doc).mentions(self.layer))
        found = [Mention(f"t{t.i}", t.i, t.i + 1) for t in doc if t.text in SUBTYPES]
        spans = self.seen[-1] if self.keep_spans else found
        labelled = [replace(m, label=SUBTYPES.get(doc[m.start].text, "Move")) for m in spans]
        Groups(doc).write_mentions(self.layer, labelled)
        return doc


class LinkFirst:
    key = "event_clusters"

    def __init__(self, layer, count):
        self.layer, self.count = layer, count

    def __call__(self, doc):
        triggers = Groups(doc).mentions("event_triggers")
        Groups(doc).write_chains(
            "event_coref", [[mention.id for mention in triggers[: self.count]]]
        )
        return doc


Language.factory("listed_triggers", func=lambda nlp, name: ListedTriggers())
Language.factory("link_three", func=lambda nlp, name: LinkFirst("event_coref", 3))
Language.factory("link_two", func=lambda nlp, name: LinkFirst("joint_mln", 2))


@pytest.fixture
def nlp():
    nlp = spacy.blank("en")
    for factory in ("listed_triggers", "link_three", "link_two"):
        nlp.add_pipe(factory)
    return nlp


def corpus(labels=("Attack", "Attack", "Move", "Attack"), **meta):
    places = zip((1, 5, 6, 9), labels, strict=True)
    gold = Annotation(
        triggers=[Mention(f"g{i}", i, i + 1, label) for i, label in places],
        event_chains=[["g1", "g5"]],
    )
    return [annotated(TEXT, gold, EVENT_LAYERS, id=name, **meta) for name in "ab"]


def test_three_systems_from_one_pass(nlp):
    result = score_run(predict(nlp, corpus()), compare=True)
    assert nlp.get_pipe("listed_triggers").seen == [[], []], "once a document, and without gold"
    systems = result["compare"]
    muc = [systems[s]["event_coref"]["muc"]["f"] for s in ("same_lemma", "pipeline", "joint")]
    assert muc == pytest.approx([0, 2 / 3, 1])
    assert result["event_coref"] == systems["joint"]["event_coref"]
    assert (result["event_triggers"]["f"], result["settings"]["typed"]) == (0.75, True)
    gain = result["event_coref"]["avg"] - systems["pipeline"]["event_coref"]["avg"]
    interval = systems["joint_minus_pipeline"]["event_coref"]["avg"]
    assert [interval[name] for name in ("difference", "low", "high")] == pytest.approx([gain] * 3)
    assert f"{100 * gain:+.2f} to {100 * gain:+.2f}" in run_report(result)


def test_without_joint_inference_the_pipeline_is_the_result(nlp):
    with nlp.select_pipes(disable=["link_two"]):
        result = score_run(predict(nlp, corpus()), compare=True)
    assert list(result["compare"]) == ["same_lemma", "pipeline"]
    assert result["event_coref"]["muc"]["p"] == 0.5
    assert "interval" not in run_report(result)


def test_gold_triggers_with_the_models_labels_replace_the_component(nlp):
    result = score_run(predict(nlp, corpus(), gold=["event_triggers"]))
    assert not nlp.get_pipe("listed_triggers").seen
    assert (result["event_triggers"]["f"], result["event_coref"]["avg"]) == (1, 1)


def test_gold_triggers_with_other_labels_are_labelled_by_the_model(nlp):
    result = score_run(predict(nlp, corpus(["Event"] * 4), gold=["event_triggers"]))
    component = nlp.get_pipe("listed_triggers")
    assert [(m.start, m.label) for m in component.seen[0]] == [(1, ""), (5, ""), (6, ""), (9, "")]
    assert not component.keep_spans
    assert (result["settings"]["typed"], result["event_coref"]["avg"]) == (False, 1)
    assert "Untyped" in run_report(result)
    assert "labels predicted" in run_report(result)


def test_gold_chains_bring_their_mentions(nlp):
    assert predict(nlp, corpus(), gold=["event_coref"]).given == EVENT_LAYERS


def test_a_partial_layer_is_reported_by_recall(nlp):
    result = score_run(predict(nlp, corpus(partial_layers=["event_triggers"])), compare=True)
    assert [result["event_triggers"][part] for part in "prf"] == [None, 0.75, None]
    assert "event_triggers recall" in run_report(result)


def test_what_is_missing_is_named(nlp):
    with pytest.raises(MissingAnnotationError, match="Document a has no gold entity_mentions"):
        predict(nlp, corpus(), gold=["entity_mentions"])
    with pytest.raises(MissingAnnotationError, match="corpus annotates entity_mentions"):
        score_run(predict(nlp, [annotated(TEXT, Annotation(), ["entity_mentions"])]))
    with pytest.raises(ModelError, match="none of the components"):
        predict(spacy.blank("en"), corpus())


def test_the_command(nlp, tmp_path):
    nlp.to_disk(tmp_path / "model")
    DocBin(docs=corpus()).to_disk(tmp_path / "test.spacy")
    call = ["evaluate", str(tmp_path / "model"), str(tmp_path / "test.spacy")]
    options = ["--gold", "triggers", "--match", "head", "--untyped", "--no-singletons", "--json"]
    result = json.loads(CliRunner().invoke(app, call + options).stdout)
    assert result["event_coref"]["muc"] == {"p": 1, "r": 1, "f": 1}
    assert result["settings"] == {
        "documents": 2,
        "match": "head",
        "typed": False,
        "singletons": False,
        "gold": ["event_triggers"],
        "relabelled": [],
    }
    assert "same-lemma" in CliRunner().invoke(app, [*call, "--compare"]).stdout
    assert CliRunner().invoke(app, [*call, "--gold", "everything"]).exit_code == 2


def test_the_shipped_model_keeps_gold_spans_whose_labels_it_does_not_know():
    nlp = spacy_eventcoref.load("en")
    run = predict(nlp, corpus(["Unheard-of"] * 4), gold=["event_triggers"])
    labels = set(nlp.get_pipe("event_triggers").labels)
    for annotation in run.predictions[0].systems.values():
        assert [mention.start for mention in annotation.triggers] == [1, 5, 6, 9]
        assert {mention.label for mention in annotation.triggers} <= labels
    assert score_run(run)["event_coref"]["mentions"]["f"] == 1
