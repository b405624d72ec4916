"""Show a Doc's events to people: as a web page, or as text for a terminal."""

from .page import render

__all__ = ["render"]
