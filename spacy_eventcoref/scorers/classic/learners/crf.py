"""A linear-chain conditional random field, through CRFsuite."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pycrfsuite

from ....arrays import Floats, Ints, group_starts
from .rows import Rows, Sample, Vocabulary


@dataclass(kw_only=True)
class CrfLearner:
    """Each group of rows is a sequence. Only sparse features are read.

    `l1` and `l2` weigh the two penalties, and L-BFGS runs for at most `iterations` steps.
    Features seen fewer than `min_count` times are ignored.
    """

    l1: float = 0.0
    l2: float = 0.5
    iterations: int = 100
    min_count: int = 2
    classes: int = field(init=False, default=0)
    vocabulary: Vocabulary = field(init=False, default_factory=Vocabulary)
    model: bytes = field(init=False, default=b"", repr=False)
    _tagger: Any = field(init=False, default=None, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        # A tagger cannot be pickled; a worker opens its own.
        return {**self.__dict__, "_tagger": None}

    def fit(self, train: Sequence[Sample], dev: Sequence[Sample]) -> None:
        self.vocabulary = Vocabulary.of(train, self.min_count)
        self.classes = train[0].correct.shape[1]
        settings = {"c1": self.l1, "c2": self.l2, "max_iterations": self.iterations}
        trainer = pycrfsuite.Trainer("lbfgs", verbose=False)
        trainer.set_params({**settings, "feature.possible_transitions": True})
        for sample in train:
            tags = sample.correct.argmax(axis=1).astype(str).tolist()
            for start, items in self._sequences(sample.rows):
                trainer.append(items, tags[start : start + len(items)])
        with TemporaryDirectory() as folder:
            file = Path(folder, "model")
            trainer.train(str(file))
            self._tagger, self.model = None, file.read_bytes()

    def predict(self, rows: Rows) -> Floats:
        return self.decode(rows)[1]

    def decode(self, rows: Rows) -> tuple[Ints, Floats]:
        """The likeliest classes of each sequence as a whole, and every row's marginals."""
        if self._tagger is None:
            self._tagger = pycrfsuite.Tagger()
            # The tagger reads these bytes in place, so `model` must outlive it.
            self._tagger.open_inmemory(self.model)
        tagger, seen = self._tagger, self._tagger.labels()
        best: list[str] = []
        found: list[float] = []
        for _, items in self._sequences(rows):
            best += tagger.tag(items)
            found += [tagger.marginal(tag, place) for place in range(len(items)) for tag in seen]
        marginals = np.zeros((len(rows), self.classes), dtype=np.float32)
        marginals[:, list(map(int, seen))] = np.reshape(found, (len(rows), len(seen)))
        return np.array(list(map(int, best)), dtype=np.int64), marginals

    def get_state(self) -> dict[str, Any]:
        return {"classes": self.classes, "vocabulary": self.vocabulary.hashes, "model": self.model}

    def set_state(self, state: dict[str, Any]) -> None:
        self._tagger, self.model = None, state["model"]
        self.classes, self.vocabulary = state["classes"], Vocabulary(state["vocabulary"])

    def _sequences(self, rows: Rows) -> Iterator[tuple[int, list[list[bytes]]]]:
        """Each sequence's first row, and the names of its rows' features."""
        columns = self.vocabulary.columns(rows.sparse).tolist()
        groups = np.arange(len(rows)) if rows.groups is None else rows.groups
        for start, end in pairwise([*group_starts(groups).tolist(), len(rows)]):
            yield start, [[b"%x" % c for c in row if c >= 0] for row in columns[start:end]]
