"""How much effort the solver may spend on a part."""

import time
from dataclasses import dataclass


@dataclass(slots=True)
class Budget:
    """Work is counted in rows added and simplex iterations, so a limit gives repeatable answers."""

    work: float
    deadline: float
    """By `time.monotonic`."""

    @property
    def seconds(self) -> float:
        return max(self.deadline - time.monotonic(), 0.0)

    def iterations_left(self, rows: int) -> int:
        return int(min(max(self.work, 0) / _iteration_cost(rows), 2**30))

    def charge(self, iterations: int, rows: int) -> None:
        self.work -= iterations * _iteration_cost(rows)

    @property
    def spent(self) -> bool:
        return self.work <= 0 or not self.seconds


def _iteration_cost(rows: int) -> float:
    """An iteration takes longer in a large LP."""
    return max(1.0, rows / 1000)
