"""What a writer writes, its reader reads back."""

import json
import warnings

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_eventcoref import from_dict
from spacy_eventcoref.doc.groups import read_annotation, write_annotation
from spacy_eventcoref.doc.layers import LAYERS, REALIS_VALUES, Annotation, Argument, Mention
from spacy_eventcoref.doc.state import edit_meta
from spacy_eventcoref.formats.conll import write_conll
from spacy_eventcoref.formats.jsonl import write_jsonl
from spacy_eventcoref.formats.tbf import write_tbf

from .reading import read, write

VOCAB = spacy.blank("en").vocab
WORDS = ["hit", "Zoë", "e\u0301", "(7)", "(", "#", "|", "-", "*", "爆炸", "😀", '"', "&amp;", "<b>"]
BLANKS = ["\n\n", "\r\n", "\t", "\u2028", "\u3000"]
LABELS = ["", "Conflict.Attack", "Justice.Arrest-Jail", "SPEECH_COGNITIVE", "Cyber.Ransom note"]
SCORES = st.none() | st.floats(0, 1)


@st.composite
def mentions_and_chains(draw, prefix, words):
    edges = st.sampled_from([i for i, word in enumerate(words) if word not in BLANKS])
    mentions, chains = [], {}
    for number in range(draw(st.integers(0, 5))):
        first, last = sorted((draw(edges), draw(edges)))
        has_gap = any(word not in BLANKS for word in words[first + 1 : last]) and draw(
            st.booleans()
        )
        mentions.append(
            Mention(
                f"{prefix},{number}",
                first,
                last + 1,
                draw(st.sampled_from(LABELS)),
                draw(st.sampled_from([None, first, last])),
                ((first, first + 1), (last, last + 1)) if has_gap else (),
                draw(st.sampled_from([None, *REALIS_VALUES])),
                draw(st.none() | st.booleans()),
                draw(SCORES),
            )
        )
        chains.setdefault(draw(st.integers(0, 2)), []).append(mentions[-1].id)
    return mentions, list(chains.values())


@st.composite
def docs(draw):
    words = ["Then", *draw(st.lists(st.sampled_from(WORDS + BLANKS), max_size=12))]
    flags = st.lists(st.booleans(), min_size=len(words), max_size=len(words))
    doc = Doc(VOCAB, words=words, spaces=draw(flags), sent_starts=[True, *draw(flags)[1:]])
    entities, entity_chains = draw(mentions_and_chains("m", words))
    triggers, event_chains = draw(mentions_and_chains("t", words))
    arguments = [
        Argument(t.id, "Agent", e.start, e.end, draw(st.sampled_from([e.id, None])), draw(SCORES))
        for t, e in zip(triggers, entities, strict=False)
    ]
    annotation = Annotation(entities, entity_chains, triggers, arguments, event_chains)
    write_annotation(doc, annotation, LAYERS)
    edit_meta(doc)["id"] = "d1"
    return doc


def by_id(annotation):
    return (
        {mention.id: mention for mention in annotation.entities + annotation.triggers},
        {frozenset(chain) for chain in annotation.entity_chains + annotation.event_chains},
        set(annotation.arguments),
    )


@given(docs())
def test_jsonl_keeps_everything(tmp_path_factory, doc):
    line = write_jsonl(doc)
    assert len(line.splitlines()) == 1
    again = from_dict(VOCAB, json.loads(line))
    assert [(t.text_with_ws, t.is_sent_start) for t in again] == [
        (t.text_with_ws, t.is_sent_start) for t in doc
    ]
    assert by_id(read_annotation(again)) == by_id(read_annotation(doc))
    (from_file,), _ = read("jsonl", write(tmp_path_factory.mktemp("jsonl"), {"a.jsonl": line}))
    assert by_id(read_annotation(from_file)) == by_id(read_annotation(doc))


def described_events(doc):
    return sorted(
        sorted(
            ([(p.start_char, p.end_char) for p in m.parts], m.subtype, m.realis or "")
            for m in event.mentions
        )
        for event in doc._.eventcoref.events
    )


@given(docs())
def test_jsonl_without_tokens_keeps_the_offsets(doc):
    again = from_dict(VOCAB, json.loads(write_jsonl(doc, tokens=False)))
    assert (again.text, described_events(again)) == (doc.text, described_events(doc))


@given(docs())
def test_tbf_keeps_spans_labels_and_chains(tmp_path_factory, doc):
    folder = write(tmp_path_factory.mktemp("tbf"), {"a.tbf": write_tbf(doc), "d1.txt": doc.text})
    (again,), _ = read("tbf", folder)
    assert described_events(again) == described_events(doc)


def chains_in_words(doc):
    rows = [token.i for token in doc if not token.is_space]
    return [
        [(rows.index(m.trigger.start), rows.index(m.trigger.end - 1)) for m in event.mentions]
        for event in doc._.eventcoref.events
    ]


@given(docs())
def test_conll_keeps_words_and_chains_or_warns(tmp_path_factory, doc):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        text = write_conll(doc, "event_coref")
    folder = write(tmp_path_factory.mktemp("conll"), {"a.conll": text})
    (again,), repairs = read("conll2012", folder, events=True)
    assert [token.text for token in again] == [token.text for token in doc if not token.is_space]
    assert not repairs
    before, after = chains_in_words(doc), chains_in_words(again)
    if warned:
        assert all(any(set(chain) <= set(whole) for whole in before) for chain in after)
        assert sum(map(len, after)) < sum(map(len, before))
    else:
        assert sorted(after) == sorted(before)


def test_conll_never_repeats_a_span_which_the_official_scorer_refuses():
    mentions = [{"id": "t1", "text": "killed"}, {"id": "t2", "text": "killed"}, {"text": "death"}]
    events = [{"mentions": mentions[:1]}, {"mentions": mentions[1:]}]
    doc = from_dict(VOCAB, {"text": "killed death", "events": events})
    with pytest.warns(UserWarning, match="left out: t1"):
        rows = write_conll(doc).split("\n")[1:3]
    assert [row.split("\t")[-1] for row in rows] == ["(0)", "(0)"]


def test_conll_can_leave_out_singletons():
    doc = from_dict(VOCAB, {"text": "A fire", "events": [{"mentions": [{"text": "fire"}]}]})
    assert "(0)" in write_conll(doc)
    assert "(0)" not in write_conll(doc, singletons=False)
