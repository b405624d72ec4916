"""`nlp(text)` gives one result however the text is spaced, and leaves the text as it is."""

import pickle
import textwrap

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_eventcoref.doc.cleaning import clean
from spacy_eventcoref.doc.plain import Plain

SPACINGS = {
    "final newline": lambda text: text + "\n",
    "indented": lambda text: "\n  " + text,
    "double": lambda text: text.replace(" ", "  "),
    "no-break": lambda text: text.replace(" ", "\xa0"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "wrapped": lambda text: "\n\n".join(textwrap.fill(x, 60) for x in text.split("\n\n")),
    "zero-width": lambda text: "\ufeff" + text.replace(".\n", ".\u200b\n"),
}
SHORT = "Rebels attacked a well-known market on 4 March 2019 . They killed at least nine people ."
ODD_TEXTS = st.text(" \n\r\t\xa0\u200b\xadab-.\u0301e中", max_size=20)


def result(doc):
    def words(span):
        return "".join(span.text.split())

    found = doc._.eventcoref
    events = [
        (
            [(m.subtype, words(m.trigger), m.score, m.realis) for m in event.mentions],
            [(a.role, words(a.span), a.score, a.value) for a in event.arguments],
        )
        for event in found.events
    ]
    return events, [(words(x.main), [*map(words, x.mentions)]) for x in found.entities]


@pytest.mark.parametrize("spacing", SPACINGS)
def test_spacing_changes_nothing(english, story, spacing):
    text = SPACINGS[spacing](story.strip())
    doc = english(text)
    assert doc.text == text
    assert len(doc._.eventcoref.events) > 5
    assert result(doc) == result(english(story.strip()))


@settings(max_examples=15)
@given(st.lists(st.sampled_from([" ", "  ", "\xa0", "\t", " \u2009"]), min_size=17, max_size=17))
def test_any_gaps_between_words(english, gaps):
    text = "".join(word + gap for word, gap in zip(SHORT.split(), gaps, strict=True))
    assert result(english(text)) == result(english(SHORT))


def test_a_wrap_after_a_hyphen(english):
    text = SHORT.replace("well-", "well-\n").replace("2019 ", "2019\n")
    assert result(english(text)) == result(english(SHORT))


@given(ODD_TEXTS)
def test_any_text_keeps_its_characters_and_has_the_clean_twin(english, text):
    doc = english(text)
    assert doc.text == text
    assert Plain.of(doc).doc.text == (clean(text).text or text)


def test_ordinary_white_space_has_spacy_s_tokens(english):
    text = "  One,  two \n\nthree\xa0isn't\r\nfour.\n"
    ours, theirs = english.make_doc(text), spacy.blank("en")(text)
    assert [(x.text, x.whitespace_, x.norm_.strip()) for x in ours] == [
        (x.text, x.whitespace_, x.norm_.strip()) for x in theirs
    ]


def test_the_given_doc_is_the_one_annotated_and_keeps_its_spans(english):
    words = [" ", "A", " ", "blast", "shook", "\n", "the", "port", "."]
    doc = Doc(english.vocab, words=words)
    doc.spans["event_triggers"] = [Span(doc, 3, 4, "Blast")]
    assert english(doc, disable=["event_triggers"]) is doc
    assert [token.text for token in doc] == words
    (event,) = doc._.eventcoref.events
    assert (event.subtype, doc[3].head.text, len([*doc.sents])) == ("Blast", "shook", 1)


def test_a_saved_or_pickled_pipeline_reads_plain_text_too(english, tmp_path):
    english.to_disk(tmp_path)
    for nlp in (spacy.load(tmp_path), pickle.loads(pickle.dumps(english))):
        texts = [SHORT.replace(" ", "  "), SHORT.replace("well-", "well-\n")]
        assert [*map(result, nlp.pipe(texts))] == [result(english(SHORT))] * 2
