"""Write a trained encoder as an ONNX graph with 8-bit weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ...arrays import Floats
from ...scorers.network.bert import ATTENTION, Bert

_RUNTIME = "com.microsoft"
# Processors without VNNI add two products in 16 bits, which overflows with weights past 7 bits.
_LARGEST_WEIGHT = 63


class _Graph:
    def __init__(self, weights: Mapping[str, Floats], epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, array: Any) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def look_up(self, table: Floats, ids: str) -> str:
        scales = np.abs(table).max(axis=1, keepdims=True).clip(min=1e-8) / 127
        rows = self.apply("Gather", self.constant(np.round(table / scales).astype(np.int8)), ids)
        rows = self.apply("Cast", rows, to=TensorProto.FLOAT)
        return self.apply("Mul", rows, self.apply("Gather", self.constant(scales), ids))

    def product(self, states: str, matrix: Floats, *bias: Floats) -> str:
        """The runtime rounds all of `states` to one scale, so a few large values blur the rest."""
        scales = np.abs(matrix).max(axis=0).clip(min=1e-8) / _LARGEST_WEIGHT
        parts = np.round(matrix / scales).astype(np.int8), scales, np.zeros(len(scales), np.int8)
        constants = map(self.constant, (*parts, *bias))
        return self.apply("DynamicQuantizeMatMul", states, *constants, domain=_RUNTIME)

    def linear(self, name: str, states: str) -> str:
        return self.product(states, self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"])

    def linear_after_norm(self, name: str, states: str, norm: str) -> str:
        """Moves the gains of the columns that the norm made large into the weights."""
        gains = np.abs(self.weights[f"{norm}.weight"])
        gains = gains.clip(min=np.median(gains))
        states = self.apply("Mul", states, self.constant(1 / gains))
        matrix = (self.weights[f"{name}.weight"] * gains).T
        return self.product(states, matrix, self.weights[f"{name}.bias"])

    def linear_by_row(self, name: str, states: str) -> str:
        """Scales each piece by its own largest value."""
        sizes = self.apply("ReduceMax", states, axes=[2])
        sizes = self.apply("Max", sizes, self.constant(np.array(1, dtype=np.float32)))
        result = self.product(self.apply("Div", states, sizes), self.weights[f"{name}.weight"].T)
        bias = self.constant(self.weights[f"{name}.bias"])
        return self.apply("Add", self.apply("Mul", result, sizes), bias)

    def normalise(self, name: str, states: str, change: str) -> str:
        constants = (self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        total = self.apply("Add", states, change)
        return self.apply("LayerNormalization", total, *constants, epsilon=self.epsilon)

    def layer(self, name: str, states: str, heads: int) -> str:
        parts = (self.linear(f"{name}.{part}", states) for part in ATTENTION)
        change = self.apply("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        change = self.linear(f"{name}.attention.output.dense", change)
        norm = f"{name}.attention.output.LayerNorm"
        states = self.normalise(norm, states, change)
        change = self.linear_after_norm(f"{name}.intermediate.dense", states, norm)
        change = self.apply("Gelu", change, domain=_RUNTIME)
        change = self.linear_by_row(f"{name}.output.dense", change)
        return self.normalise(f"{name}.output.LayerNorm", states, change)


def to_onnx(bert: Bert, pieces: list[int] | None = None) -> bytes:
    """The graph takes one window, as `ids` and `marks`. The encoder must have no adapters.

    With `pieces`, it knows only those, numbered in that order.
    """
    weights = {name: tensor.detach().cpu().numpy() for name, tensor in bert.weights.items()}
    graph, design = _Graph(weights, bert.epsilon), bert.design
    positions = weights["embeddings.position_embeddings.weight"][bert.first_position :]
    positions = (
        positions[: design.window + 2] + weights["embeddings.token_type_embeddings.weight"][0]
    )
    length = graph.apply("Shape", "ids", start=1)
    placed = graph.apply("Slice", graph.constant(positions), graph.constant(np.array([0])), length)
    embeddings = weights["embeddings.word_embeddings.weight"]
    states = graph.look_up(embeddings if pieces is None else embeddings[pieces], "ids")
    states = graph.normalise("embeddings.LayerNorm", states, placed)
    for number in range(design.layers):
        if number == design.frozen:
            marks = graph.apply("Gather", graph.constant(weights["marks"]), "marks")
            marks = graph.apply("ReduceSum", marks, graph.constant(np.array([2])), keepdims=0)
            states = graph.apply("Add", states, marks)
        states = graph.layer(f"encoder.layer.{number}", states, bert.heads)
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "pieces"]),
        helper.make_tensor_value_info("marks", TensorProto.INT64, [1, "pieces", "kinds"]),
    ]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "pieces", bert.width])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())
