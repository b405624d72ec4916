"""`nlp.add_pipe("eventcoref")`."""

import pickle

import pytest
import spacy
from spacy.tokenizer import Tokenizer
from spacy.tokens import Span

from spacy_eventcoref import EventCorefError, link
from spacy_eventcoref.hub import base_pipeline

TEXT = "Irena Solberg resigned on Thursday.  Police arrested her after the resignation.\n"
OWN = ["ORTH", "SPACY", "TAG", "POS", "LEMMA", "DEP", "HEAD", "ENT_IOB", "ENT_TYPE"]


@pytest.fixture
def host(english):
    def build(nlp=None):
        nlp = nlp or spacy.blank("en")
        nlp.add_pipe("eventcoref").nlp = english
        return nlp

    return build


def by_spaces():
    nlp = spacy.blank("en")
    nlp.tokenizer = Tokenizer(nlp.vocab)
    return nlp


def triggers(doc):
    return [[m.trigger.text for m in event.mentions] for event in doc._.eventcoref.events]


def test_a_blank_pipeline_gives_the_model_s_own_record(english, story):
    nlp = spacy.blank("en")
    nlp.add_pipe("eventcoref")
    doc = nlp(story)
    assert doc._.eventcoref.to_dict() == english(story)._.eventcoref.to_dict()
    assert not doc.has_annotation("TAG")
    assert len(link([doc])) == len(link([english(story)]))


def test_the_host_keeps_its_own_annotation(english, host, story):
    nlp = spacy.load(base_pipeline("en_core_web_md"))
    nlp.add_pipe("merge_entities")
    before = nlp(story)
    doc = host(nlp)(story)
    assert (doc.to_array(OWN) == before.to_array(OWN)).all()
    ours, theirs = (x._.eventcoref.events for x in (doc, english(story)))
    assert [(x.subtype, x.score) for x in ours] == [(x.subtype, x.score) for x in theirs]


def test_spans_grow_to_the_host_s_tokens(host):
    doc = host(by_spaces())(TEXT)
    assert triggers(doc) == [["resigned", "resignation."], ["arrested"]]
    assert doc._.eventcoref.events[1].arguments[1].span.text == "Irena Solberg"


def test_a_later_parser_is_not_bound(host):
    nlp = host()
    nlp.add_pipe("sentencizer", config={"punct_chars": ["!"]})
    assert len([*nlp(TEXT).sents]) == 1


@pytest.mark.parametrize("text", ["", " ", "\n\n", "Go"])
def test_tiny_texts(host, text):
    assert host()(text).text == text


def test_pins_and_explanations_use_the_host_s_spans(host):
    nlp = host(by_spaces())
    doc, component = nlp(TEXT), nlp.get_pipe("eventcoref")
    found = doc._.eventcoref
    first, second = found.events[0].mentions
    explanation = component.explain(doc, first, second)
    assert explanation.corefer
    assert f"resignation#{second.id}" in str(explanation)
    found.pin(first, second, corefer=False)
    found.pin(doc[7], subtype=None)
    found.pin(doc[6:7], subtype="Other")
    assert triggers(nlp(doc)) == [["resigned"], ["Police"], ["resignation."]]
    assert "pinned" in {change["reason"] for change in found.report["changes"]}
    assert "the pin" in component.explain(doc, first, second).conflict
    found.unpin()
    assert triggers(component(doc)) == [["resigned", "resignation."], ["arrested"]]


def test_an_entity_takes_the_host_s_id(host):
    nlp = host()
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 0, 2, "PERSON", kb_id="Q7")]
    her = next(token for token in nlp(doc) if token.text == "her")
    assert doc._.eventcoref.entity_of(her).kb_id == "Q7"


def test_it_saves_reloads_and_runs_in_workers(host, tmp_path):
    nlp = host()
    expected = nlp(TEXT)._.eventcoref.to_dict()
    nlp.to_disk(tmp_path)
    # The saved copy is used, whatever has become of the model that the config names.
    loaded = spacy.load(tmp_path, config={"components.eventcoref.model": "gone"})
    fresh = spacy.blank("en")
    fresh.add_pipe("eventcoref", config={"model": "gone"})
    docs = [
        *loaded.pipe([TEXT] * 2, n_process=2, batch_size=1),
        fresh.from_bytes(nlp.to_bytes())(TEXT),
        pickle.loads(pickle.dumps(nlp))(TEXT),
    ]
    assert [doc._.eventcoref.to_dict() for doc in docs] == [expected] * 4


def test_a_model_without_events_is_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    nlp = spacy.blank("en")
    nlp.add_pipe("eventcoref", config={"model": str(tmp_path)})
    with pytest.raises(EventCorefError, match="finds no events"):
        nlp(TEXT)
