"""Events, their participants and event coreference for spaCy."""

from typing import TYPE_CHECKING

from .lazy import lazy_attributes

if TYPE_CHECKING:
    from .doc.findings import register_extensions
    from .doc.record_parsing import from_dict
    from .errors import EventCorefError
    from .incidents.linking import link
    from .loading import load
    from .training.teaching.teaching import teach
    from .viewer import render

__all__ = ["EventCorefError", "from_dict", "link", "load", "register_extensions", "render", "teach"]

# Imported on first use, so that `eventcoref --help` does not wait for spaCy.
_HOMES = {
    "EventCorefError": ".errors",
    "from_dict": ".doc.record_parsing",
    "link": ".incidents.linking",
    "load": ".loading",
    "register_extensions": ".doc.findings",
    "render": ".viewer",
    "teach": ".training.teaching.teaching",
}
__getattr__ = lazy_attributes(__name__, _HOMES)
