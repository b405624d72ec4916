"""Realis and negation, which are decided together."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Final

import numpy as np

from ...arrays import Bools, Floats
from ...doc.layers import REALIS_VALUES, Mention
from ...doc.scores import MentionScores

ATTRIBUTES: Final = ("realis", "negated")
MODALITIES: Final = [(realis, negated) for realis in REALIS_VALUES for negated in (False, True)]


def allowed_modalities(mentions: Sequence[Mention | None]) -> Bools:
    """What is not annotated stays open."""
    rows = [
        m is None or (m.realis in (None, realis) and m.negated in (None, negated))
        for m in mentions
        for realis, negated in MODALITIES
    ]
    return np.array(rows, dtype=bool).reshape(len(mentions), len(MODALITIES))


def with_modality(
    scores: MentionScores, probabilities: Floats, learned: Collection[str] = ATTRIBUTES
) -> MentionScores:
    joint = probabilities.reshape(len(scores), len(REALIS_VALUES), 2)
    realis, negated = joint.sum(axis=2).argmax(axis=1), joint.sum(axis=1).argmax(axis=1)
    if "negated" in learned:
        realis = np.where(negated, joint[:, :, 1].argmax(axis=1), realis)
    return replace(
        scores,
        realis=realis.astype(np.int8) if "realis" in learned else None,
        negated=negated.astype(np.int8) if "negated" in learned else None,
    )
