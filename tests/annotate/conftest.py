import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest
import spacy

from spacy_eventcoref.cli import app
from tests.annotate import keywords

REPOSITORY = Path(__file__).parents[2]
STORY = "Rebels attacked the town. The attack killed nine."


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keywords")
    nlp = spacy.blank("en")
    for name in ("eventcoref_sentences", "sentencizer", "keyword_events"):
        nlp.add_pipe(name)
    nlp.to_disk(folder / "model")
    # Other processes find the factory by an entry point, as they would a user's own.
    package = folder / "keywords-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: keywords\nVersion: 1\n")
    (package / "entry_points.txt").write_text(
        f"[spacy_factories]\nkeyword_events = {keywords.__name__}:make_keyword_events\n"
    )
    return folder / "model"


@dataclass
class Finished:
    code: int
    stdout: bytes
    err: str

    @property
    def out(self):
        return self.stdout.decode()

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def ids(self):
        return [record["id"] for record in self.records]


@pytest.fixture
def command(model, tmp_path, monkeypatch, capfdbinary):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    # The command limits threads through the environment.
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def run(name, *arguments, stdin=b""):
        Path(".stdin").write_bytes(stdin)
        with Path(".stdin").open() as file, pytest.raises(SystemExit) as stopped:
            monkeypatch.setattr(sys, "stdin", file)
            app([name, "--model", str(model), *map(str, arguments)])
        out, err = capfdbinary.readouterr()
        return Finished(stopped.value.code, out, err.decode())

    return run


@pytest.fixture
def annotate(command):
    return partial(command, "annotate")


@pytest.fixture
def link(command):
    return partial(command, "link")


@pytest.fixture
def spawn(model, tmp_path):
    """Start a Python module in a process group of its own, which ends with the test."""
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(model.parent), str(REPOSITORY)]),
        "KEYWORDS_FOLDER": str(tmp_path),
        "TMPDIR": str(tmp_path),
    }
    started = []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [sys.executable, "-m", *map(str, arguments)]
        started.append(
            subprocess.Popen(
                command, cwd=tmp_path, env=environment, text=True, start_new_session=True, **options
            )
        )
        return started[-1]

    yield start
    for process in started:
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, 9)


def write_corpus(path, texts):
    lines = [json.dumps({"id": f"d{n}", "text": text}) + "\n" for n, text in enumerate(texts)]
    Path(path).write_text("".join(lines))


def wait_for(condition):
    """The condition's first true value. The limit is only there to end a broken test."""
    for _ in range(15_000):
        if value := condition():
            return value
        time.sleep(0.02)
    raise AssertionError("it never happened")
