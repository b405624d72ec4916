"""Events, their participants and event coreference for spaCy."""

from typing import TYPE_CHECKING

from .lazy import lazy_attributes

if TYPE_CHECKING:
    from .annotations.extensions import register_extensions
    from .annotations.records import from_dict
    from .errors import EventCorefError
    from .models.loading import load
    from .viewer import render

__all__ = ["EventCorefError", "from_dict", "load", "register_extensions", "render"]

# Imported on first use, so that `eventcoref --help` does not wait for spaCy.
_HOMES = {
    "EventCorefError": ".errors",
    "from_dict": ".annotations.records",
    "load": ".models.loading",
    "register_extensions": ".annotations.extensions",
    "render": ".viewer",
}
__getattr__ = lazy_attributes(__name__, _HOMES)
