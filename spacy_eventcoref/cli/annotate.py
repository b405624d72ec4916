"""`eventcoref annotate`."""

import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from ..doc.selection import Selection
from ..errors import EventCorefError, InputError, ModelError
from . import options
from .reporting import EXIT_FAILED, EXIT_INTERRUPTED, tell
from .running import (
    DASH,
    check_encoding,
    format_of,
    hire,
    is_stream,
    redirected_stdout,
    refuse_to_write_an_input,
)

if TYPE_CHECKING:
    from ..annotate.input_files import InputFiles
    from ..annotate.input_records import FieldNames
    from ..annotate.job import Job
    from ..annotate.outputs import IfExists, Output
    from ..annotate.workers import Workers

_CONTINUE = "Add --resume to the same command to continue."

Format = Literal["text", "jsonl", "csv", "html", "tbf", "tbf-kbp", "conll", "spacy"]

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
    model: options.Model = "en",
    format: Annotated[
        Format | None,
        typer.Option(help="By default the suffix of --output tells; with none, text."),
    ] = None,
    output: options.OutputPath = None,
    overwrite: options.Overwrite = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Continue the run that was writing --output.")
    ] = False,
    input_format: options.InputKind = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster's workers.")
    ] = None,
    offline: options.Offline = False,
    worker_timeout: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS",
            min=1,
            help="How long to wait while the cluster has no worker.  [default: 60; 900 at first]",
        ),
    ] = None,
    date_field: options.DateField = None,
    date_order: options.DateOrder = None,
    subtype: options.Subtypes = None,
    min_score: options.MinScore = 0.0,
    actual: options.Actual = False,
) -> None:
    """Find the events of each document, with their mentions and participants."""
    from ..annotate.earlier_outputs import lacks_details
    from ..annotate.input_files import InputFiles
    from ..annotate.input_records import FieldNames
    from ..annotate.job import Job

    output = None if output == DASH else output
    paths = paths or [DASH]
    format = format or format_of(output, _SUFFIXES, "text")
    is_file = output is not None and not is_stream(output)
    if resume and (overwrite or not is_file):
        raise typer.BadParameter("--resume needs a file as --output, and no --overwrite.")
    if scheduler and jobs > 1:
        raise typer.BadParameter("Give --jobs or --scheduler, not both.")
    if format == "spacy" and output is None and sys.stdout.isatty():
        raise typer.BadParameter("--format spacy is binary. Name a file with --output.")
    check_encoding(encoding)
    if DASH in paths and sys.stdin.isatty():
        tell("Type or paste a text, then press Ctrl-D on a new line.")

    written = output or redirected_stdout()
    names = FieldNames(text_field, id_field, date_field, date_order)
    inputs = InputFiles(paths, input_format, names, encoding, written)
    job = replace(
        Job.of(model, format, offline=offline),
        selection=Selection(tuple(subtype or ()), min_score, actual),
        details=not (resume and output and format == "csv" and lacks_details(output)),
    )
    refuse_to_write_an_input(inputs, job)
    if_exists: IfExists = "resume" if resume else "overwrite" if overwrite else "refuse"
    with closing(_open_output(output, job, names, if_exists if is_file else None)) as destination:
        workers = partial(hire, jobs, scheduler, worker_timeout)
        _run(job, inputs, destination, output if is_file else None, workers)


def _open_output(
    path: Path | None, job: "Job", names: "FieldNames", if_exists: "IfExists | None"
) -> "Output":
    from ..annotate.outputs import FileOutput, Output

    if path is None or if_exists is None:
        return Output(path, job.format)
    settings = {
        "model": job.model,
        "--date-field": names.date,
        "--date-order": names.date_order,
        "--subtype": sorted(job.selection.subtypes) or None,
        "--min-score": job.selection.min_score or None,
        "--actual": job.selection.actual or None,
    }
    return FileOutput(path, job.format, if_exists, settings)


def _run(
    job: "Job",
    inputs: "InputFiles",
    output: "Output",
    file: Path | None,
    workers: Callable[[], "Workers"],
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
            run.go(inputs, workers)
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
