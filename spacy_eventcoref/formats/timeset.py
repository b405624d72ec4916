"""TimeSET: the salient events of Wikinews articles, with PropBank roles, in brat files."""

from collections.abc import Iterator

from ..doc.drafts import Draft
from . import brat
from .source import Source


def read(source: Source) -> Iterator[Draft]:
    for draft in brat.read(source):
        draft.meta |= {"source": "timeset", "genre": "news"}
        draft.meta["partial_layers"] = list(draft.meta["layers"])
        for trigger in draft.triggers:
            trigger.label = ""
        for argument in draft.arguments:
            # A second filler of ARG1 is written ARG1-2.
            argument.role = argument.role.rstrip("0123456789").removesuffix("-") or argument.role
        yield draft
