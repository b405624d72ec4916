"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import BadParameter, Option

from ..formats.names import ExampleFormat as ExampleFormat


def _probability(value: float) -> float:
    if not 0 <= value <= 1:
        raise BadParameter(f"{value} is no probability. Give a number from 0 to 1, such as 0.8.")
    return value


Model = Annotated[str, Option(help="'en', 'en_trf', 'zh', or the path of a trained pipeline.")]
OutputPath = Annotated[
    Path | None,
    Option("--output", "-o", help="A file instead of stdout.", dir_okay=False, readable=False),
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace --output.")]
InputKind = Annotated[
    Literal["text", "html", "markdown", "jsonl", "csv"] | None,
    Option(help="By default the suffix or the first lines tell."),
]
TextField = Annotated[
    str, Option(help="JSONL, CSV: where the text is, as in body or article.text.")
]
IdField = Annotated[str | None, Option(help="JSONL, CSV: where the id is.  [default: id, if any]")]
DateField = Annotated[
    str | None, Option(help="JSONL, CSV: where the day of writing is.  [default: date, if any]")
]
DateOrder = Annotated[
    Literal["dmy", "mdy"] | None,
    Option(help="How to read 1/4/2019, where no other date of the file shows it."),
]
Encoding = Annotated[str | None, Option(help="Where it cannot be detected.")]
Jobs = Annotated[int, Option("--jobs", "-j", min=1, help="Worker processes, of one thread each.")]
Offline = Annotated[bool, Option("--offline", help="Download nothing.")]
Subtypes = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Keep this subtype, or type: Life.Die, Justice. Repeatable."),
]
Triggers = Annotated[
    list[str] | None,
    Option(
        metavar="LABEL",
        help="brat, labelstudio, doccano: spans with this label are events. Repeatable.",
    ),
]
MinScore = Annotated[
    float,
    Option(metavar="P", callback=_probability, help="Keep events and facts of this score or more."),
]
Actual = Annotated[
    bool, Option("--actual", help="Keep what happened: not what is planned, supposed or denied.")
]
