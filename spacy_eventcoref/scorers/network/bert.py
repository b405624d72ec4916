"""A BERT or RoBERTa encoder in PyTorch, with marks from the parse and low-rank adapters.

Its lowest layers may be frozen, and its top ones left out. Windows are never padded, so a vector
does not depend on the other windows.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Final

from ...errors import ModelError
from ...hub import encoder_file

try:
    import torch
    from safetensors.torch import load_file
    from torch.nn import functional
except ImportError as error:
    raise ModelError(
        "This model needs PyTorch. Run: pip install 'spacy-eventcoref[transformers]'"
    ) from error

ATTENTION: Final = tuple(f"attention.self.{part}" for part in ("query", "key", "value"))
LINEAR: Final = (*ATTENTION, "attention.output.dense", "intermediate.dense", "output.dense")

_Dropout = Callable[[Any], Any]


@dataclass(frozen=True)
class Design:
    """Which part of a pretrained encoder is used, and how."""

    repo: str
    layers: int
    window: int
    """Pieces."""
    frozen: int = 0
    rank: int = 0
    """Of the adapters. With 0, the layers' own weights are trained."""


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def fast_products() -> Any:
    """A context for training: 16-bit matrix products, where the processor makes them faster."""
    is_faster = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cpu", torch.bfloat16, enabled=is_faster, cache_enabled=False)


def _keep(values: Any) -> Any:
    return values


def _attend(queries: Any, keys: Any, values: Any) -> Any:
    # PyTorch's fused attention takes three times as long on a CPU in 16 bits.
    scores = (queries.transpose(0, 1) * queries.shape[-1] ** -0.5) @ keys.permute(1, 2, 0)
    return (scores.softmax(-1) @ values.transpose(0, 1)).transpose(0, 1).flatten(1)


class Bert:
    def __init__(self, design: Design, *, offline: bool = False) -> None:
        config = json.loads(encoder_file(design.repo, "config.json", offline=offline).read_bytes())
        stored = load_file(encoder_file(design.repo, "model.safetensors", offline=offline))
        self.design, self.device = design, best_device()
        self.width, self.heads = int(config["hidden_size"]), int(config["num_attention_heads"])
        self.epsilon = float(config["layer_norm_eps"])
        self.first_position = 2 if "roberta" in config["model_type"] else 0
        used = ("embeddings.", *(f"encoder.layer.{number}." for number in range(design.layers)))
        named = {k.removeprefix("roberta.").removeprefix("bert."): v for k, v in stored.items()}
        self.weights: dict[str, Any] = {
            name: tensor.to(self.device, copy=True)
            for name, tensor in named.items()
            if name.startswith(used) and tensor.is_floating_point()
        }

    def load(self, trained: Mapping[str, Any]) -> None:
        for name, array in trained.items():
            self.weights[name] = torch.tensor(array, dtype=torch.float32, device=self.device)

    def below(self, ids: Any, lengths: list[int]) -> Any:
        """The output of the frozen part, which training need compute only once."""
        weights = self.weights
        positions = torch.cat([torch.arange(length) for length in lengths]) + self.first_position
        states = (
            weights["embeddings.word_embeddings.weight"][torch.tensor(ids)]
            + weights["embeddings.position_embeddings.weight"][positions]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalise("embeddings.LayerNorm", states)
        for number in range(self.design.frozen):
            states = self._layer(f"encoder.layer.{number}", states, lengths, _keep)
        return states

    def above(self, states: Any, marks: Any, lengths: list[int], drop: _Dropout = _keep) -> Any:
        marks = torch.tensor(marks, device=self.device)
        states = states + functional.embedding_bag(marks, self.weights["marks"], mode="sum")
        for number in range(self.design.frozen, self.design.layers):
            states = self._layer(f"encoder.layer.{number}", states, lengths, drop)
        return states

    def encode(self, ids: Any, marks: Any) -> Any:
        """One window's states, as a NumPy array."""
        with torch.inference_mode():
            return self.above(self.below(ids, [len(ids)]), marks, [len(ids)]).cpu().numpy()

    def _layer(self, name: str, states: Any, lengths: list[int], drop: _Dropout) -> Any:
        parts = [
            self._linear(f"{name}.{part}", states).unflatten(1, (self.heads, -1)).split(lengths)
            for part in ATTENTION
        ]
        change = torch.cat([_attend(*window) for window in zip(*parts, strict=True)])
        change = drop(self._linear(f"{name}.attention.output.dense", change))
        states = self._normalise(f"{name}.attention.output.LayerNorm", states + change)
        change = functional.gelu(self._linear(f"{name}.intermediate.dense", states))
        change = drop(self._linear(f"{name}.output.dense", change))
        return self._normalise(f"{name}.output.LayerNorm", states + change)

    def _linear(self, name: str, states: Any) -> Any:
        weights = self.weights
        result = functional.linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])
        if f"{name}.down" in weights:
            return result.addmm(states @ weights[f"{name}.down"], weights[f"{name}.up"])
        return result

    def _normalise(self, name: str, states: Any) -> Any:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(states, (self.width,), scale, bias, self.epsilon)
