"""Contextual token vectors from a BERT-like ONNX model, without PyTorch."""

import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from math import ceil
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from spacy.tokens import Doc

from ..arrays import Floats, group_starts, unit
from ..doc.tokens import TokenTable
from ..errors import ModelError

# Unless this is set before its import, ONNX Runtime keeps and sends usage data, offline or not.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Layers and encoders differ in scale; the learners' defaults suit vectors of this length.
_LENGTH = np.float32(8)
_REMEMBERED_WORDS = 30_000


def cut_at(model: bytes, output: str) -> bytes:
    """The part of an ONNX model that computes one of its inner values."""
    import onnx

    parsed = onnx.load_from_string(model)
    graph = parsed.graph
    if not any(output in node.output for node in graph.node):
        raise ModelError(
            f"The encoder computes no value named {output!r}. Set `output` to one of its node "
            "outputs, or to null for its last layer."
        )
    graph.value_info.append(
        onnx.helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)
    )
    cut = onnx.utils.Extractor(parsed).extract_model([node.name for node in graph.input], [output])
    return bytes(cut.SerializeToString())


def open_session(model: bytes, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class OnnxEncoder:
    """Encodes each sentence alone, so a vector never depends on the rest of a batch."""

    def __init__(self, model: bytes, tokenizer: bytes, *, window: int, threads: int) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.window, self.threads = window, threads

    def __getstate__(self) -> dict[str, Any]:
        # A session cannot be pickled; a worker opens its own.
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @cached_property
    def _session(self) -> Any:
        return open_session(self.model, self.threads)

    @cached_property
    def _splitter(self) -> Any:
        from tokenizers import Tokenizer

        splitter = Tokenizer.from_buffer(self.tokenizer)
        splitter.no_padding()
        splitter.no_truncation()
        return splitter

    @cached_property
    def _inputs(self) -> list[str]:
        return [node.name for node in self._session.get_inputs()]

    @cached_property
    def _markers(self) -> list[int]:
        """The pieces that open and close a sequence."""
        return list(self._splitter.encode("").ids)

    @cached_property
    def width(self) -> int:
        return int(self._run([]).shape[1])

    @cached_property
    def _pieces(self) -> Callable[[str], list[int]]:
        splitter = self._splitter

        @lru_cache(maxsize=_REMEMBERED_WORDS)
        def pieces(word: str) -> list[int]:
            return list(splitter.encode([word], is_pretokenized=True, add_special_tokens=False).ids)

        return pieces

    def __call__(self, doc: Doc) -> Floats:
        """The direction of each token's word pieces together; zeros for a token that has none."""
        table = TokenTable(doc)
        of_token = [[] if token.is_space else self._pieces(token.text) for token in doc]
        pieces = list(chain.from_iterable(of_token))
        offsets = np.cumsum([0, *map(len, of_token)])
        states = np.empty((len(pieces), self.width), dtype=np.float32)
        bounds = np.unique([*offsets[group_starts(table.sentence[:-1])], len(pieces)])
        for start, end in pairwise(bounds.tolist()):
            # A long sentence is cut into equal windows.
            step = ceil((end - start) / ceil((end - start) / self.window))
            for first in range(start, end, step):
                last = min(first + step, end)
                states[first:last] = self._run(pieces[first:last])
        ones = np.ones(len(pieces), dtype=np.float32)
        pooling = csr_matrix((ones, np.arange(len(pieces)), offsets), shape=(len(doc), len(pieces)))
        return unit(pooling @ states) * _LENGTH

    def _run(self, pieces: list[int]) -> Floats:
        ids = np.array([[self._markers[0], *pieces, self._markers[-1]]], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states[0, 1:-1]
