"""Label Studio, doccano, and writing brat."""

import json
import warnings

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_eventcoref import EventCorefError, from_dict
from spacy_eventcoref.cli import app
from spacy_eventcoref.formats import write_doccano, write_jsonl, write_labelstudio
from spacy_eventcoref.formats.examples import read_examples, write_examples
from tests.formats.reading import events, read, roles, triggers, write

TEXT = "📈📈 Acme raised its dividend. The payout is due."
VOCAB = spacy.blank("en").vocab


def region(name, words, label, shift=0, quoted=True):
    start = TEXT.index(words) + shift
    value = {"start": start, "end": start + len(words), "labels": [label]}
    return {"id": name, "type": "labels", "value": value | ({"text": words} if quoted else {})}


def relation(source, target, *labels, direction="right"):
    ends = {"from_id": source, "to_id": target, "direction": direction}
    return {"type": "relation", **ends, "labels": labels}


def task(*results, **more):
    return {"data": {"title": "Acme", "body": TEXT}, "annotations": [{"result": results}], **more}


def saved(folder, *records):
    return write(folder, {"export.json": json.dumps(records)}) / "export.json"


@pytest.mark.parametrize("quoted", [True, False])
@pytest.mark.parametrize("shift", [0, 2], ids=["characters", "UTF-16"])
def test_label_studio_s_export(tmp_path, shift, quoted):
    words = ("Acme", "Org"), ("dividend", "Dividend"), ("payout", "Dividend")
    regions = [region(str(n), *own, shift, quoted) for n, own in enumerate(words)]
    links = relation("0", "1", "Payer", direction="left"), relation("2", "1", "coref")
    (doc,), notes = read("labelstudio", saved(tmp_path, task(*links, *regions)))
    assert events(doc) == [["dividend", "payout"]]
    assert roles(triggers(doc)["T2"]) == [("Payer", "Acme")]
    assert bool(notes) == bool(shift)


def test_only_finished_annotations_count(tmp_path):
    first, second = ({"result": [region("a", x, "Dividend")]} for x in ("dividend", "payout"))
    path = saved(
        tmp_path,
        task(annotations=[], predictions=[first]),
        task(annotations=[{**first, "was_cancelled": True}]),
        task(annotations=[{**first, "ground_truth": True}, second]),
        task(annotations=[first, second]),
        task(),
    )
    with pytest.warns(UserWarning, match="Passed over 2 tasks"):
        docs, _ = read("labelstudio", path)
    assert [*map(events, docs)] == [[["dividend"]], [["payout"]], []]


def test_json_min_and_named_event_labels(tmp_path):
    values = [region("", *x)["value"] for x in (("Acme", "Org"), ("dividend", "Dividend"))]
    path = saved(tmp_path, {"text": TEXT, "label": values}, {"text": "No.", "annotation_id": 4})
    assert [*map(events, read_examples(path))] == [[["Acme"], ["dividend"]], []]
    assert events(read_examples(path, triggers=["Dividend"])[0]) == [["dividend"]]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (TEXT, 21),
        (TEXT, 19),
        ("A\r\nB\r\nC\r\nAcme's dividend is up.", 13),
        ("Zoe\u0308's dividend is up.", 6),
    ],
    ids=["UTF-16", "characters", "CRLF", "accents"],
)
def test_doccano_s_offsets(tmp_path, text, start):
    line = json.dumps({"id": 7, "text": text, "label": [[start, start + 8, "Dividend"]]})
    (doc,) = read_examples(write(tmp_path, {"all.jsonl": line}))
    assert (events(doc), doc._.eventcoref.meta["id"]) == ([["dividend"]], "all-7")


@pytest.mark.parametrize(
    ("format", "record", "message"),
    [
        ("labelstudio", task(relation("a", "b", "Payer")), "record 1: the relation 'Payer' refers"),
        ("labelstudio", task(region("a", "Acme", "Org", shift=30)), "do not match the quoted"),
        ("labelstudio", {"data": {"image": 1}}, "has no text"),
        ("doccano", {"text": "Up.", "label": [[0, 9, "Rise"]]}, "span holds no text"),
        ("doccano", {"text": "Up.", "label": ["positive"]}, r"label\[0\]: expected an object"),
    ],
)
def test_mistakes_are_named(tmp_path, format, record, message):
    with pytest.raises(EventCorefError, match=message):
        read(format, saved(tmp_path, record))


@pytest.mark.parametrize("format", ["labelstudio", "doccano"])
def test_a_split_has_its_own_texts_and_the_whole_corpus_s_layers(tmp_path, format):
    for split, arguments in (("train", [{"role": "Payer", "text": "Acme"}]), ("dev", [])):
        marked = [{"mentions": [{"text": "payout", "arguments": arguments}]}]
        doc = from_dict(VOCAB, {"id": split, "text": TEXT, "events": marked})
        write_examples([doc], tmp_path / f"{split}.json", format)
    (doc,), _ = read(format, tmp_path, split="dev")
    assert doc._.eventcoref.meta["id"] == "dev"
    assert "event_arguments" in doc._.eventcoref.meta["layers"]


def test_a_span_inside_a_word_is_pointed_out(tmp_path):
    with pytest.warns(UserWarning, match="inside a word, as 'ivid' in .*record 1"):
        read("doccano", saved(tmp_path, {"text": "A dividend.", "label": [[3, 7, "Dividend"]]}))


def test_brat_s_plain_spans_are_examples_of_events(tmp_path):
    write(tmp_path, {"a.txt": "A dividend.", "a.ann": "T1\tDividend 2 10\tdividend\n"})
    assert events(read_examples(tmp_path)[0]) == [["dividend"]]


def test_each_tool_gets_its_own_units():
    doc = from_dict(VOCAB, {"text": TEXT, "events": [{"mentions": [{"text": "dividend"}]}]})
    assert json.loads(write_doccano(doc))["entities"][0]["start_offset"] == 21
    (written,) = json.loads(write_labelstudio([doc], predictions=True))
    assert written["predictions"][0]["result"][0]["value"]["start"] == 19


@st.composite
def documents(draw):
    words = draw(st.lists(st.sampled_from(["pay", "é", "📈", "a𝒳b"]), min_size=3, max_size=8))
    gap = draw(st.sampled_from([" ", "\n", "\r\n"]))
    starts = [len(gap.join([*words[:n], ""])) for n in range(len(words))]
    spans = [{"start": start, "text": word} for start, word in zip(starts, words, strict=True)]
    fillers = st.lists(st.sampled_from(range(len(spans))), max_size=2, unique=True)
    chains = {}
    for span in spans:
        if chain := draw(st.sampled_from(["", "Up", "Down", "Up"])):
            arguments = [{"role": "Payer", **spans[n]} for n in draw(fillers)]
            chains.setdefault(chain, []).append({**span, "arguments": arguments})
    marked = [{"subtype": name, "mentions": mentions} for name, mentions in chains.items()]
    return from_dict(VOCAB, {"id": "d", "text": gap.join(words), "events": marked})


def outline(doc):
    return doc.text, [
        [
            (
                m.subtype,
                m.trigger.start_char,
                sorted((a.role, a.span.start_char) for a in m.arguments),
            )
            for m in event.mentions
        ]
        for event in doc._.eventcoref.events
    ]


@pytest.mark.parametrize("format", ["jsonl", "brat", "labelstudio", "doccano"])
@given(doc=documents())
def test_what_is_written_is_read_back(tmp_path_factory, format, doc):
    path = tmp_path_factory.mktemp(format) / "examples.json"
    write_examples([doc], path, format, predicted=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert [*map(outline, read_examples(path))] == [outline(doc)]


def test_convert_writes_for_a_tool(tmp_path):
    doc = from_dict(VOCAB, {"text": TEXT, "events": [{"mentions": [{"text": "payout"}]}]})
    source = write(tmp_path, {"own.jsonl": write_jsonl(doc)}) / "own.jsonl"
    command = ["convert", "jsonl", str(source), str(tmp_path / "out.json"), "--to", "labelstudio"]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert events(read("labelstudio", tmp_path / "out.json")[0][0]) == [["payout"]]
    assert "--overwrite" in CliRunner().invoke(app, command).output
