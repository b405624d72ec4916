"""Build the wheels of this library and of a trained pipeline, and check that they are enough."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import distribution
from importlib.metadata import version as installed_version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.util import get_minor_version_range

from ..errors import EventCorefError, ModelError

_LIBRARY = "spacy-eventcoref"
_PACKAGE = Path(__file__).parents[1]
_DESCRIPTIONS = re.compile(r".*\.dist-info/(METADATA|WHEEL|entry_points\.txt|licenses/.*)")
_SAMPLE = "Rebels attacked the town on Monday. The attack killed two guards."
_CHINESE_SAMPLE = "叛军周一袭击了这座小镇。袭击造成两名警卫死亡。"
_TRIAL = """
import sys, spacy
nlp = spacy.load(sys.argv[1])
events = nlp(sys.argv[2])._.eventcoref.events
print(f"{sys.argv[1]} loads ({', '.join(nlp.pipe_names)}) and finds {len(events)} events.")
"""


def package_meta(
    pipeline: Path, name: str, version: str | None, extras: list[str]
) -> dict[str, Any]:
    if not (pipeline / "meta.json").is_file():
        raise ModelError(f"{pipeline} has no meta.json. Name a folder such as model-best.")
    meta = json.loads((pipeline / "meta.json").read_text(encoding="utf-8"))
    if not re.fullmatch(r"\w+", name, re.ASCII):
        raise EventCorefError(f"{name!r} cannot name a package. Use letters, digits and _.")
    library_version = installed_version(_LIBRARY)
    if (pipeline / "tokenizer" / "pkuseg_model").is_dir():
        extras = sorted({*extras, "zh"})
    # spaCy finds this requirement by itself only when the library is not an editable install.
    library = _LIBRARY + (f"[{','.join(extras)}]" if extras else "")
    requirement = library + get_minor_version_range(library_version)
    return {
        **meta,
        "name": name.removeprefix(f"{meta['lang']}_"),
        "version": version or library_version,
        "requirements": [*meta.get("requirements", []), requirement],
    }


@dataclass
class Packager:
    output: Path
    tell: Callable[[str], None]

    def build_library(self) -> None:
        """From its installed files, so that no clone is needed."""
        self.output.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as folder:
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(_PACKAGE, Path(folder, _PACKAGE.name), ignore=ignored)
            for file in distribution(_LIBRARY).files or ():
                if _DESCRIPTIONS.fullmatch(file.as_posix()):
                    Path(folder, file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(str(file.locate()), Path(folder, file))
            self._call(
                "Building the library's wheel", "-m", "wheel", "pack", folder, "-d", self.output
            )

    def build_model(self, pipeline: Path, meta: dict[str, Any]) -> Path:
        with TemporaryDirectory() as folder:
            meta_path = Path(folder, "meta.json")
            meta_path.write_text(json.dumps(meta), encoding="utf-8")
            arguments = pipeline, folder, "--meta-path", meta_path, "--build", "wheel"
            self._call("Building the model's wheel", "-m", "spacy", "package", *arguments)
            (wheel,) = Path(folder).glob("*/dist/*.whl")
            return Path(shutil.copy(wheel, self.output))

    def check_install(self, model: str, version: str) -> None:
        """Only the two wheels and their declared requirements: an empty cache, and no downloads."""
        with TemporaryDirectory() as folder:
            venv.create(Path(folder, "venv"), with_pip=True)
            python = Path(folder, "venv", "Scripts" if os.name == "nt" else "bin", "python")
            wanted = f"{model}=={version}"
            install = "-I", "-m", "pip", "install", "--find-links", self.output, wanted
            self._call("Installing both in a clean environment", *install, python=python)
            caches = dict.fromkeys(
                ("EVENTCOREF_CACHE", "HF_HOME", "HF_HUB_CACHE"), f"{folder}/cache"
            )
            settings = {**caches, "EVENTCOREF_OFFLINE": "1", "HF_HUB_OFFLINE": "1"}
            # -I keeps the repository and PYTHONPATH out of reach.
            trial = (
                "-I",
                "-c",
                _TRIAL,
                model,
                _CHINESE_SAMPLE if model.startswith("zh_") else _SAMPLE,
            )
            self.tell(
                self._call("Loading the model offline", *trial, python=python, **settings).strip()
            )

    def _call(
        self,
        step: str,
        *arguments: str | Path,
        python: str | Path = sys.executable,
        **environment: str,
    ) -> str:
        self.tell(f"{step}.")
        finished = subprocess.run(
            [python, *arguments],
            env={**os.environ, **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        if finished.returncode:
            raise EventCorefError(f"{step} failed:\n{finished.stdout}")
        return finished.stdout
