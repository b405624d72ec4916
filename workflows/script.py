"""Run a function as a script that reports failures as `eventcoref` does."""

from collections.abc import Callable

import typer

from spacy_eventcoref.cli.reporting import reporting_failures


def run(main: Callable[..., None]) -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(reporting_failures()(main))
    app()
