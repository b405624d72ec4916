"""The `eventcoref` command. Each module imports spaCy only when its command runs."""

import io
import sys
from typing import Annotated

import typer

from .annotate import annotate
from .check import check
from .convert import convert
from .evaluate import evaluate
from .link import link
from .package import package
from .reporting import ReportingGroup
from .score import score
from .suggest import suggest
from .teach import teach
from .train import train

app = typer.Typer(
    cls=ReportingGroup,
    help="Find events, their participants and the mentions that speak of the same event.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(annotate)
app.command()(link)
app.command()(teach)
app.command()(suggest)
app.command()(train)
app.command()(package)
app.command()(evaluate)
app.command()(convert)
app.command()(check)
app.command()(score)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"eventcoref {version('spacy-eventcoref')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected results are UTF-8 whatever the locale, like the files that --output writes.
        sys.stdout.reconfigure(encoding=sys.stdout.encoding if sys.stdout.isatty() else "utf-8")
    app(prog_name="eventcoref")
