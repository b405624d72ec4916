"""Readers and writers of corpus formats."""

from typing import TYPE_CHECKING

from ..lazy import lazy_attributes

if TYPE_CHECKING:
    from .conll import write_conll
    from .corpus import read_corpus
    from .jsonl import write_jsonl
    from .report import ReadReport
    from .tbf import write_tbf

__all__ = ["ReadReport", "read_corpus", "write_conll", "write_jsonl", "write_tbf"]

# Imported on first use: `eventcoref score` needs this package, but not spaCy.
_HOMES = {
    "ReadReport": ".report",
    "read_corpus": ".corpus",
    "write_conll": ".conll",
    "write_jsonl": ".jsonl",
    "write_tbf": ".tbf",
}
__getattr__ = lazy_attributes(__name__, _HOMES)
