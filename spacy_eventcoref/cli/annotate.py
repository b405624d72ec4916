"""`eventcoref annotate`."""

import os
import stat
import sys
from contextlib import closing, suppress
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

Format = Literal["text", "jsonl", "csv", "html", "tbf", "conll", "spacy"]
InputFormat = Literal["text", "jsonl", "csv"]

_SUFFIXES: dict[str, Format] = {f".{format}": format for format in get_args(Format)}
_SUFFIXES |= {".json": "jsonl", ".ndjson": "jsonl", ".htm": "html"}


def annotate(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH|-]...",
            help="Text, JSONL or CSV files, gzipped or not; folders; or standard input.",
            readable=False,
        ),
    ] = None,
    model: Annotated[str, typer.Option(help="'en', or the path of a trained pipeline.")] = "en",
    format: Annotated[
        Format | None, typer.Option(help="By default the suffix of --output tells, else text.")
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
        InputFormat | None, typer.Option(help="By default the suffix or the first line tells.")
    ] = None,
    text_field: Annotated[str, typer.Option(help="JSONL, CSV: where the text is.")] = "text",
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
) -> None:
    """Find the events of each document, with their mentions and participants."""
    from ..annotate.input_files import InputFiles, plain_suffix
    from ..annotate.input_records import FieldNames
    from ..annotate.job import Job

    output = None if output == _DASH else output
    paths = paths or [_DASH]
    format = format or _SUFFIXES.get(plain_suffix(output) if output else "", "text")
    is_file = output is not None and not _is_stream(output)
    if resume and (overwrite or not is_file):
        raise typer.BadParameter("--resume needs a file as --output, and no --overwrite.")
    if scheduler and jobs > 1:
        raise typer.BadParameter("Give --jobs or --scheduler, not both.")
    if format == "spacy" and output is None and sys.stdout.isatty():
        raise typer.BadParameter("--format spacy is binary. Name a file with --output.")
    if output and output.is_file() and any(_is_same_file(path, output) for path in paths):
        raise typer.BadParameter(f"{output} is an input too.", param_hint="--output")
    _check_encoding(encoding)
    if _DASH in paths and sys.stdin.isatty():
        tell("Type or paste a text, then press Ctrl-D on a new line.")

    written = output or _redirected_stdout()
    inputs = InputFiles(paths, input_format, FieldNames(text_field, id_field), encoding, written)
    job = Job.of(model, format, offline=offline)
    if_exists: IfExists = "resume" if resume else "overwrite" if overwrite else "refuse"
    with closing(_open_output(output, job, if_exists if is_file else None)) as destination:
        _run(job, inputs, destination, output if is_file else None, jobs, scheduler)


def _is_stream(path: Path) -> bool:
    """A device, a named pipe, or a name such as /dev/stdout that stands for an open file."""
    if path.is_symlink() and path.is_relative_to("/dev"):
        return True
    return path.exists() and not path.is_file()


def _is_same_file(path: Path, output: Path) -> bool:
    with suppress(OSError):
        source = os.fstat(sys.stdin.fileno()) if path == _DASH else path.stat()
        return os.path.samestat(source, output.stat())
    return False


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


def _hire(jobs: int, scheduler: str | None) -> "Workers":
    from ..annotate.cluster import Cluster
    from ..annotate.workers import Processes, Workers

    if scheduler:
        return Cluster(scheduler)
    return Processes(jobs) if jobs > 1 else Workers()


def _run(
    job: "Job",
    inputs: "InputFiles",
    output: "Output",
    file: Path | None,
    jobs: int,
    scheduler: str | None,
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
            run.go(inputs, lambda: _hire(jobs, scheduler))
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
