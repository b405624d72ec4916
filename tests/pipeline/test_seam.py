"""Scorers of a user's own, behind the five components."""

import gc
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

import spacy_eventcoref
from spacy_eventcoref import EventCorefError
from spacy_eventcoref.doc import groups, tokens
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.scorers import MentionScores, Scorer

from . import corpus, network

TEXT = "Ana Brisk attacked the bank. She regretted the attack. The weather was mild."
EVENT = ("Attack", ["attacked", "attack"], {("Agent", "Brisk"), ("Target", "bank")})


@spacy.registry.misc("tests.word_list.v1")
class WordList(Scorer):
    """Learns which words are mentions, and is as sure of each as `sureness` says."""

    def __init__(self, sureness: float = 0.9):
        self.sureness, self.words, self.batches = sureness, [], []

    def fit(self, train, dev, layer):
        self.words = sorted({x.doc[m.start].text for x in train for m in x.gold.mentions(layer)})

    def get_state(self):
        return {"words": self.words}

    def set_state(self, state):
        self.words = state["words"]

    def score_mentions(self, readings, layer):
        self.batches.append(len(readings))
        for reading in readings:
            if "poison" in reading.doc.text:
                raise RuntimeError("poisoned")
            at = [token.i for token in reading.doc if token.text in self.words]
            scores = [[1 - self.sureness, self.sureness]] * len(at)
            yield MentionScores.of_spans(layer, at, np.add(at, 1), at, ["Deed"], scores)


def references(nlp):
    return corpus.references(nlp.vocab)[:2]


def with_word_list(sureness=0.9, **initialize):
    nlp = spacy.blank("en")
    config = {"scorer": {"@misc": "tests.word_list.v1", "sureness": sureness}}
    configs = {"event_triggers": config}
    return corpus.fit(nlp, references(nlp), ["event_triggers"], configs, **initialize)


def with_five_heads():
    nlp = spacy.blank("en")
    nlp.add_pipe("five_heads")
    corpus.fit(nlp, references(nlp), configs={name: {"scorer": "five_heads"} for name in LAYERS})
    nlp.add_pipe("joint_mln")
    return nlp


@pytest.fixture
def heads():
    return with_five_heads()


def events(doc):
    return [
        (
            e.subtype,
            [m.trigger.text for m in e.mentions],
            {(a.role, a.span.text) for a in e.arguments},
        )
        for e in doc._.eventcoref.events
    ]


def triggers(doc):
    return [span.text for span in doc.spans["event_triggers"]]


def test_one_network_serves_all_five_components_with_one_pass(heads):
    encoded = heads.get_pipe("five_heads").encoded
    assert encoded == [doc.text for doc in references(heads)]
    encoded.clear()
    texts = [TEXT, "", "The weather was mild.", TEXT]
    docs = list(heads.pipe(texts, batch_size=3))
    assert encoded == texts
    assert [events(doc) for doc in docs] == [[EVENT], [], [], [EVENT]]
    assert [span.text for span in docs[0].spans["coref_clusters_1"]] == ["Brisk", "She"]
    assert docs[0]._.eventcoref.report["status"] == "optimal"
    assert heads.get_pipe("event_arguments").labels == ("Agent", "Target")


def test_a_shared_network_is_saved_once_and_shared_again(heads, tmp_path):
    heads.to_disk(tmp_path)
    assert all((tmp_path / name / "model.msgpack").stat().st_size < 100 for name in LAYERS)
    loaded = spacy_eventcoref.load(tmp_path)
    assert all(loaded.get_pipe(name).scorer is loaded.get_pipe("five_heads") for name in LAYERS)
    assert loaded(TEXT)._.eventcoref.to_dict() == heads(TEXT)._.eventcoref.to_dict()


def test_a_shared_network_runs_in_workers(heads):
    docs = heads.pipe([TEXT] * 3, n_process=2, batch_size=1)
    assert [events(doc) for doc in docs] == [[EVENT]] * 3


def test_a_component_fits_saves_and_loads_its_own_scorer(tmp_path):
    with_word_list().to_disk(tmp_path)
    assert triggers(spacy_eventcoref.load(tmp_path)(TEXT)) == ["attacked", "attack"]


def test_the_component_owns_the_threshold_and_tunes_it():
    def dev(nlp):
        return [Example(nlp.make_doc(doc.text), doc) for doc in references(nlp)]

    assert triggers(with_word_list(0.3)(TEXT)) == []
    assert triggers(with_word_list(0.3, dev=dev)(TEXT)) == ["attacked", "attack"]


def test_a_scorer_is_asked_once_a_batch():
    nlp = with_word_list()
    assert len(list(nlp.pipe([TEXT] * 7, batch_size=3))) == 7
    assert nlp.get_pipe("event_triggers").scorer.batches == [3, 3, 1]


def test_a_failing_doc_does_not_take_its_batch_with_it():
    nlp, failed = with_word_list(), []
    texts = [TEXT, "poison", "An attack"]
    with pytest.raises(RuntimeError, match="poisoned"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.extend(d.text for d in docs))
    assert [triggers(doc) for doc in nlp.pipe(texts)] == [["attacked", "attack"], ["attack"]]
    assert failed == ["poison"]


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("event_triggers", lambda t: []),
        ("event_triggers", lambda t: [t, t]),
        ("event_triggers", lambda t: [t.probabilities]),
        ("event_triggers", lambda t: [replace(t, ends=t.ends + 99)]),
        ("event_triggers", lambda t: [replace(t, labels=["Lonely"])]),
        ("event_triggers", lambda t: [replace(t, probabilities=t.probabilities * 3)]),
        ("event_triggers", lambda t: [replace(t, probabilities=t.probabilities * np.nan)]),
        ("entity_coref", lambda t: [replace(t, first=t.second, second=t.first)]),
        ("entity_coref", lambda t: [replace(t, first=t.first.tolist())]),
        ("entity_coref", lambda t: [replace(t, ids=t.ids[::-1])]),
        ("event_arguments", lambda t: [replace(t, entities=t.entities + 1)]),
        ("event_arguments", lambda t: [replace(t, triggers=t.triggers[1:])]),
    ],
)
def test_a_wrong_table_is_refused_with_the_scorers_name(heads, monkeypatch, name, spoil):
    method = heads.get_pipe(name).decider.method
    right = getattr(network.FiveHeads, method)
    doc = heads(TEXT)
    monkeypatch.setattr(network.FiveHeads, method, lambda *given: spoil(*right(*given)))
    with pytest.raises(EventCorefError, match=f"FiveHeads.{method} did not give '{name}'"):
        heads.get_pipe(name)(doc)


@pytest.mark.parametrize(
    ("scorer", "message"),
    [
        ("absent", "Add that component first"),
        ("sentencizer", "A Sentencizer cannot be the scorer"),
        ({"@misc": "tests.word_list.v1"}, "give it a method score_links"),
    ],
)
def test_what_cannot_score_a_layer_is_refused(scorer, message):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    with pytest.raises(EventCorefError, match=message):
        nlp.add_pipe("event_coref", config={"scorer": scorer})


def test_keep_spans_needs_a_scorer_that_can_label():
    nlp = with_word_list()
    nlp.get_pipe("event_triggers").keep_spans = True
    doc = nlp.make_doc(TEXT)
    doc.spans["event_triggers"] = [Span(doc, 2, 3)]
    with pytest.raises(EventCorefError, match="WordList cannot label given spans"):
        nlp(doc)


@pytest.mark.parametrize("name", [*LAYERS, "joint_mln"])
def test_a_component_reads_the_doc_once(english, story, monkeypatch, name):
    doc, reads = english(story), Counter()

    def count(owner, attribute, describe):
        original = getattr(owner, attribute)

        def counted(*given):
            reads[describe(*given)] += 1
            return original(*given)

        monkeypatch.setattr(owner, attribute, counted)

    count(groups, "read_state", lambda doc: "state")
    count(groups, "_rows", lambda group: group.name)
    count(tokens.TokenTable, "__init__", lambda table, doc: "tokens")
    english.get_pipe(name)(doc)
    assert reads["state"] == 1
    assert set(reads.values()) == {1}


def living_docs(word):
    gc.collect()
    return sum(type(item) is Doc and word in item.text for item in gc.get_objects())


def test_no_doc_outlives_its_caller(english):
    doc = english("Rebels attacked Quillhaven. The attack killed nine of them.")
    assert living_docs("Quillhaven") == 1
    del doc
    assert living_docs("Quillhaven") == 0


def test_training_data_goes_with_its_pipeline():
    nlp = corpus.base()
    record = corpus.record("Ana Wrenfield", "She", *corpus.DEEDS[0])
    corpus.fit(nlp, [spacy_eventcoref.from_dict(nlp.vocab, record)], ["event_triggers"])
    assert living_docs("Wrenfield") > 0
    del nlp
    assert living_docs("Wrenfield") == 0
