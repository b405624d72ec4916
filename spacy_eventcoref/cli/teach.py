"""`eventcoref teach`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from . import options
from .folders import check_model_folder, replacing
from .reporting import tell
from .running import check_encoding


def teach(
    examples: Annotated[
        Path,
        typer.Argument(
            help="Our JSONL, brat, or an export of Label Studio or doccano; or a folder."
        ),
    ],
    output: Annotated[Path, typer.Argument(help="The folder for the taught pipeline.")],
    model: Annotated[str, typer.Option(help="'en', 'en_trf', 'zh', or a taught pipeline.")] = "en",
    input_format: Annotated[
        options.ExampleFormat | None, typer.Option(help="By default the content tells.")
    ] = None,
    triggers: options.Triggers = None,
    encoding: options.Encoding = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace OUTPUT.")] = False,
    offline: options.Offline = False,
) -> None:
    """Add your own subtypes and roles to a model, from a few labelled texts."""
    check_encoding(encoding)
    check_model_folder(output, overwrite=overwrite, inputs=[examples])

    from ..formats.examples import read_examples
    from ..loading import load
    from ..training.teaching.teaching import teach

    docs = read_examples(examples, input_format, encoding=encoding, triggers=triggers or ())
    nlp = load(model, offline=offline)
    tell(f"Learning from {len(docs):,} text{'s' * (len(docs) != 1)}.")
    taught = teach(nlp, docs, offline=offline)
    with replacing(output) as folder:
        taught.to_disk(folder)
    typer.echo(_report(taught.meta["taught"]))
    tell(f"Saved in {output}. Use it with --model, or spacy_eventcoref.load.")


def _report(figures: dict[str, dict[str, Any]]) -> str:
    from ..evaluation.tables import text_table

    def percent(share: float | None) -> str:
        return "-" if share is None else f"{share:.0%}"

    rows = [["cross-validated", "examples", "precision", "recall"]]
    for subtype, kinds in sorted(figures.items()):
        for kind, own in kinds.items():
            name = subtype if kind == "triggers" else f"{subtype}: arguments"
            rows.append(
                [name, str(own["count"]), percent(own["precision"]), percent(own["recall"])]
            )
    return text_table(rows)
