"""Readers and writers of corpus formats."""

from typing import TYPE_CHECKING

from ..lazy import lazy_attributes

if TYPE_CHECKING:
    from .brat_writing import write_brat
    from .conll import write_conll
    from .corpus import read_corpus
    from .doccano import write_doccano
    from .jsonl import write_jsonl
    from .labelstudio import write_labelstudio
    from .report import ReadReport
    from .tbf import write_tbf

__all__ = [
    "ReadReport",
    "read_corpus",
    "write_brat",
    "write_conll",
    "write_doccano",
    "write_jsonl",
    "write_labelstudio",
    "write_tbf",
]

# Imported on first use: `eventcoref score` needs this package, but not spaCy.
_HOMES = {
    "ReadReport": ".report",
    "read_corpus": ".corpus",
    "write_brat": ".brat_writing",
    "write_conll": ".conll",
    "write_doccano": ".doccano",
    "write_labelstudio": ".labelstudio",
    "write_jsonl": ".jsonl",
    "write_tbf": ".tbf",
}
__getattr__ = lazy_attributes(__name__, _HOMES)
