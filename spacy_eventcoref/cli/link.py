"""`eventcoref link`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..doc.selection import Selection
from ..errors import InputError
from . import options
from .reporting import EXIT_FAILED, tell
from .running import (
    DASH,
    check_encoding,
    format_of,
    hire,
    is_stream,
    redirected_stdout,
    refuse_to_write_an_input,
)

Format = Literal["csv", "jsonl", "html"]

_SUFFIXES: dict[str, Format] = {"": "csv", ".csv": "csv", ".html": "html", ".htm": "html"}
_SUFFIXES |= {".jsonl": "jsonl", ".json": "jsonl", ".ndjson": "jsonl"}


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Nearly all that linking keeps lives to its end. Searching it for garbage takes a quarter."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, 20, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def link(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH|-]...",
            help="The JSONL or .spacy files that `annotate` wrote, or any texts that it reads.",
            readable=False,
        ),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(help="By default the suffix of --output tells; with none, csv."),
    ] = None,
    output: options.OutputPath = None,
    overwrite: options.Overwrite = False,
    subtype: options.Subtypes = None,
    min_score: options.MinScore = 0.0,
    actual: options.Actual = False,
    date_field: options.DateField = None,
    date_order: options.DateOrder = None,
    model: options.Model = "en",
    input_format: options.InputKind = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = 1,
    offline: options.Offline = False,
) -> None:
    """Find the same event across documents: one incident for each thing that happened."""
    from ..annotate.gathering import Gathering
    from ..annotate.input_files import InputFiles
    from ..annotate.input_records import FieldNames
    from ..annotate.job import Job
    from ..annotate.outputs import written_whole

    output = None if output == DASH else output
    format = format or format_of(output, _SUFFIXES, "csv")
    file = None if output is None or is_stream(output) else output
    check_encoding(encoding)
    names = FieldNames(text_field, id_field, date_field, date_order)
    written = output or redirected_stdout()
    inputs = InputFiles(paths or [DASH], input_format, names, encoding, written, takes_records=True)
    job = Job.of(model, "jsonl", offline=offline)
    refuse_to_write_an_input(inputs, job)
    if file and file.exists() and not overwrite:
        raise InputError(f"{file} exists. Add --overwrite to replace it.")
    if DASH in inputs.paths and sys.stdin.isatty():
        raise typer.BadParameter("Name the files or the folder to link.")

    with _rare_collections(), written_whole(output, is_file=file is not None) as destination:
        gathering = Gathering(job, partial(hire, jobs), tell)
        articles = gathering.articles(inputs)
        if gathering.failed and not articles:
            raise typer.Exit(EXIT_FAILED)

        from ..annotate.incident_writers import pieces_of
        from ..incidents.linking import link_articles
        from ..viewer.wording import counted

        found = link_articles(articles)
        selection = Selection(tuple(subtype or ()), min_score, actual)
        if found and (complaint := selection.complaint({x.subtype for x in found}, "the input")):
            tell(f"warning: --subtype {complaint}")
        if selection != Selection():
            found = [kept for incident in found if (kept := incident.selected(selection))]
        for piece in pieces_of(found, format):
            destination.write("", piece, None)
    if file or gathering.failed:
        shared = sum(len(incident.documents) > 1 for incident in found)
        tell(
            f"Linked {counted(len(articles), 'document')}: {counted(len(found), 'incident')}, "
            f"{shared:,} of them in more than one{f', written to {file}' if file else ''}"
            f"{f'; {gathering.failed:,} failed' if gathering.failed else ''}."
        )
    if gathering.failed:
        raise typer.Exit(EXIT_FAILED)
