"""Build the wheels of this library and of a trained pipeline, and check that they are enough."""

import json
import os
import shutil
import subprocess
import sys
import venv
from importlib.metadata import version as installed_version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer
from spacy.util import get_minor_version_range

from spacy_eventcoref.cli.reporting import tell
from spacy_eventcoref.errors import EventCorefError, ModelError

from .script import run

_LIBRARY = "spacy-eventcoref"
_REPOSITORY = Path(__file__).parents[1]
_SAMPLE = "Rebels attacked the town on Monday. The attack killed two guards."
_TRIAL = """
import sys, spacy
nlp = spacy.load(sys.argv[1])
events = nlp(sys.argv[2])._.eventcoref.events
print(f"{sys.argv[1]} loads ({', '.join(nlp.pipe_names)}) and finds {len(events)} events.")
"""


def main(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline's folder.", exists=True)],
    name: Annotated[str, typer.Option(help="The model is named LANG_NAME.")] = "eventcoref",
    version: Annotated[str | None, typer.Option(help="By default, the library's.")] = None,
    extra: Annotated[
        list[str] | None, typer.Option(help="An extra that the model needs, such as wordnet.")
    ] = None,
    output: Annotated[Path, typer.Option(help="Where the wheels go.")] = Path("packages"),
    check: Annotated[
        bool, typer.Option(help="Install and load the wheels in a clean environment.")
    ] = True,
    credits: Annotated[
        Path | None, typer.Option(help="A JSON list of the data's sources, for meta.", exists=True)
    ] = None,
) -> None:
    """Build two wheels that install with `pip install --find-links OUTPUT LANG_NAME`."""
    meta = _package_meta(pipeline, name, version, extra or [])
    if credits:
        known = meta.get("sources") or []
        listed = json.loads(credits.read_text(encoding="utf-8"))
        meta["sources"] = [*known, *(source for source in listed if source not in known)]
    output.mkdir(parents=True, exist_ok=True)
    _call("Building the library's wheel", "-m", "build", "--wheel", "-o", output, _REPOSITORY)
    typer.echo(_build_model(pipeline, meta, output))
    if check:
        _check_install(f"{meta['lang']}_{meta['name']}", meta["version"], output)


def _package_meta(
    pipeline: Path, name: str, version: str | None, extras: list[str]
) -> dict[str, Any]:
    if not (pipeline / "meta.json").is_file():
        raise ModelError(f"{pipeline} has no meta.json. Name a folder such as model-best.")
    meta = json.loads((pipeline / "meta.json").read_text(encoding="utf-8"))
    library_version = installed_version(_LIBRARY)
    # spaCy finds this requirement by itself only when the library is not an editable install.
    library = _LIBRARY + (f"[{','.join(extras)}]" if extras else "")
    requirement = library + get_minor_version_range(library_version)
    return {
        **meta,
        "name": name.removeprefix(f"{meta['lang']}_"),
        "version": version or library_version,
        "requirements": [*meta.get("requirements", []), requirement],
    }


def _build_model(pipeline: Path, meta: dict[str, Any], output: Path) -> Path:
    with TemporaryDirectory() as folder:
        meta_path = Path(folder, "meta.json")
        meta_path.write_text(json.dumps(meta), encoding="utf-8")
        arguments = pipeline, folder, "--meta-path", meta_path, "--build", "wheel"
        _call("Building the model's wheel", "-m", "spacy", "package", *arguments)
        (wheel,) = Path(folder).glob("*/dist/*.whl")
        return Path(shutil.copy(wheel, output))


def _check_install(model: str, version: str, wheels: Path) -> None:
    """Only the two wheels and their declared requirements: an empty cache, and no downloads."""
    with TemporaryDirectory() as folder:
        venv.create(Path(folder, "venv"), with_pip=True)
        python = Path(folder, "venv", "Scripts" if os.name == "nt" else "bin", "python")
        install = "-I", "-m", "pip", "install", "--find-links", wheels, f"{model}=={version}"
        _call("Installing both in a clean environment", *install, python=python)
        caches = dict.fromkeys(("EVENTCOREF_CACHE", "HF_HOME", "HF_HUB_CACHE"), f"{folder}/cache")
        settings = {**caches, "EVENTCOREF_OFFLINE": "1", "HF_HUB_OFFLINE": "1"}
        # -I keeps the repository and PYTHONPATH out of reach.
        trial = "-I", "-c", _TRIAL, model, _SAMPLE
        tell(_call("Loading the model offline", *trial, python=python, **settings).strip())


def _call(
    step: str, *arguments: str | Path, python: str | Path = sys.executable, **environment: str
) -> str:
    tell(f"{step}.")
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


if __name__ == "__main__":
    run(main)
