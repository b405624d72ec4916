"""The Doc extensions."""

from spacy.tokens import Doc

from .scores import EXTENSIONS
from .views import Findings


def register_extensions() -> None:
    """Add `doc._.eventcoref` and the score tables. Call it to read saved Docs with no pipeline."""
    if not Doc.has_extension("eventcoref"):
        Doc.set_extension("eventcoref", getter=Findings)
    for name in EXTENSIONS.values():
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
