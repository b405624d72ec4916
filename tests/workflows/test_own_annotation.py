"""The worked examples of docs/training.md, run as they are written and outside the clone."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def run_example(tmp_path, pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "training.md").read_text(encoding="utf-8")
    shutil.copytree(pytestconfig.rootpath / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(heading):
        commands = re.search(rf"## {heading}\n.*?```sh\n(.*?)```", page, re.S)[1]
        finished = subprocess.run(
            ["sh", "-ec", commands],
            cwd=tmp_path,
            env={**os.environ, "PATH": path, "PYTHONPATH": ""},
            capture_output=True,
            text=True,
        )
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    return run


def test_teaching_and_suggesting(run_example, tmp_path):
    printed = run_example("Teach a type")
    assert re.search(r"^Dividend +12 +\d+% +\d+%", printed, re.M), printed
    assert "Company: Halden Mining" in printed
    suggested = [json.loads(line) for line in (tmp_path / "next.jsonl").read_text().splitlines()]
    assert [record["meta"]["subtypes"] for record in suggested] == [["Buyback", "Dividend"]] * 3


def test_from_jsonl_to_a_working_model(run_example, tmp_path, pytestconfig):
    printed = run_example("Full training")
    assert re.search(r"Company\W+Voss Foods", printed.rpartition("Recall")[2]), printed
    in_the_clone = pytestconfig.rootpath / "configs" / "custom.cfg"
    assert (tmp_path / "custom.cfg").read_text() == in_the_clone.read_text()
