"""Get spaCy's base pipelines ahead of their first use."""

from typing import Annotated

import typer

from spacy_eventcoref.hub import base_pipeline

from .script import run


def main(names: Annotated[list[str], typer.Argument(help="Such as en_core_web_md.")]) -> None:
    """Print each pipeline's folder, downloading it if it is neither installed nor cached."""
    for name in names:
        typer.echo(base_pipeline(name))


if __name__ == "__main__":
    run(main)
