"""Events, their participants and event coreference for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return globals()[name]
