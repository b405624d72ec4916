import pickle
import re
from itertools import pairwise

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

from spacy_eventcoref.doc.groups import Groups
from spacy_eventcoref.doc.layers import Mention
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.errors import EventCorefError
from spacy_eventcoref.scorers.classic.features.columns import Columns
from spacy_eventcoref.scorers.classic.learners.crf import CrfLearner
from spacy_eventcoref.scorers.classic.learners.rows import Sample, one_hot
from spacy_eventcoref.scorers.classic.parts import SpanFeatures
from spacy_eventcoref.scorers.lu2016.tagging import bio_tags

from .documents import VOCABS

SENTENCES = [
    *["They [laid off|Personnel.End] the staff ."] * 12,
    *["They [hired|Personnel.Start] the staff ."] * 12,
    *["They [murdered|Life.Die,Conflict.Attack] the guard ."] * 12,
    *["They [left|Personnel.End] the staff ."] * 10,
    *["They left the staff ."] * 22,
    *["They met the guard ."] * 12,
    "They [met|Conflict.Attack] the guard .",
    "They [defenestrated|Conflict.Attack] the guard .",
    "They [dropped|Conflict.Attack] the guard .",
    "They [dropped|Personnel.End] the guard .",
]


@spacy.registry.misc("tests.word_alone.v1")
class WordAlone(SpanFeatures):
    def __call__(self, reading, spans):
        columns = Columns(len(spans))
        columns.category("word", reading.tokens.lower[spans.heads])
        return columns.rows()


def example(nlp, marked):
    reference = nlp.make_doc(re.sub(r"\[|\|.*\]", "", marked))
    mentions = [
        Mention(label, 1, 1 + len(words.split()), label)
        for words, labels in re.findall(r"\[(.*)\|(.*)\]", marked)
        for label in labels.split(",")
    ]
    Groups(reference).write_mentions("event_triggers", mentions)
    return Example(nlp.make_doc(reference.text), reference)


def pipeline(learner="crf", **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    detector = {
        "@misc": "eventcoref.tagging_detector.v1",
        "features": {"@misc": "tests.word_alone.v1"},
        "learner": {"@misc": f"eventcoref.{learner}_learner.v1"},
        **settings,
    }
    nlp.add_pipe("event_triggers", config={"detector": detector, "threshold": 0.5})
    return nlp


def fitted(**settings):
    nlp = pipeline(**settings)
    nlp.initialize(lambda: [example(nlp, sentence) for sentence in SENTENCES])
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return fitted(per_type=True, rare=10)


def found(doc):
    return sorted((span.text, span.label_) for span in doc.spans["event_triggers"])


def test_there_is_one_crf_for_each_type(nlp):
    assert sorted(nlp.get_pipe("event_triggers").scorer.fitted) == ["Conflict", "Life", "Personnel"]


def test_a_trigger_may_have_several_words_with_a_line_break_between(nlp):
    assert found(nlp("They laid\noff the staff.")) == [("laid\noff", "Personnel.End")]


def test_two_types_put_two_subtypes_on_one_span_and_a_single_crf_cannot(nlp):
    text = "They murdered the guard."
    assert found(nlp(text)) == [("murdered", "Conflict.Attack"), ("murdered", "Life.Die")]
    assert len(found(fitted()(text))) == 1


def test_the_word_list_holds_the_rare_triggers_of_one_subtype(nlp):
    assert nlp.get_pipe("event_triggers").scorer.rare_words == {"defenestrated": "Conflict.Attack"}
    text = "The guard was defenestrated."
    assert found(nlp(text)) == [("defenestrated", "Conflict.Attack")]
    assert found(fitted(per_type=True)(text)) == []


def test_a_rejected_candidate_is_scored_but_not_chosen(nlp):
    doc = nlp("They left the staff.")
    scores = Reading(doc).triggers
    assert (found(doc), scores.best_labels()) == ([], ["Personnel.End"])
    assert 1 - scores.probabilities[0, 0] == pytest.approx(10 / 32, abs=0.1)


def test_given_spans_are_labelled_and_a_double_span_gets_two_subtypes(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("event_triggers"), "keep_spans", True)
    doc = nlp.make_doc("They murdered the guard. They left the staff.")
    Groups(doc).write_mentions(
        "event_triggers", [Mention(x, n, n + 1) for x, n in zip("abc", (1, 1, 6), strict=True)]
    )
    assert found(nlp(doc)) == [
        ("left", "Personnel.End"),
        ("murdered", "Conflict.Attack"),
        ("murdered", "Life.Die"),
    ]


def test_saving_and_pickling_keep_the_answers(nlp):
    text = "They hired the staff. They murdered the guard. He was defenestrated."
    expected = found(nlp(text))
    loaded = pipeline(per_type=True, rare=10).from_bytes(nlp.to_bytes())
    pickled = pickle.loads(pickle.dumps(nlp.get_pipe("event_triggers")))
    assert len(expected) == 4
    assert found(loaded(text)) == found(pickled(nlp(text, disable=["event_triggers"]))) == expected


@given(
    st.lists(st.sampled_from(["They", "laid", "off", "murdered", "left", ".", "\n"]), max_size=9)
)
def test_any_words_give_probabilities_and_mentions_that_do_not_cross(nlp, words):
    doc = nlp(Doc(nlp.vocab, words=words))
    sums = Reading(doc).triggers.probabilities.sum(axis=1)
    assert sums == pytest.approx(np.ones(len(sums)), abs=1e-5)
    spans = sorted({(m.start, m.end) for m in Groups(doc).mentions("event_triggers")})
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


def test_an_outer_mention_keeps_the_words_up_to_its_head():
    doc = Doc(VOCABS["en"], words=["the", "chief", "of", "Peru", "met", "Lima", "'s", "mayor"])
    mentions = [
        Mention("a", 0, 4, "PER", head=1),
        Mention("b", 3, 4, "GPE"),
        Mention("c", 5, 8, "PER", head=7),
        Mention("d", 5, 6, "GPE"),
    ]
    assert bio_tags(doc, mentions, ["GPE", "PER"]).tolist() == [3, 4, 0, 1, 0, 1, 3, 4]
    assert bio_tags(doc, mentions[1::2], ["PER"]).tolist() == [0, 0, 0, 3, 0, 3, 0, 0]


def test_the_crf_learns_from_the_previous_tag():
    columns = Columns(60)
    columns.category("word", np.array([1, 0, 2, 0] * 15))
    classes = np.array([1, 1, 3, 3] * 15)
    sample = Sample(columns.rows(groups=np.arange(60) // 2), one_hot(classes, 4))
    learner = CrfLearner()
    learner.fit([sample], [])
    best, marginals = learner.decode(sample.rows)
    assert best.tolist() == marginals.argmax(axis=1).tolist() == classes.tolist()
    assert marginals[:, [1, 3]].sum(axis=1) == pytest.approx(np.ones(60))


def test_the_detector_refuses_another_learner():
    with pytest.raises(EventCorefError, match="crf_learner"):
        pipeline(learner="svm")
