"""A run never writes an input, and never reads an output."""

import os
import shutil
from pathlib import Path

import pytest

from .conftest import STORY

FORMATS = ["text", "jsonl", "csv", "html", "tbf", "conll", "spacy"]


@pytest.fixture(autouse=True)
def news(annotate):
    Path("news/more").mkdir(parents=True)
    for name in ("news/a.txt", "news/more/b.txt"):
        Path(name).write_text(STORY)


@pytest.mark.parametrize("flag", ["--overwrite", "--resume"])
@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_a_file_in_an_input_folder_is_not_replaced(annotate, flag, link):
    output = Path("news/more/b.txt").absolute()
    if link:
        link(output, "other.txt")
    finished = annotate("news", "-o", "other.txt" if link else output, flag)
    assert finished.code == 2 and "b.txt is an input too" in finished.err
    assert output.read_text() == STORY


def test_an_input_that_took_the_name_of_an_output_is_an_input(annotate):
    annotate("news", "-o", "news/c.txt")
    Path("news/c.txt").write_text(STORY)
    assert annotate("news", "-o", "news/c.txt", "--overwrite").code == 2
    assert "news/c.txt" in annotate("news", "--format", "jsonl").ids


def test_the_model_is_not_replaced(annotate, model):
    shutil.copytree(model, "model")
    assert annotate("news", "--model", "model", "-o", "model/meta.json", "--overwrite").code == 2


@pytest.mark.parametrize("source", ["news", "news/a.txt"])
def test_appending_to_an_input_is_refused(spawn, model, source):
    with Path("news/a.txt").open("a") as stdout:
        run = spawn("spacy_eventcoref", "annotate", "--model", model, source, stdout=stdout)
    assert run.wait() == 2 and Path("news/a.txt").read_text() == STORY


@pytest.mark.parametrize("has_journal", [True, False])
@pytest.mark.parametrize("zipped", ["", ".gz"])
@pytest.mark.parametrize("format", FORMATS)
def test_an_earlier_output_is_passed_over_aloud(annotate, format, zipped, has_journal):
    name = f"events.{format}{zipped}"
    assert annotate("news", "-o", f"news/{name}").code == 0
    if not has_journal:
        Path(f"news/.{name}.journal").unlink()
    finished = annotate("news", "--format", "jsonl")
    assert (finished.code, finished.ids) == (0, ["news/a.txt", "news/more/b.txt"])
    assert f"{name} is the output of an earlier run" in finished.err
    assert annotate("news", "-o", f"news/{name}", "--overwrite").code == 0


def test_an_earlier_output_is_read_when_it_is_named(annotate):
    annotate("news", "-o", "events.jsonl")
    assert annotate("events.jsonl", "--format", "jsonl").ids == ["news/a.txt", "news/more/b.txt"]


def test_a_run_that_was_killed_in_its_first_document_resumes(annotate):
    annotate("news", "-o", "news/o.jsonl")
    output, journal = Path("news/o.jsonl"), Path("news/.o.jsonl.journal")
    whole = output.read_bytes()
    output.write_bytes(whole[:60])
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:2]))
    assert annotate("news", "-o", output, "--resume").code == 0
    assert output.read_bytes() == whole


@pytest.mark.skipif(os.name != "posix", reason="uses a named pipe")
def test_a_pipe_in_a_folder_is_not_waited_for(annotate):
    os.mkfifo("news/pipe")
    finished = annotate("news", "--format", "jsonl")
    assert len(finished.ids) == 2 and "pipe is a pipe or a device" in finished.err
