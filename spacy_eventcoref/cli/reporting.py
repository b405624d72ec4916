"""The one place where a failure becomes a line on stderr and an exit code."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Final

import typer
from typer.core import TyperGroup

from ..errors import EventCorefError

EXIT_FAILED: Final = 1
EXIT_INTERRUPTED: Final = 130
EXIT_PIPE_CLOSED: Final = 141


def tell(message: str) -> None:
    """Write progress or a notice to stderr, apart from the results."""
    typer.echo(message, err=True)


def tell_error(error: EventCorefError | OSError) -> None:
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        tell(f"error: {place}{error.strerror}.")
    else:
        tell(f"error: {error}")


@contextmanager
def reporting_failures() -> Iterator[None]:
    """Show no traceback for what a user can put right."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _tell_warning
            yield
        # A full disk or a closed pipe may show only when the last results are written.
        sys.stdout.flush()
    except BrokenPipeError:
        _settle_stdout()
        # With `2>&1 | head`, nobody is left to tell.
        with suppress(BrokenPipeError):
            tell("Stopped: the output was closed.")
        raise typer.Exit(EXIT_PIPE_CLOSED) from None
    except (EventCorefError, OSError) as error:
        _settle_stdout()
        tell_error(error)
        raise typer.Exit(EXIT_FAILED) from None
    except KeyboardInterrupt:
        _settle_stdout()
        tell("Interrupted.")
        raise typer.Exit(EXIT_INTERRUPTED) from None


class ReportingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with reporting_failures():
            return super().invoke(ctx)


def _tell_warning(message: Warning | str, *_details: object, **_options: object) -> None:
    tell(f"warning: {message}")


def _settle_stdout() -> None:
    """Write what is pending or, failing that, keep Python from failing on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
