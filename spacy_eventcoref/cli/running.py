"""What `annotate` and `link` check and set up before they read anything."""

import os
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeVar

import typer

if TYPE_CHECKING:
    from ..annotate.input_files import InputFiles
    from ..annotate.job import Job
    from ..annotate.workers import Workers

DASH: Final = Path("-")

_Format = TypeVar("_Format", bound=str)


def format_of(output: Path | None, suffixes: Mapping[str, _Format], default: _Format) -> _Format:
    suffix = Path(output.name.lower().removesuffix(".gz")).suffix if output else ""
    if output and suffix not in suffixes and not is_stream(output):
        known = ", ".join(sorted(filter(None, suffixes)))
        raise typer.BadParameter(
            f"{suffix} names no format that can be written. Use one of {known}, or give --format. "
            "Spreadsheets open .csv.",
            param_hint="--output",
        )
    return suffixes.get(suffix, default)


def is_stream(path: Path) -> bool:
    """A device, a named pipe, or a name such as /dev/stdout that stands for an open file."""
    if path.is_symlink() and path.is_relative_to("/dev"):
        return True
    return path.exists() and not path.is_file()


def redirected_stdout() -> os.stat_result | None:
    with suppress(OSError):
        status = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(status.st_mode):
            return status
    return None


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        message = f"{encoding!r} is no known encoding. Try utf-8 or cp1252."
        raise typer.BadParameter(message, param_hint="--encoding") from None


def hire(jobs: int, scheduler: str | None = None, worker_timeout: int | None = None) -> "Workers":
    from ..annotate.cluster import Cluster
    from ..annotate.processes import Processes
    from ..annotate.workers import Workers

    if scheduler:
        return Cluster(scheduler, worker_timeout)
    return Processes(jobs) if jobs > 1 else Workers()


def refuse_to_write_an_input(inputs: "InputFiles", job: "Job") -> None:
    model = [Path(job.model)] if job.model_stamp else []
    if path := replace(inputs, paths=[*inputs.paths, *model]).find_output():
        name = "Standard input" if path == DASH else path
        raise typer.BadParameter(
            f"{name} is an input too. Write to another file.", param_hint="--output"
        )
