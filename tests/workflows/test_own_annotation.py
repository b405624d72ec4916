"""The worked example of docs/training.md, run as it is written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path


def test_from_jsonl_to_a_working_model(tmp_path, pytestconfig):
    repository = pytestconfig.rootpath
    page = (repository / "docs" / "training.md").read_text(encoding="utf-8")
    commands = re.search(r"```sh\n(.*?)```", page, re.S)[1]
    for folder in ("examples", "configs", "workflows"):
        shutil.copytree(repository / folder, tmp_path / folder)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    finished = subprocess.run(
        ["sh", "-ec", commands],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    annotated = finished.stdout.rpartition("Recall")[2]
    assert re.search(r"Company\W+Voss Foods", annotated), finished.stdout
