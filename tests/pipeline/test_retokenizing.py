"""spaCy moves tokens without moving spans. What we show stays right, or is refused."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, Span

from spacy_eventcoref import EventCorefError, render
from spacy_eventcoref.formats import write_conll, write_tbf

TEXT = "New York police arrested John Smith on Monday. The arrest came after he attacked a bank."


def merge(doc, start, end):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start:end])
    return doc


def split(doc, at):
    token = doc[at]
    with doc.retokenize() as retokenizer:
        retokenizer.split(token, [token.text[:1], token.text[1:]], [(token, 1), token.head])
    return doc


def shown(doc):
    return [
        (m.trigger.text, m.head.text, [(a.role, a.span.text) for a in m.arguments])
        for event in doc._.eventcoref.events
        for m in event.mentions
    ]


@pytest.fixture(scope="module")
def fresh(english):
    saved = english(TEXT + " Oh , very well then .").to_bytes()
    return lambda: Doc(english.vocab).from_bytes(saved)


@given(st.integers(0, 22), st.integers(1, 3))
def test_the_view_is_right_or_refused_wherever_tokens_change(english, fresh, start, size):
    doc = fresh()
    if size > 1:
        merge(doc, start, start + size)
    elif len(doc[start]) > 1:
        split(doc, start)
    for read in (lambda doc: doc, english.get_pipe("joint_mln")):
        with suppress(EventCorefError):
            assert shown(read(doc)) == shown(fresh())


def test_every_reader_gives_the_remedy(english, fresh):
    doc = fresh()
    doc.ents = [Span(doc, 0, 2, "GPE")]
    merge_entities(doc)
    views = [lambda doc: doc._.eventcoref.table(), lambda doc: doc._.eventcoref.to_dict()]
    components = map(english.get_pipe, ("event_arguments", "event_coref", "joint_mln"))
    for read in (*views, render, write_tbf, write_conll, *components):
        with pytest.raises(EventCorefError, match=r"retokenized.*before our components"):
            read(doc)


def test_a_span_past_the_new_end_is_no_index_error(fresh):
    with pytest.raises(EventCorefError, match="retokenized"):
        shown(merge(fresh(), 0, 20))


def test_scores_are_not_reused_even_if_no_span_moved(english, fresh):
    doc = merge(fresh(), -3, -1)
    assert shown(doc) == shown(fresh())
    with pytest.raises(EventCorefError, match="retokenized"):
        english.get_pipe("joint_mln")(doc)


def test_running_again_mends_it_once_the_pins_are_gone(english, fresh):
    doc = fresh()
    doc._.eventcoref.pin(doc[3], subtype="Life.Die")
    merge(doc, 0, 2)
    with pytest.raises(EventCorefError, match="unpin"):
        english(doc)
    doc._.eventcoref.unpin()
    assert "arrested" in [trigger for trigger, *_ in shown(english(doc))]
