"""Run `spacy train` on the transformer config, on a GPU if there is one."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli.train import train as spacy_train
from spacy.util import load_config
from thinc.api import prefer_gpu

from spacy_eventcoref.hub import base_pipeline

from .script import run


def main(
    config: Annotated[Path, typer.Argument(exists=True)],
    output: Path,
    train: Annotated[str, typer.Argument(help=".spacy files, with commas between them.")],
    dev: Annotated[str, typer.Argument(help="The same, for choosing the best checkpoint.")],
    encoder: Annotated[str | None, typer.Option(help="A Hugging Face name or a folder.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="The number of updates.")] = None,
    seed: int = 0,
) -> None:
    """Fine-tune the pipeline of CONFIG, and save it in OUTPUT/model-best."""
    overrides = {
        "paths.base": str(base_pipeline(load_config(config)["paths"]["base"])),
        "paths.train": train,
        "paths.dev": dev,
        "paths.encoder": encoder,
        "system.seed": seed,
        "training.max_steps": steps,
        "training.eval_frequency": steps,
    }
    given = {name: value for name, value in overrides.items() if value is not None}
    spacy_train(config, output, use_gpu=0 if prefer_gpu() else -1, overrides=given)


if __name__ == "__main__":
    run(main)
