"""Contextual token vectors from a BERT-like ONNX model, without PyTorch."""

from functools import cached_property
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats
from ..errors import ModelError
from .columns import unit
from .tokens import token_table

# Layers and encoders differ in scale; the learners' defaults suit vectors of this length.
_LENGTH = np.float32(8)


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
    needed = {output}
    for position in reversed(range(len(graph.node))):
        if needed.isdisjoint(graph.node[position].output):
            del graph.node[position]
        else:
            needed.update(graph.node[position].input)
    for position in reversed(range(len(graph.initializer))):
        if graph.initializer[position].name not in needed:
            del graph.initializer[position]
    del graph.output[:]
    graph.output.append(onnx.helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None))
    return bytes(parsed.SerializeToString())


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
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        options.inter_op_num_threads = 1
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(self.model, options, ["CPUExecutionProvider"])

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

    def __call__(self, doc: Doc) -> Floats:
        """The mean of each token's word pieces; zeros for a token that has none."""
        table = token_table(doc)
        vectors = np.zeros((len(doc), self.width), dtype=np.float32)
        texts = [token.text for token in doc]
        sentences = np.split(table.words, np.flatnonzero(np.diff(table.sentence[table.words])) + 1)
        for words in sentences:
            encoding = self._splitter.encode(
                [texts[word] for word in words], is_pretokenized=True, add_special_tokens=False
            )
            pieces = encoding.ids
            if not pieces:
                continue
            step = -(-len(pieces) // -(-len(pieces) // self.window))
            encoded = [self._run(pieces[at : at + step]) for at in range(0, len(pieces), step)]
            owners, starts, counts = np.unique(
                encoding.word_ids, return_index=True, return_counts=True
            )
            vectors[words[owners]] = np.add.reduceat(np.vstack(encoded), starts) / counts[:, None]
        return unit(vectors) * _LENGTH

    def _run(self, pieces: list[int]) -> Floats:
        ids = np.array([[self._markers[0], *pieces, self._markers[-1]]], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states[0, 1:-1]
