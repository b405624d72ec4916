"""`eventcoref score`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from .reporting import tell

Offsets = Literal["auto", "characters", "tokens"]
Attributes = Literal["span", "type", "realis", "type+realis"]


def score(
    key: Annotated[Path, typer.Argument(help="The gold file.", exists=True, dir_okay=False)],
    response: Annotated[
        Path, typer.Argument(help="The system's file.", exists=True, dir_okay=False)
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, in fractions of 1.")] = False,
    offsets: Annotated[
        Offsets, typer.Option(help="TBF: whether a span such as 3,5 counts characters or tokens.")
    ] = "auto",
    align: Annotated[
        Attributes, typer.Option(help="TBF: what must be right for a mention to count in a chain.")
    ] = "type",
    min_overlap: Annotated[
        float, typer.Option(min=0, max=1, help="TBF: the least Dice overlap for such a mention.")
    ] = 1.0,
) -> None:
    """Score a CoNLL-2012 or TBF file as the official scorers do, or a CorefUD file."""
    from ..evaluation.responses import score_files
    from ..evaluation.tables import file_report

    scores = score_files(key, response, offsets=offsets, attributes=align, min_overlap=min_overlap)
    for notice in scores["warnings"]:
        tell(f"warning: {notice}")
    typer.echo(json.dumps(scores, indent=2) if as_json else file_report(scores))
