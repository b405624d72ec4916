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

    @property
    def spent(self) -> bool:
        return self.work <= 0 or not self.seconds
