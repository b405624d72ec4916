"""Files that commit 51e1715 wrote, one of every format. Never regenerate them.

The pipeline has the default scorers, and a tiny parser and encoder of its own. `killed` holds runs
of `eventcoref annotate` over `input.jsonl` that died while they wrote the third document.
"""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import DocBin

import spacy_eventcoref

from .holding import assert_holds

SAVED = Path(__file__).parent / "release_51e1715"
RECORDS = list(srsly.read_jsonl(SAVED / "records.jsonl"))


@pytest.fixture(scope="module")
def nlp():
    return spacy_eventcoref.load(SAVED / "pipeline")


def read(path):
    return list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))


def records(docs):
    return [doc._.eventcoref.to_dict() for doc in docs]


def test_the_pipeline_gives_the_records_that_it_gave(nlp):
    unpinned = RECORDS[:2]
    assert_holds(records(nlp.pipe(record["text"] for record in unpinned)), unpinned)
    weights = nlp.get_pipe("joint_mln").weights
    assert (weights["trigger_bias"], weights["no_purchases_of_note"]) == (-0.05, 0.5)


def test_the_docs_and_the_records_open_whole(nlp):
    assert_holds(records(read(SAVED / "scored.spacy")), RECORDS)
    assert_holds(records(spacy_eventcoref.from_dict(nlp.vocab, x) for x in RECORDS), RECORDS)


def test_the_saved_scores_and_pins_can_be_solved_again(nlp):
    docs, solve = read(SAVED / "scored.spacy"), nlp.get_pipe("joint_mln")
    assert_holds(records(map(solve, docs)), RECORDS)
    pinned = docs[2]._.eventcoref
    pinned.unpin(pinned.events[0].mentions[0])
    (event,) = solve(docs[2])._.eventcoref.events
    assert [mention.trigger.text for mention in event.mentions] == ["bought", "purchase"]


def subtypes_in(path):
    if path.suffix == ".csv":
        return [row["subtype"] for row in csv.DictReader(path.read_text("utf-8").splitlines())]
    found = records(read(path)) if path.suffix == ".spacy" else srsly.read_jsonl(path)
    return [event["subtype"] for record in found for event in record["events"]]


@pytest.mark.parametrize("name", ["events.jsonl", "events.csv", "events.spacy"])
def test_a_killed_run_resumes(name, tmp_path):
    # The journals name the model as an installed package, since a folder's path would differ.
    (tmp_path / "saved_pipeline-1.dist-info").mkdir()
    (tmp_path / "saved_pipeline-1.dist-info" / "METADATA").write_text("Name: saved_pipeline\n")
    (tmp_path / "saved_pipeline.py").write_text(
        f"import spacy\nload = lambda **options: spacy.load({str(SAVED / 'pipeline')!r}, **options)"
    )
    output = shutil.copytree(SAVED / "killed", tmp_path / "run") / name
    command = [sys.executable, "-m", "spacy_eventcoref", "annotate", SAVED / "input.jsonl"]
    command += ["--model", "saved_pipeline", "--output", output, "--resume"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert "3 documents (2 of them earlier)" in finished.stderr
    assert subtypes_in(output) == ["Attack", "Die", "Attack", "Buy"]
