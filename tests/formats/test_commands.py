import json

import pytest
from spacy.vocab import Vocab
from typer.testing import CliRunner

from spacy_eventcoref.cli import app
from spacy_eventcoref.formats.files import read_docs

from .reading import events, write

RECORD = {
    "id": "a",
    "text": "A fire spread. The blaze ended.",
    "events": [{"subtype": "Fire", "mentions": [{"text": "fire"}, {"text": "blaz"}]}],
}


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def convert(folder, name, *records):
    write(folder, {f"{name}.jsonl": "\n".join(map(json.dumps, records))})
    return run("convert", "jsonl", folder / f"{name}.jsonl", folder / f"{name}.spacy")


def test_convert_reports_counts_and_repairs_and_never_overwrites_unasked(tmp_path):
    result = convert(tmp_path, "a", RECORD)
    assert "2 triggers, 1 event chains" in result.stdout
    assert "1 repaired: token split for a span" in result.stderr
    assert events(*read_docs(tmp_path / "a.spacy", Vocab())) == [["fire", "blaz"]]
    assert convert(tmp_path, "a", RECORD).exit_code == 2
    assert run("convert", "jsonl", tmp_path, tmp_path / "a.spacy", "--overwrite").exit_code == 0


def test_bad_input_exits_with_1_and_writes_nothing(tmp_path):
    result = convert(tmp_path, "a", RECORD, {"text": "No events."})
    assert (result.exit_code, (tmp_path / "a.spacy").exists()) == (1, False)
    assert "a.jsonl, line 2" in result.stderr


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (["xml"], "Unknown format"),
        (["jsonl", "--split", "all"], "Unknown split"),
        (["jsonl", "--heads"], "no option 'heads'"),
        (["jsonl", "--lang", "english"], "no language"),
        (["tbf", "--split", "dev"], "no splits"),
    ],
)
def test_a_wrong_call_exits_with_2(tmp_path, call, message):
    result = run("convert", call[0], tmp_path, tmp_path / "a.spacy", *call[1:])
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_check_shows_layers_labels_and_chains(tmp_path):
    convert(tmp_path, "a", RECORD)
    result = run("check", tmp_path / "a.spacy", "--strict")
    assert result.exit_code == 0
    for line in ("1  event_coref", "0  entity_coref", "2  Fire", "1  of 2", "No inconsistencies"):
        assert line in result.stdout


def test_check_finds_inconsistencies_and_shared_texts(tmp_path):
    place = {"role": "Place", "text": "A"}
    mentions = [{"text": "fire"}, {"text": "blaze", "subtype": "fire", "arguments": [place]}]
    faulty = RECORD | {
        "sentences": [[0, 14], [15, 31]],
        "meta": {"layers": ["event_triggers", "event_arguments"], "sentences": [[0, 14]]},
        "events": [{"subtype": "Fire", "mentions": mentions}, {"mentions": [{"text": "spread"}]}],
    }
    convert(tmp_path, "a", RECORD)
    convert(tmp_path, "b", faulty)
    result = run("check", tmp_path / "a.spacy", tmp_path / "b.spacy", "--json", "--strict")
    assert result.exit_code == 1
    assert set(json.loads(result.stdout)[str(tmp_path / "b.spacy")]["inconsistencies"]) == {
        f"text repeats a document of {tmp_path / 'a.spacy'}",
        "event_arguments is annotated without entity_mentions",
        "event_coref is present but not listed in meta.layers, so it is ignored",
        "trigger without a label",
        "trigger outside the annotated sentences",
        "event_coref chain of mixed labels",
        "argument that is no entity mention",
        "argument in another sentence than its trigger",
        "event_triggers label spelled in several ways",
    }
