"""Find the training texts that repeat a held-out one, in whatever corpus or tokenisation."""

import re
from collections.abc import Iterable

from spacy_eventcoref.chinese import HAN, standard

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_RUN = 10
_ENOUGH_RUNS = 12
"""About one whole sentence. Fewer are a stock phrase or a short quotation."""


def _runs(text: str) -> set[int]:
    words = _WORD.findall(standard(text).lower())
    return {hash(tuple(words[start : start + _RUN])) for start in range(len(words) - _RUN + 1)}


class HeldOut:
    def __init__(self, texts: Iterable[str]) -> None:
        self._runs: set[int] = set().union(*map(_runs, texts))

    def __contains__(self, text: str) -> bool:
        runs = _runs(text)
        return len(runs & self._runs) >= min(_ENOUGH_RUNS, len(runs) // 2 + 1)
