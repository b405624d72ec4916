"""The fine-tuned encoder that the five layers share: an ONNX graph, or adapters for PyTorch."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.tokens import Doc

from ...arrays import Floats, Hashes, Ints, unit
from ...errors import ModelError
from ...hub import encoder_file
from ..classic.learners.rows import Vocabulary
from ..onnx_encoder import open_session
from ..shared_part import SharedEncoder
from .pieces import Pieces, Splitter
from .words import ParsedTable, Words

_Run = Callable[[Ints, Ints], Floats]


def mark_numbers(known: Vocabulary, marks: Hashes, pieces: Pieces) -> Ints:
    """Each piece's rows in the table of marks. Row 0 is for markers and unknown marks."""
    numbers = np.pad(known.columns(marks).astype(np.int64) + 1, ((0, 1), (0, 0)))
    return numbers[pieces.tokens]


class FineTunedEncoder(SharedEncoder):
    kind = "encoder"

    @classmethod
    def of_network(cls, path: Path) -> "FineTunedEncoder":
        return cls.from_state(read_network(path)["encoder"])

    def runner(self, threads: int = 1, *, offline: bool = False) -> _Run:
        if threads not in self._runners:
            saved = srsly.msgpack_loads(self.content)
            is_onnx = "onnx" in saved
            self._runners[threads] = _onnx(saved, threads) if is_onnx else _torch(saved, offline)
        return self._runners[threads]

    def __call__(self, doc: Doc, threads: int = 1) -> Floats:
        """The state of each token's first piece, and a last row of zeros."""
        return self._once(doc, lambda: self._encode(doc, threads))

    def embeddings(self, doc: Doc) -> Floats:
        """Each token's pieces as a student takes them in, summed. Training never changed these."""
        pieces = self._input[0](Words.of(ParsedTable(doc)))
        sums = np.zeros((len(doc) + 1, self._input[2]), dtype=np.float32)
        np.add.at(sums, pieces.tokens, self._embeddings[pieces.ids])
        sums[-1] = 0
        return sums

    @cached_property
    def _embeddings(self) -> Floats:
        import onnx

        graph = onnx.load_from_string(srsly.msgpack_loads(self.content)["onnx"]).graph
        name = next(node.input[0] for node in graph.node if node.input[1:] == ["ids"])
        (table,) = (onnx.numpy_helper.to_array(x) for x in graph.initializer if x.name == name)
        directions = unit(table.astype(np.float32))
        return np.asarray(directions - directions.mean(axis=0))

    def _encode(self, doc: Doc, threads: int) -> Floats:
        words, run = Words.of(ParsedTable(doc)), self.runner(threads)
        splitter, known_marks, width = self._input
        pieces = splitter(words)
        marks = mark_numbers(known_marks, words.marks, pieces)
        states = np.zeros((len(pieces.ids) + 1, width), dtype=np.float32)
        for start, end in pairwise(accumulate(pieces.lengths, initial=0)):
            states[start:end] = run(pieces.ids[start:end], marks[start:end])
        return states.take(np.append(pieces.first, -1), axis=0)

    @cached_property
    def _input(self) -> tuple[Splitter, Vocabulary, int]:
        saved = srsly.msgpack_loads(self.content)
        design = saved["design"]
        tokenizer = saved.get("tokenizer") or tokenizer_of(design["repo"])
        return Splitter(tokenizer, design["window"]), Vocabulary(saved["marks"]), saved["width"]

    @cached_property
    def _runners(self) -> dict[int, _Run]:
        return {}


def read_network(path: Path) -> dict[str, Any]:
    """The file that training wrote: an encoder, and all the heads."""
    if not path.is_file():
        raise ModelError(f"There is no network {path}. Train it with `spacy project run en`.")
    return dict(srsly.read_msgpack(path))


def tokenizer_of(repo: str, *, offline: bool = False) -> bytes:
    return encoder_file(repo, "tokenizer.json", offline=offline).read_bytes()


def _onnx(saved: Mapping[str, Any], threads: int) -> _Run:
    session = open_session(saved["onnx"], threads)
    return lambda ids, marks: session.run(None, {"ids": ids[None], "marks": marks[None]})[0][0]


def _torch(saved: Mapping[str, Any], offline: bool) -> _Run:
    from .bert import Bert, Design

    bert = Bert(Design(**saved["design"]), offline=offline)
    tokenizer_of(bert.design.repo, offline=offline)
    bert.load(saved["trained"])
    return bert.encode
