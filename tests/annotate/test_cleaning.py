"""The pipeline sees clean text, and the user sees offsets in their own."""

import textwrap
import unicodedata

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_eventcoref import from_dict
from spacy_eventcoref.annotate.restoring import restore
from spacy_eventcoref.doc.cleaning import clean
from spacy_eventcoref.doc.state import edit_state

CLEAN = (
    "Café attacked\n\nRebels attacked a well-known café in Orléans on Tuesday, and the attack "
    "killed nine people who had come for a flambé with President Zoë Müller.\n\nNobody saw them."
)


def wrapped(text, width):
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))


SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n") + "\r\n",
    "cr": wrapped(CLEAN, 60).replace("\n", "\r"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "no blank lines": CLEAN.replace("\n\n", "\n"),
    "headline above wrapped lines": wrapped(CLEAN, 60).replace("\n\n", "\n", 1),
    "spaces": " \n\t" + CLEAN.replace(" a ", "  a\xa0").replace("\n", " \n  ") + "  ",
    "invisible": CLEAN.replace("attack", "at\xadtack").replace("nine", "\u200bnine") + "\x1a",
    "coloured": CLEAN.replace("Rebels", "\x1b[1;32mRebels\x1b[0m") + "\0",
    **{f"wrapped at {width}": wrapped(CLEAN, width) for width in (24, 40, 72, 80)},
}


@pytest.mark.parametrize("name", SAVED)
def test_saving_is_undone(name):
    assert clean(SAVED[name]).text == CLEAN


def test_other_scripts():
    assert (
        clean("叛军周二袭击了车\n队，造成九人死亡\n。").text == "叛军周二袭击了车队，造成九人死亡。"
    )
    assert clean(unicodedata.normalize("NFD", "한국 공격 Việt")).text == "한국 공격 Việt"


def test_endless_punctuation_is_parted_for_the_tokenizer():
    assert max(map(len, clean("(" * 20_000).text.split())) == 100


@pytest.fixture(scope="module")
def nlp(model):
    return spacy.load(model)


def summary(doc):
    def words(span):
        return clean(span.text).text

    return [words(sentence) for sentence in doc.sents], [
        (m.id, words(m.trigger), words(m.head), [(a.role, words(a.span)) for a in m.arguments])
        for event in doc._.eventcoref.events
        for m in event.mentions
    ]


@pytest.mark.parametrize("name", SAVED)
def test_the_result_is_carried_back(nlp, name):
    cleaned = clean(SAVED[name])
    doc = restore(nlp(cleaned.text), cleaned, SAVED[name])
    assert doc.text == SAVED[name]
    assert summary(doc) == summary(nlp(CLEAN))
    assert len(doc._.eventcoref.events) == 3


PIECES = ["attack", "e", "A", "-", ".", " ", "\n", "\r\n", "\t", "\xad", "\u200b", "\u2028"]
PIECES += [
    "\u0301",
    "\u0323",
    "\u0958",
    "\u1112",
    "\u1161",
    "中",
    "😀",
    "\u212b",
    "\u2000",
    "\x1c",
    "(" * 99,
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_comes_back_whole_with_the_same_words(nlp, text):
    cleaned = clean(text)
    before = nlp(cleaned.text)
    after = restore(before, cleaned, text)
    assert after.text == text
    assert len(list(after.sents)) == max(len(list(before.sents)), bool(text))
    assert [clean(span.text).text for span in after.spans["event_triggers"]] == [
        span.text for span in before.spans["event_triggers"]
    ]


def test_the_parse_names_and_other_groups_are_carried_back(nlp):
    text = "\r\n Zoe\u0308\r\nran  home. Go"
    cleaned = clean(text)
    doc = Doc(
        nlp.vocab,
        words=["Zoë", "ran", "home", ".", "Go"],
        spaces=[True, True, False, True, False],
        heads=[1, 1, 1, 1, 4],
        deps=["nsubj", "ROOT", "advmod", "punct", "ROOT"],
        pos=["PROPN", "VERB", "ADV", "PUNCT", "VERB"],
        morphs=["Number=Sing", "Tense=Past", "", "", ""],
        ents=["B-PERSON", "O", "O", "O", "O"],
    )
    doc.spans["mine"] = [doc[1:3]]
    restored = restore(doc, cleaned, text)
    words = [token for token in restored if token.pos_ != "SPACE"]
    assert [(word.dep_, word.head.text, str(word.morph)) for word in words] == [
        (word.dep_, word.head.text, str(word.morph)) for word in doc
    ]
    assert [sentence.text for sentence in restored.sents] == [text[:-3], "Go"]
    assert [name.text for name in restored.ents] == ["Zoe\u0308"]
    assert restored.spans["mine"][0].text == "ran  home"


def test_parts_and_the_report_are_carried_back(nlp):
    text = "  They  took\r\nit  over"
    cleaned = clean(text)
    mention = {"parts": [[5, 9], [13, 17]], "head": [13, 17]}
    doc = from_dict(nlp.vocab, {"text": cleaned.text, "events": [{"mentions": [mention]}]})
    shared = {"start": 5, "end": 12, "text": "took it"}
    edit_state(doc)["report"] = {"changes": [{"mentions": [shared]}, {"mentions": [shared]}]}
    found = restore(doc, cleaned, text)._.eventcoref
    (mention,) = found.events[0].mentions
    assert ([part.text for part in mention.parts], mention.head.text) == (["took", "over"], "over")
    moved = {"mentions": [{"start": 8, "end": 16, "text": "took\r\nit"}]}
    assert found.report["changes"] == [moved, moved]
