"""`eventcoref annotate`."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from ..errors import EventCorefError, InputError, ModelError
from .reporting import EXIT_FAILED, EXIT_INTERRUPTED, tell

if TYPE_CHECKING:
    from ..annotate.input_files import InputFiles
    from ..annotate.job import Job
    from ..annotate.outputs import IfExists, Output
    from ..annotate.workers import Workers

_DASH = Path("-")
_CONTINUE = "Add --resume to the same command to continue."

Format = Literal["text", "jsonl", "csv", "html", "tbf", "tbf-kbp", "conll", "spacy"]
InputFormat = Literal["text", "html", "markdown", "jsonl", "csv"]

_SUFFIXES: dict[str, Format] = {
    f".{format}": format for format in get_args(Format) if format.isalpha()
}
_SUFFIXES |= {".json": "jsonl", ".ndjson": "jsonl", ".htm": "html", ".txt": "text", "": "text"}


def annotate(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH|-]...",
            help="Text, HTML, Markdown, JSONL or CSV files, gzipped or not; folders; or stdin.",
            readable=False,
        ),
    ] = None,
    model: Annotated[
        str, typer.Option(help="'en', 'en_trf', or the path of a trained pipeline.")
    ] = "en",
    format: Annotated[
        Format | None,
        typer.Option(help="By default the suffix of --output tells; with none, text."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A file instead of stdout.", dir_okay=False, readable=False
        ),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace --output.")] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Continue the run that was writing --output.")
    ] = False,
    input_format: Annotated[
        InputFormat | None, typer.Option(help="By default the suffix or the first lines tell.")
    ] = None,
    text_field: Annotated[
        str, typer.Option(help="JSONL, CSV: where the text is, as in body or article.text.")
    ] = "text",
    id_field: Annotated[
        str | None, typer.Option(help="JSONL, CSV: where the id is.  [default: id, if any]")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Where it cannot be detected.")] = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, help="Worker processes, of one thread each.")
    ] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster's workers.")
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Download nothing.")] = False,
    worker_timeout: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS",
            min=1,
            help="How long to wait while the cluster has no worker.  [default: 60; 900 at first]",
        ),
    ] = None,
) -> None:
    """Find the events of each document, with their mentions and participants."""
    from ..annotate.input_files import InputFiles
    from ..annotate.input_records import FieldNames
    from ..annotate.job import Job

    output = None if output == _DASH else output
    paths = paths or [_DASH]
    format = format or _format_of(output)
    is_file = output is not None and not _is_stream(output)
    if resume and (overwrite or not is_file):
        raise typer.BadParameter("--resume needs a file as --output, and no --overwrite.")
    if scheduler and jobs > 1:
        raise typer.BadParameter("Give --jobs or --scheduler, not both.")
    if format == "spacy" and output is None and sys.stdout.isatty():
        raise typer.BadParameter("--format spacy is binary. Name a file with --output.")
    _check_encoding(encoding)
    if _DASH in paths and sys.stdin.isatty():
        tell("Type or paste a text, then press Ctrl-D on a new line.")

    written = output or _redirected_stdout()
    inputs = InputFiles(paths, input_format, FieldNames(text_field, id_field), encoding, written)
    job = Job.of(model, format, offline=offline)
    _refuse_to_write_an_input(inputs, job)
    if_exists: IfExists = "resume" if resume else "overwrite" if overwrite else "refuse"
    with closing(_open_output(output, job, if_exists if is_file else None)) as destination:
        hire = partial(_hire, jobs, scheduler, worker_timeout)
        _run(job, inputs, destination, output if is_file else None, hire)


def _format_of(output: Path | None) -> Format:
    suffix = Path(output.name.lower().removesuffix(".gz")).suffix if output else ""
    if output and suffix not in _SUFFIXES and not _is_stream(output):
        known = ", ".join(sorted(filter(None, _SUFFIXES)))
        raise typer.BadParameter(
            f"{suffix} names no format that can be written. Use one of {known}, or give --format. "
            "Spreadsheets open .csv.",
            param_hint="--output",
        )
    return _SUFFIXES.get(suffix, "text")


def _is_stream(path: Path) -> bool:
    """A device, a named pipe, or a name such as /dev/stdout that stands for an open file."""
    if path.is_symlink() and path.is_relative_to("/dev"):
        return True
    return path.exists() and not path.is_file()


def _refuse_to_write_an_input(inputs: "InputFiles", job: "Job") -> None:
    model = [Path(job.model)] if job.model_stamp else []
    if path := replace(inputs, paths=[*inputs.paths, *model]).find_output():
        name = "Standard input" if path == _DASH else path
        raise typer.BadParameter(
            f"{name} is an input too. Write to another file.", param_hint="--output"
        )


def _redirected_stdout() -> os.stat_result | None:
    with suppress(OSError):
        status = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(status.st_mode):
            return status
    return None


def _check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        message = f"{encoding!r} is no known encoding. Try utf-8 or cp1252."
        raise typer.BadParameter(message, param_hint="--encoding") from None


def _open_output(path: Path | None, job: "Job", if_exists: "IfExists | None") -> "Output":
    from ..annotate.outputs import FileOutput, Output

    if path is None or if_exists is None:
        return Output(path, job.format)
    return FileOutput(path, job.format, if_exists, {"model": job.model})


def _hire(jobs: int, scheduler: str | None, worker_timeout: int | None) -> "Workers":
    from ..annotate.cluster import Cluster
    from ..annotate.processes import Processes
    from ..annotate.workers import Workers

    if scheduler:
        return Cluster(scheduler, worker_timeout)
    return Processes(jobs) if jobs > 1 else Workers()


def _run(
    job: "Job",
    inputs: "InputFiles",
    output: "Output",
    file: Path | None,
    hire: Callable[[], "Workers"],
) -> None:
    from tqdm import tqdm

    from ..annotate.run import Run

    # Results on the terminal are their own sign of progress.
    shows_progress = sys.stderr.isatty() and (file is not None or not sys.stdout.isatty())
    bar = tqdm(unit=" documents", leave=False, disable=not shows_progress, smoothing=0.05)

    def tell_above_bar(message: str) -> None:
        bar.clear()
        tell(message)

    run = Run(job, output, tell_above_bar, bar.update)
    try:
        with bar:
            run.go(inputs, hire)
    except KeyboardInterrupt:
        if not (file and run.has_begun):
            raise
        tell(f"Interrupted. {_CONTINUE}")
        raise typer.Exit(EXIT_INTERRUPTED) from None
    except EventCorefError as error:
        if not (file and run.has_begun) or isinstance(error, InputError | ModelError):
            raise
        raise EventCorefError(f"{error} {_CONTINUE}") from None
    if run.has_begun and (file or run.failed):
        total = run.annotated + run.resumed
        earlier = f" ({run.resumed:,} of them earlier)" if run.resumed else ""
        target = f" into {file}" if file else ""
        failed = f"; {run.failed:,} failed" if run.failed else ""
        tell(f"Annotated {total:,} document{'s' * (total != 1)}{earlier}{target}{failed}.")
    if run.failed:
        raise typer.Exit(EXIT_FAILED)
