"""The labelling tool, and the news labels that it made."""

import re

import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st

from workflows.inline_drafts import as_inline
from workflows.inline_labels import ONTOLOGY, LabelError, doubts, stand_off
from workflows.labelling import save
from workflows.news_texts import news_texts, text_sha1
from workflows.overlap import HeldOut

TEXT = "Ana’s ferry sank.\n\nShe  denied the sinking."
INLINE = (
    "{{Ana's|per:ana} ferry|obj} <sank|Accident #s Instrument-ferry>.\n"
    "{She|:ana} <denied|Broadcast Entity-She> {the <sinking|Accident #s>|eve}."
)


def test_inline_labels_become_offsets_into_the_original_text():
    record = stand_off("story", TEXT, INLINE)
    entities = [(kind, [TEXT[a:b] for a, b in spans]) for kind, spans in record["entities"]]
    assert entities == [
        ("object", ["Ana’s ferry"]),
        ("person", ["Ana’s", "She"]),
        ("event", ["the sinking"]),
    ]
    events = [
        (
            TEXT[e["start"] : e["end"]],
            e.get("chain"),
            [(r, TEXT[a:b]) for r, a, b in e["arguments"]],
        )
        for e in record["events"]
    ]
    assert events == [
        ("sank", "s", [("Instrument", "ferry")]),
        ("denied", None, [("Entity", "She")]),
        ("sinking", "s", []),
    ]
    assert list(doubts(TEXT, record)) == []


@given(st.lists(st.sampled_from([" ", "  ", "\n", " \t"]), min_size=20, max_size=20))
def test_white_space_in_the_labelled_copy_changes_nothing(spaces):
    respaced = re.sub(r"\s", lambda _: spaces.pop(), INLINE)
    assert stand_off("story", TEXT, respaced) == stand_off("story", TEXT, INLINE)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("ferry|obj", "boat|obj", "the text has 'ferry"),
        ("|eve}.", "|eve}", "the text goes on"),
        ("|eve}", "|eve>", "brackets do not match"),
        ("Broadcast", "Shout", "is no subtype"),
        ("Entity-She", "Victim-She", "Broadcast takes"),
        ("Entity-She", "Entity+She", r"no \+She near"),
        ("<sinking|Accident", "<sinking|Die", "#s is a"),
        ("per:ana", ":ana", "give a chain one of"),
    ],
)
def test_a_slip_is_named(right, wrong, message):
    with pytest.raises(LabelError, match=message):
        stand_off("story", TEXT, INLINE.replace(right, wrong))


def test_a_faulty_article_is_reported_and_the_others_are_saved(tmp_path, capsys):
    inline, labels = tmp_path / "inline.txt", tmp_path / "labels.jsonl"
    inline.write_text(f"=== good\n{INLINE}\n=== bad\n{INLINE[1:]}", encoding="utf-8")
    assert not save({"good": TEXT, "bad": TEXT}, inline, labels)
    assert [record["id"] for record in srsly.read_jsonl(labels)] == ["good"]
    assert "bad: NOT SAVED" in capsys.readouterr().out


def test_a_written_text_is_saved_with_its_labels(tmp_path):
    inline, labels = tmp_path / "inline.txt", tmp_path / "labels.jsonl"
    inline.write_text(f"=== written-1\n{INLINE}\n", encoding="utf-8")
    assert save({}, inline, labels)
    (record,) = srsly.read_jsonl(labels)
    assert record["text"] == "Ana's ferry sank.\nShe denied the sinking."


def test_a_draft_reads_back_as_the_models_findings(english, story):
    doc = english(story)
    record = stand_off("story", story, as_inline(doc))
    mentions = [mention for event in doc._.eventcoref.events for mention in event.mentions]
    assert {(e["start"], e["subtype"], len(e["arguments"])) for e in record["events"]} == {
        (m.trigger.start_char, m.subtype, len(m.arguments)) for m in mentions
    }
    assert len(record["entities"]) == len(doc._.eventcoref.entities)


def test_a_held_out_sentence_is_found_in_any_tokenisation(story):
    sentence = max(story.split(". "), key=len)
    assert story in HeldOut([" , ".join(story.upper().split()[5:40])])
    assert sentence in HeldOut([story])
    assert story not in HeldOut([" ".join(story.split()[5:16])])


def test_the_news_labels_fit_their_texts(shared, pytestconfig):
    texts = news_texts(shared / "corpora" / "wikinews", shared / "corpora" / "ntrex")
    folder = pytestconfig.rootpath / "assets" / "labels"
    first = [record for path in (folder / "news").iterdir() for record in srsly.read_jsonl(path)]
    second = list(srsly.read_jsonl(folder / "news-second.jsonl"))
    ids = {record["id"] for record in first}
    assert len(ids) == len(first) >= 300
    assert {record["id"] for record in second} <= ids
    assert len(ids & {*(folder / "news-dev.txt").read_text().split()}) == 40
    for record in first + second:
        text = texts[record["id"]]
        assert (record["text_sha1"], record["labelled_by"]) == (text_sha1(text), "model")
        spans = [span for _, chain in record["entities"] for span in chain]
        for event in record["events"]:
            assert {role for role, *_ in event["arguments"]} <= {
                *ONTOLOGY["roles"][event["subtype"]]
            }
            spans += [(event["start"], event["end"]), *(span for _, *span in event["arguments"])]
        assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
