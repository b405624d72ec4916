"""A run stopped at any moment continues to the very output of one that was not."""

import random
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_eventcoref.annotate.outputs import FileOutput

from .conftest import STORY, write_corpus
from .keywords import KeywordEvents

TEXTS = [STORY, "Nothing.", "RAISE", "He killed.", STORY]


@pytest.mark.parametrize("name", ["o.txt", "o.jsonl", "o.csv", "o.html", "o.tbf", "o.conll.gz"])
def test_both_files_may_end_anywhere(annotate, name):
    write_corpus("a.jsonl", TEXTS)
    annotate("a.jsonl", "-o", name)
    output, journal = Path(name), Path(f".{name}.journal")
    whole, entries = output.read_bytes(), journal.read_bytes()
    settings = entries.index(b"\n") + 1
    chance = random.Random(0)
    cuts = [(0, settings), (len(whole), settings), (0, len(entries)), (len(whole), len(entries))]
    cuts += [
        (chance.randint(0, len(whole)), chance.randint(settings, len(entries))) for _ in range(12)
    ]
    for output_end, journal_end in cuts:
        output.write_bytes(whole[:output_end])
        journal.write_bytes(entries[:journal_end])
        finished = annotate("a.jsonl", "-o", name, "--resume")
        assert (output.read_bytes(), journal.read_bytes()) == (whole, entries)
        assert finished.code == 1 and finished.err.count("id 'd2'") == 1


@pytest.mark.parametrize("name", ["o.jsonl", "o.spacy"])
def test_ctrl_c_then_resume_does_only_the_rest(annotate, monkeypatch, name):
    write_corpus("a.jsonl", [f"{number} attacked" for number in range(5)])
    annotate("a.jsonl", "-o", f"whole-{name}")
    seen, call = [], KeywordEvents.__call__

    def interrupted_once(self, doc):
        seen.append(doc[0].text)
        if len(seen) == 4:
            raise KeyboardInterrupt
        return call(self, doc)

    monkeypatch.setattr(KeywordEvents, "__call__", interrupted_once)
    stopped = annotate("a.jsonl", "-o", name)
    assert stopped.code == 130
    assert stopped.err == "Interrupted. Add --resume to the same command to continue.\n"
    assert "or --resume" in annotate("a.jsonl", "-o", name).err
    finished = annotate("a.jsonl", "-o", name, "--resume")
    assert finished.err == f"Annotated 5 documents (3 of them earlier) into {name}.\n"
    assert "".join(seen) == "012334"
    assert Path(name).read_bytes() == Path(f"whole-{name}").read_bytes()
    assert [path.name for path in Path().glob(f".{name}*")] == [f".{name}.journal"]


@pytest.mark.parametrize("format", ["csv", "spacy"])
def test_resume_starts_a_new_run_and_takes_up_added_documents(annotate, format):
    texts = ["", STORY, "RAISE", " ", "Zoë killed.", "", STORY]
    for done, count in pairwise([0, 2, 2, 6, 7]):
        write_corpus("a.jsonl", texts[:count])
        finished = annotate("a.jsonl", "-o", f"o.{format}", "--resume")
        assert (f"({done - (done > 2)} of them earlier)" in finished.err) == bool(done)
        assert Path(f"o.{format}").read_bytes() == annotate("a.jsonl", "--format", format).stdout
        assert [path.name for path in Path().glob(".o.*")] == [f".o.{format}.journal"]


def another_docbin(count):
    DocBin(docs=[spacy.blank("en")(STORY)] * count).to_disk("o.spacy")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda: edit("a.jsonl"), [], "has changed at a.jsonl, line 1"),
        (lambda: write_corpus("a.jsonl", [STORY]), [], "has become shorter"),
        (lambda: None, ["--model", "en"], "begun with the model"),
        (lambda: another_docbin(0), [], "o.spacy was changed"),
        (lambda: another_docbin(1), [], "o.spacy was changed"),
        (lambda: another_docbin(9), [], "o.spacy was changed"),
        (lambda: Path("o.spacy").write_text("mine"), [], "o.spacy was changed"),
    ],
)
def test_a_finished_docbin_is_left_alone_when_in_doubt(annotate, change, options, message):
    write_corpus("a.jsonl", [STORY] * 2)
    annotate("a.jsonl", "-o", "o.spacy")
    change()
    before = {path: path.read_bytes() for path in Path().glob("*o.spacy*")}
    finished = annotate("a.jsonl", "-o", "o.spacy", "--resume", *options)
    assert finished.code == 1 and message in finished.err
    assert {path: path.read_bytes() for path in Path().glob("*o.spacy*")} == before


def edit(name):
    Path(name).write_bytes(Path(name).read_bytes().replace(b"Rebels", b"Troops"))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (None, [], "o.jsonl exists. Add --overwrite"),
        (None, ["--resume", "--format", "tbf"], "begun with the format jsonl, not tbf"),
        (None, ["--resume", "--model", "en"], "begun with the model"),
        (lambda: edit("a.jsonl"), ["--resume"], "has changed at a.jsonl, line 1"),
        (lambda: write_corpus("a.jsonl", [STORY]), ["--resume"], "has become shorter"),
        (lambda: edit("o.jsonl"), ["--resume"], "o.jsonl was changed"),
        (lambda: Path(".o.jsonl.journal").unlink(), ["--resume"], "cannot be resumed"),
        (lambda: Path(".o.jsonl.journal").write_text("x\n"), ["--resume"], "is damaged"),
        (
            lambda: Path(".o.jsonl.journal").write_text('{"format_version":9,"settings":{}}\n'),
            ["--resume"],
            "format version 9",
        ),
    ],
)
def test_an_output_is_left_alone_when_in_doubt(annotate, change, options, message):
    write_corpus("a.jsonl", [STORY] * 2)
    annotate("a.jsonl", "-o", "o.jsonl")
    if change:
        change()
    before = Path("o.jsonl").read_bytes()
    finished = annotate("a.jsonl", "-o", "o.jsonl", *options)
    assert finished.code == 1 and message in finished.err and finished.err.count("\n") == 1
    assert Path("o.jsonl").read_bytes() == before
    assert annotate("a.jsonl", "-o", "o.jsonl", "--overwrite").code == 0


def test_two_runs_do_not_write_one_file(annotate):
    with closing(FileOutput(Path("o.jsonl"), "jsonl", "refuse", {})):
        assert "Another run is writing" in annotate("-o", "o.jsonl", "--resume").err
    assert annotate("-o", "o.jsonl").code == 0
