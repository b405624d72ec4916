"""`eventcoref train`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from .folders import check_model_folder, replacing
from .reporting import tell


def _print_config(wanted: bool) -> None:
    if wanted:
        from ..training.assembling import DEFAULT_CONFIG

        typer.echo(DEFAULT_CONFIG.read_text(encoding="utf-8"), nl=False)
        raise typer.Exit


def train(
    corpus: Annotated[
        str, typer.Argument(metavar="TRAIN", help=".spacy files, with commas between them.")
    ],
    dev: Annotated[str, typer.Argument(help="The same, for tuning.")],
    output: Annotated[Path, typer.Argument(help="The folder for the pipeline.")],
    config: Annotated[
        Path | None,
        typer.Option(exists=True, help="By default, one for the layers that TRAIN annotates."),
    ] = None,
    cache: Annotated[Path | None, typer.Option(help="Keep parses here between runs.")] = None,
    seed: int = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace OUTPUT.")] = False,
    print_config: Annotated[
        bool,
        typer.Option(
            "--print-config",
            callback=_print_config,
            is_eager=True,
            help="Print a config to start from, and exit.",
        ),
    ] = False,
) -> None:
    """Train a new pipeline on a corpus. It knows only the corpus's labels: see also teach."""
    check_model_folder(output, overwrite=overwrite)

    from spacy.vocab import Vocab

    from ..doc.groups import annotated_layers
    from ..formats.files import read_docs
    from ..training.assembling import assemble, default_config

    with TemporaryDirectory() as scratch:
        if config is None:
            docs = (doc for path in corpus.split(",") for doc in read_docs(path.strip(), Vocab()))
            config = Path(scratch, "config.cfg")
            layers = {layer for doc in docs for layer in annotated_layers(doc)}
            default_config(layers).to_disk(config, interpolate=False)
        with replacing(output) as folder:
            if code := assemble(config, folder, corpus, dev, cache=cache, seed=seed):
                raise typer.Exit(code)
    tell(f"Saved in {output}.")
