"""Run `spacy assemble` on a config, with its base pipeline fetched if need be."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_eventcoref.training.assembling import assemble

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
    raise typer.Exit(assemble(config, output, train, dev, cache=cache, seed=seed, network=network))


if __name__ == "__main__":
    run(main)
