"""Run `spacy assemble` on a config, with its base pipeline fetched if need be."""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config

from spacy_eventcoref.hub import base_pipeline

from .script import run


def main(
    config: Annotated[Path, typer.Argument(exists=True)],
    output: Path,
    train: Annotated[str, typer.Argument(help=".spacy files, with commas between them.")],
    dev: Annotated[str, typer.Argument(help="The same, for tuning.")],
    cache: Annotated[Path | None, typer.Option(help="Keep parses here between runs.")] = None,
    seed: int = 0,
    network: Annotated[Path | None, typer.Option(help="For a config with paths.network.")] = None,
) -> None:
    """Fit and tune the pipeline of CONFIG, and save it in OUTPUT."""
    overrides = {
        "paths.base": base_pipeline(load_config(config)["paths"]["base"]),
        "paths.train": train,
        "paths.dev": dev,
        "paths.cache": cache or "null",
        "system.seed": seed,
    }
    if network:
        overrides["paths.network"] = network
    options = [f"--{name}={value}" for name, value in overrides.items()]
    command = [sys.executable, "-m", "spacy", "assemble", str(config), str(output), "--verbose"]
    raise typer.Exit(subprocess.run([*command, *options], check=False).returncode)


if __name__ == "__main__":
    run(main)
