import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_eventcoref import from_dict
from spacy_eventcoref.doc.records import to_dict
from spacy_eventcoref.errors import InputError

from .reading import events, read, roles, triggers, write

VOCAB = spacy.blank("en").vocab
TEXT = "Rebels shelled the port.  The shelling of the port hurt a dockworker.\r\n"


def record(*mentions, **fields):
    return {"text": TEXT, "events": [{"subtype": "Attack", "mentions": list(mentions)}], **fields}


def test_a_record_by_hand_needs_only_the_words():
    attacker = {"role": "Attacker", "text": "Rebels"}
    doc = from_dict(
        VOCAB,
        record(
            {"text": "shelled", "realis": "Actual", "arguments": [attacker]},
            {"start": 30, "end": 38},
            entities=[{"label": "PER", "mentions": [{"text": "Rebels"}]}],
        ),
    )
    assert doc.text == TEXT
    assert events(doc) == [["shelled", "shelling"]]
    first = doc._.eventcoref.events[0].mentions[0]
    assert (first.subtype, first.realis) == ("Attack", "actual")
    assert first.arguments[0].entity.label == "PER"
    assert len(doc._.eventcoref.meta["layers"]) == 5


def test_a_token_is_split_where_a_mention_needs_it():
    doc = from_dict(VOCAB, record({"text": "work"}))
    assert [token.text for token in doc[-5:-2]] == ["dock", "work", "er"]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ([], "expected an object"),
        ({"events": []}, '"text" is missing'),
        ({"text": TEXT, "event": []}, '"events" is missing'),
        ({"text": "\ud83d", "events": []}, "surrogate"),
        (record(), r"events\[0\].mentions: .* at least 1"),
        (record({"text": "port"}), r"mentions\[0\]: 'port' occurs more than once \(at 19, 46\)"),
        (record({"text": "bombed"}), "'bombed' is not in the text"),
        (record({"start": 6, "end": 13, "text": "shelled"}), "is ' shelle', not 'shelled'"),
        (record({"start": 7, "end": 700}), "no span of a text"),
        (record({"start": "seven", "end": 14}), "start: .* integer.*'seven'"),
        (record({"start": True, "end": 14}), "start: .* integer"),
        ({"text": 7, "events": [{"mentions": [{"start": 0, "end": 1}]}]}, "text: .* string"),
        (record({"start": 24, "end": 26}), "holds no text"),
        (record({"text": "hurt", "argument": []}), 'Did you mean "arguments"'),
        (record({"text": "hurt", "realis": "maybe"}), "'actual', 'generic' or 'other'"),
        (record({"text": "hurt", "arguments": [{"role": "A", "mention": "m9"}]}), "'m9'"),
        (record({"id": "a", "text": "hurt"}, {"id": "a", "text": "shelled"}), "two mentions"),
        (record({"text": "hurt"}, tokens=[[0, 6], [3, 9]]), "overlaps"),
        (record({"text": "hurt"}, meta={"layers": ["events"]}), r"meta.layers\[0\]: .*'events'"),
        (record({"text": "hurt"}, format_version=4, id="d7"), "d7 was saved in format version 4"),
    ],
)
def test_a_bad_record_is_refused_with_its_place(bad, message):
    with pytest.raises(InputError, match=message):
        from_dict(VOCAB, bad)


def test_scores_report_and_pins_survive_a_docbin_and_json():
    mention = {"id": "t1", "text": "shelled", "score": 0.75, "negated": False, "head": [7, 14]}
    later = {"id": "t2", "parts": [[30, 38], [46, 50]], "link_score": 0.5}
    state = {"report": {"status": "optimal", "changes": [["t1", "t2"]]}, "pins": [{"of": "t1"}]}
    doc = from_dict(VOCAB, record(mention, later, id="d", meta={"headline": [0, 24]}, **state))
    (loaded,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(VOCAB)
    saved = loaded._.eventcoref.to_dict()
    assert saved == json.loads(json.dumps(saved)) == doc._.eventcoref.to_dict()
    assert {name: saved[name] for name in state} == state
    assert to_dict(loaded, tokens=False)["tokens"] == saved["tokens"]  # the pins need them
    found = triggers(from_dict(VOCAB, saved))
    assert (found["t1"].score, found["t1"].negated, found["t2"].link_score) == (0.75, False, 0.5)
    assert [part.text for part in found["t2"].parts] == ["shelling", "port"]


def test_a_corpus_shares_its_layers_and_its_arguments_become_entity_mentions(tmp_path):
    with_argument = record(
        {"text": "hurt", "arguments": [{"role": "Victim", "text": "dockworker"}]}
    )
    lines = [json.dumps(with_argument), "", json.dumps({"text": "Calm.", "events": []})]
    (first, second), _ = read("jsonl", write(tmp_path, {"news.jsonl": "\r\n".join(lines)}))
    assert roles(*triggers(first).values()) == [("Victim", "dockworker")]
    assert [span.text for span in first.spans["entity_mentions"]] == ["dockworker"]
    assert second._.eventcoref.meta == {
        "id": "news-2",
        "layers": ["entity_mentions", "event_triggers", "event_arguments", "event_coref"],
        "partial_layers": ["entity_mentions"],
    }


def test_a_bad_line_and_a_repeated_id_name_their_lines(tmp_path):
    line = json.dumps({"id": 7, "text": "Calm.", "events": []})
    with pytest.raises(InputError, match=r"a\.jsonl, line 2 is not valid JSON"):
        read("jsonl", write(tmp_path, {"a.jsonl": f"{line}\n{line[:-1]}"}))
    with pytest.raises(InputError, match=r"'7' occurs in .*line 1 and again in .*line 2"):
        read("jsonl", write(tmp_path, {"a.jsonl": f"{line}\n{line}"}))


def test_records_as_other_tools_save_them(tmp_path):
    mentions = [{"start": "0", "end": 3.0}, {"text": "caf\xe9"}]
    saved = [{"text": "The cafe\u0301", "events": [{"subtype": "Fire ", "mentions": mentions}]}]
    files = {"A.JSONL": json.dumps(saved, indent=2, ensure_ascii=False).encode("utf-16")}
    (doc,), _ = read("jsonl", write(tmp_path, files))
    assert events(doc) == [["The", "cafe\u0301"]]
    assert doc._.eventcoref.events[0].subtype == "Fire"


def test_subtypes_in_meta_may_be_the_caller_s_own():
    saved = record({"text": "hurt"}, format_version=1, meta={"subtypes": {"desk": 2}})
    assert from_dict(VOCAB, saved)._.eventcoref.meta["subtypes"] == {"desk": 2}
