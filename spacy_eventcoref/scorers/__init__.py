"""Docs in, score tables out. These names are what a scorer of your own needs."""

from typing import TYPE_CHECKING

from ..lazy import lazy_attributes

if TYPE_CHECKING:
    from ..doc.reading import Reading
    from ..doc.scores import ArgumentScores, LinkScores, MentionScores
    from .protocols import Scorer

__all__ = ["ArgumentScores", "LinkScores", "MentionScores", "Reading", "Scorer"]

# Imported on first use: every spaCy pipeline imports the registered names under this package.
_HOMES = dict.fromkeys(__all__, "..doc.scores") | {
    "Reading": "..doc.reading",
    "Scorer": ".protocols",
}
__getattr__ = lazy_attributes(__name__, _HOMES)
