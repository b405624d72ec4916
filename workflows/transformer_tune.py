"""Tune a fine-tuned pipeline's thresholds on dev, and add joint inference."""

from pathlib import Path
from typing import Annotated, Final

import typer
from spacy.util import load_config
from thinc.api import prefer_gpu

import spacy_eventcoref
from spacy_eventcoref.pipeline.layer import LayerComponent
from spacy_eventcoref.training.corpus import Corpus
from spacy_eventcoref.training.fitting import retune

from .script import run

# It names the weights to tune, so that both CASIE pipelines get the same network.
CASIE_CONFIG: Final = Path(__file__).parents[1] / "configs" / "casie.cfg"


def main(
    model: Path,
    output: Path,
    dev: Annotated[str, typer.Argument(help=".spacy files, with commas between them.")],
    solves: Annotated[int, typer.Option(help="The budget for the network's weights.")] = 6000,
) -> None:
    """Tune MODEL on DEV, and save it in OUTPUT."""
    prefer_gpu()
    nlp, reader = spacy_eventcoref.load(model), Corpus(dev)
    for name, component in nlp.pipeline:
        if isinstance(component, LayerComponent):
            retune(component, nlp, reader)
            typer.echo(f"{name}: {component.tuned or component.settings}", err=True)
    joint = nlp.get_pipe("joint_mln") if nlp.has_pipe("joint_mln") else nlp.add_pipe("joint_mln")
    steps = load_config(CASIE_CONFIG)["initialize"]["components"]["joint_mln"]["steps"]
    joint.initialize(list, nlp=nlp, dev=reader, steps=steps, max_solves=solves)
    typer.echo(f"joint_mln: {joint.weights}", err=True)
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)


if __name__ == "__main__":
    run(main)
