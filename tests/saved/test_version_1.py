"""Files that the first release saved. Every release must open them whole: never regenerate them."""

from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin

import spacy_eventcoref
from spacy_eventcoref.doc.layers import LAYERS

from .holding import assert_holds

SAVED = Path(__file__).parent / "version_1"
CHAIN = ("Attack", ["attacked", "attack"], [("Agent", "Eva Stone"), ("Target", "the bank")])


@pytest.fixture(scope="module")
def nlp():
    """Every kind of learner is in it: CRF, max-ent, neural, SVM and boosted trees."""
    return spacy_eventcoref.load(SAVED / "pipeline")


def read(name, vocab):
    return list(DocBin().from_disk(SAVED / name).get_docs(vocab))


def events(doc):
    return [
        (
            event.subtype,
            [mention.trigger.text for mention in event.mentions],
            [(argument.role, argument.span.text) for argument in event.arguments],
        )
        for event in doc._.eventcoref.events
    ]


def test_the_annotated_doc_and_its_record_open():
    vocab = spacy.blank("en").vocab
    (record,) = srsly.read_jsonl(SAVED / "annotated.jsonl")
    for doc in (*read("annotated.spacy", vocab), spacy_eventcoref.from_dict(vocab, record)):
        assert events(doc) == [CHAIN]
        assert len(doc._.eventcoref.pins) == 1
        assert_holds(doc._.eventcoref.to_dict(), record)


def test_the_saved_scores_can_be_solved_again(nlp):
    (doc,) = read("annotated.spacy", nlp.vocab)
    assert events(nlp.get_pipe("joint_mln")(doc)) == [CHAIN]


def test_the_pipeline_gives_the_scores_that_it_gave(nlp):
    (saved,) = read("annotated.spacy", nlp.vocab)
    columns = ["TAG", "POS", "LEMMA", "HEAD", "DEP"]
    doc = Doc(nlp.vocab, [t.text for t in saved], [bool(t.whitespace_) for t in saved])
    found = nlp(doc.from_array(columns, saved.to_array(columns)))._.eventcoref.to_dict()
    (record,) = srsly.read_jsonl(SAVED / "annotated.jsonl")
    assert_holds(found, {key: record[key] for key in ("events", "entities")})


def test_the_corpus_opens():
    docs = read("corpus.spacy", spacy.blank("en").vocab)
    assert [doc._.eventcoref.meta["layers"] for doc in docs] == [list(LAYERS)] * 3
    assert [subtype for subtype, _, _ in events(docs[2])] == ["Die", "Attack"]
    assert events(docs[0]) == [(*CHAIN[:2], [("Agent", "Ana Brisk"), ("Target", "the bank")])]
    assert [len(entity.mentions) for entity in docs[0]._.eventcoref.entities] == [2, 1]
