"""AdamW that can update only some rows of a table.

thinc's Adam passes over the whole embedding table at every step, which was most of training time.
"""

import numpy as np

from ....arrays import Floats, Ints

_BETA1, _BETA2 = 0.9, 0.995
# Keeps the moments of unused weights out of the denormal range, where arithmetic is slow.
_TINY = np.float32(1e-12)


class RowAdam:
    def __init__(self, weight_decay: float) -> None:
        self.weight_decay = weight_decay
        self._moments: dict[str, tuple[Floats, Floats]] = {}
        self._steps: dict[str, int] = {}

    def update(
        self, name: str, weights: Floats, gradient: Floats, rate: float, rows: Ints | None = None
    ) -> None:
        """Change `weights` in place. `gradient` covers `rows`, or else all of them."""
        if name not in self._moments:
            self._moments[name] = np.zeros_like(weights), np.zeros_like(weights)
        step = self._steps[name] = self._steps.get(name, 0) + 1
        index = slice(None) if rows is None else rows
        means, squares = self._moments[name]
        gradient = gradient + _TINY
        mean = means[index] * _BETA1 + gradient * (1 - _BETA1)
        square = squares[index] * _BETA2 + gradient * gradient * (1 - _BETA2)
        means[index], squares[index] = mean, square
        size = rate * (1 - _BETA2**step) ** 0.5 / (1 - _BETA1**step)
        mean *= size
        mean /= np.sqrt(square) + 1e-8
        weights[index] = weights[index] * (1 - rate * self.weight_decay) - mean
