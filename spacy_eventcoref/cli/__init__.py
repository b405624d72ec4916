"""The `eventcoref` command. Each module imports spaCy only when its command runs."""

import typer

app = typer.Typer(
    help="Find events, their participants and the mentions that speak of the same event.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    app()
