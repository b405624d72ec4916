"""Readers and writers of corpus formats."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .corpus import read_corpus
    from .report import ReadReport

__all__ = ["ReadReport", "read_corpus"]

# Imported on first use: `eventcoref score` needs this package, but not spaCy.
_HOMES = {"ReadReport": ".report", "read_corpus": ".corpus"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
