"""Attributes that a corpus writes only where they are unusual."""

import warnings
from collections.abc import Iterable

from ..doc.drafts import Draft


def complete_flags(drafts: Iterable[Draft], *, is_binary: bool = False) -> None:
    """Where negation is a flag, a trigger without it is affirmed.

    Left unknown, those triggers would teach nothing, and a model would see only negated ones.
    """
    triggers = [trigger for draft in drafts for trigger in draft.triggers]
    if is_binary or {trigger.negated for trigger in triggers} == {True, None}:
        for trigger in triggers:
            trigger.negated = bool(trigger.negated)
    realis = {trigger.realis for trigger in triggers}
    if None in realis and len(realis) > 1 and "actual" not in realis:
        warnings.warn(
            "Some events have a realis, but none is 'actual', so a model would never predict that. "
            "Mark the actual ones too.",
            stacklevel=2,
        )
