"""Outputs that are folders: what may be replaced, and replacing it whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import typer


def check_model_folder(output: Path, *, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    if not all((output / name).is_file() for name in ("config.cfg", "meta.json")):
        raise typer.BadParameter(f"{output} exists, and is no pipeline. Name a new folder.")
    for path in inputs:
        if path.resolve().is_relative_to(output.resolve()):
            raise typer.BadParameter(f"{output} holds the input {path}. Name another folder.")
    if not overwrite:
        raise typer.BadParameter(f"{output} exists. Add --overwrite to replace it.")


def check_example_output(output: Path | None, format: str, *, overwrite: bool) -> None:
    if format == "brat":
        if output is None or output.is_file() or (output.is_dir() and any(output.iterdir())):
            raise typer.BadParameter(
                "brat has two files for each text. Name a new folder for them."
            )
    elif output and output.is_dir():
        raise typer.BadParameter(f"{output} is a folder. Name a file.")
    elif output and output.is_file() and not overwrite:
        raise typer.BadParameter(f"{output} exists. Add --overwrite to replace it.")


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """The path to write, whose entries take the place of those of `output` if all goes well."""
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output, prefix=".") as folder:
        new, old = Path(folder, "new"), Path(folder, "old")
        yield new
        old.mkdir()
        for entry in list(new.iterdir()):
            if (output / entry.name).exists():
                (output / entry.name).rename(old / entry.name)
            entry.rename(output / entry.name)
