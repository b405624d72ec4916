"""Docs in, score tables out. These names are what a scorer of your own needs."""

from ..doc.reading import Reading
from ..doc.scores import ArgumentScores, LinkScores, MentionScores
from .protocols import Scorer

__all__ = ["ArgumentScores", "LinkScores", "MentionScores", "Reading", "Scorer"]
