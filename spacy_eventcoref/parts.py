"""The base of the exchangeable parts of a component: candidates, features and detectors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotations.layers import Layer
    from .training.documents import TrainingDoc


class Part:
    """Override `prepare` and the state methods only if the part learns from the corpus."""

    requires: tuple[str, ...] = ()
    """Token attributes that the Doc must have, such as "DEP"."""

    def prepare(self, train: Sequence["TrainingDoc"], layer: "Layer") -> None:
        """Look at the training data for `layer` before any learner does."""

    def get_state(self) -> dict[str, Any]:
        """Arrays, bytes and JSON-like values only."""
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        """Restore what `get_state` gave."""
