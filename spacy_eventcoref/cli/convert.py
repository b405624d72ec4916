"""`eventcoref convert`: from a corpus in its own format to a .spacy file."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import EventCorefError, InputError
from ..formats.names import FORMATS
from .folders import check_example_output
from .options import ExampleFormat, Triggers
from .reporting import tell


def convert(
    format: Annotated[str, typer.Argument(help=f"One of: {', '.join(FORMATS)}.")],
    source: Annotated[Path, typer.Argument(help="The corpus: a folder of any depth, or one file.")],
    output: Annotated[Path, typer.Argument(help="The .spacy file to write, but see --to.")],
    split: Annotated[str | None, typer.Option(help="Only train, dev or test.")] = None,
    lang: Annotated[str | None, typer.Option(help="Language code, such as zh or ar.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Where it cannot be detected.")] = None,
    skip_misaligned: Annotated[
        bool, typer.Option("--skip-misaligned", help="Leave out spans that miss their text.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace OUTPUT.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Name every repair.")] = False,
    texts: Annotated[Path | None, typer.Option(help="ere, kbp, tbf: folder of the texts.")] = None,
    token_offsets: Annotated[
        bool, typer.Option("--token-offsets", help="tbf: spans are ids in the .tab files.")
    ] = False,
    skip_quotes: Annotated[
        bool, typer.Option("--skip-quotes", help="ere, kbp: forum quotations are not annotated.")
    ] = False,
    dev_documents: Annotated[
        int | None, typer.Option(min=0, help="ere, kbp: size of the dev split (30).")
    ] = None,
    fold: Annotated[int | None, typer.Option(help="ace: which of 5 parts is test (0).")] = None,
    heads: Annotated[bool, typer.Option("--heads", help="ace: entity heads, not extents.")] = False,
    body_only: Annotated[
        bool, typer.Option("--body-only", help="ace: leave out mentions before <TEXT>.")
    ] = False,
    events: Annotated[
        bool, typer.Option("--events", help="conll2012: the chains are events.")
    ] = False,
    automatic: Annotated[
        bool, typer.Option("--automatic", help="conll2012: prefer *auto_conll files.")
    ] = False,
    all_genres: Annotated[
        bool,
        typer.Option(
            "--all-genres", help="gum: also those without an open licence. ontogum: Reddit."
        ),
    ] = False,
    all_documents: Annotated[
        bool, typer.Option("--all-documents", help="umr, gvc: not only the usual selection.")
    ] = False,
    triggers: Triggers = None,
    to: Annotated[
        ExampleFormat | None, typer.Option(help="Write this format, and not a .spacy file.")
    ] = None,
) -> None:
    """Convert an annotated corpus for training or evaluation."""
    if output.suffix != ".spacy" and not to:
        raise typer.BadParameter(f"the output must end in .spacy, unlike {output}; or give --to.")
    if output.exists() and source.exists() and output.samefile(source):
        raise typer.BadParameter(f"{output} is an input too. Write to another file.")
    check_example_output(output, to or "spacy", overwrite=overwrite)
    options = {
        "texts": texts,
        "token_offsets": token_offsets,
        "skip_quotes": skip_quotes,
        "dev_documents": dev_documents,
        "fold": fold,
        "heads": heads,
        "body_only": body_only,
        "events": events,
        "automatic": automatic,
        "all_genres": all_genres,
        "all_documents": all_documents,
        "triggers": triggers or None,
    }
    from ..formats import ReadReport, read_corpus
    from ..formats.examples import write_examples
    from ..formats.files import write_docs

    report = ReadReport()
    try:
        docs = read_corpus(
            format,
            source,
            split=split,
            lang=lang,
            encoding=encoding,
            skip_misaligned=skip_misaligned,
            report=report,
            **{name: v for name, v in options.items() if v is not None and v is not False},
        )
    except InputError:
        raise
    except EventCorefError as error:
        raise typer.BadParameter(str(error)) from None
    if to:
        write_examples(docs, output, to)
    else:
        write_docs(output, docs)
    if to not in (None, "jsonl"):
        tell(f"{to} gets the triggers, arguments and event chains; no entities, realis or scores.")
    for line in report.lines(examples=None if verbose else 1):
        tell(line)
    typer.echo(f"{output}: {report.sizes()}")
