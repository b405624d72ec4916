"""`eventcoref suggest`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from . import options
from .folders import check_example_output
from .reporting import EXIT_FAILED, tell, tell_error
from .running import DASH, check_encoding, redirected_stdout

if TYPE_CHECKING:
    from ..annotate.documents import Document


def suggest(
    texts: Annotated[
        list[Path], typer.Argument(help="Unlabelled texts, as for annotate.", readable=False)
    ],
    model: Annotated[str, typer.Option(help="The output of teach.")],
    count: Annotated[int, typer.Option(min=1, help="How many sentences.")] = 50,
    format: Annotated[options.ExampleFormat, typer.Option(help="For your tool.")] = "jsonl",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Instead of stdout. For brat, a folder.")
    ] = None,
    overwrite: options.Overwrite = False,
    input_format: options.InputKind = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
) -> None:
    """Pick the sentences most worth labelling next, with the model's labels to correct."""
    from tqdm import tqdm

    from ..annotate.input_files import InputFiles
    from ..annotate.input_records import FieldNames
    from ..formats.examples import examples_text, write_examples
    from ..loading import load
    from ..training.teaching.suggesting import suggest

    output = None if output == DASH else output
    check_encoding(encoding)
    check_example_output(output, format, overwrite=overwrite)
    names = FieldNames(text_field, id_field)
    inputs = InputFiles(texts, input_format, names, encoding, output or redirected_stdout())
    if path := inputs.find_output():
        raise typer.BadParameter(f"{path} is an input too. Write to another file.")
    failures: list[InputError] = []
    documents = tqdm(_readable(inputs, failures), unit=" texts", leave=False, disable=None)
    docs = suggest(load(model), documents, count)
    if output and (docs or not failures):
        write_examples(docs, output, format, predicted=True)
        tell(f"Wrote {len(docs):,} sentence{'s' * (len(docs) != 1)} into {output}.")
    elif docs:
        sys.stdout.write(examples_text(docs, format, predicted=True))
    if len(docs) < count and not failures:
        tell(f"warning: the texts have only {len(docs):,} sentences that are new to the model.")
    if failures:
        raise typer.Exit(EXIT_FAILED)


def _readable(
    inputs: Iterable["Document | InputError"], failures: list[InputError]
) -> Iterator[tuple[str, str]]:
    for found in inputs:
        if isinstance(found, InputError):
            tell_error(found)
            failures.append(found)
        else:
            yield str(found.id), found.text
