"""An encoder that reads a text in overlapping windows, measured in its own word pieces.

spacy-transformers' strided spans count tokens. It then drops the end of any window that has more
pieces than the encoder has positions, which links, hashes or an unexpected script soon cause.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy_transformers.layers import TransformerModel

from ...arrays import Ints
from ...errors import EventCorefError
from ...hub import pinned_encoder

# Room for the opening and closing markers, and for a first word that splits differently alone.
_MARGIN = 16
# RoBERTa keeps two of its positions for padding.
_UNUSABLE_POSITIONS = 2


def build_encoder(name: str, *, window: int = 496, stride: int = 384) -> Any:
    if not 0 < stride <= window:
        raise EventCorefError(
            f"The encoder has the window {window} and the stride {stride}. "
            "Give 0 < stride <= window, so that no text falls between two windows."
        )
    model = TransformerModel(name, None, {"use_fast": True}, {})
    model.attrs["get_spans"] = _Windows(model, window, stride)
    model.init = partial(_initialize_pinned, model.init)
    return model


def _initialize_pinned(initialize: Any, model: Any, **examples: Any) -> None:
    """spacy-transformers passes no revision on for the weights. A saved pipeline has its own."""
    name = model.attrs["name"]
    if model.attrs["has_transformer"]:
        return
    model.attrs["name"] = pinned_encoder(name)
    initialize(model, **examples)
    # What is saved should name the encoder, not a folder of this user's.
    model.attrs["name"] = model.transformer.config.name_or_path = name
    model.tokenizer.name_or_path = model.tokenizer.init_kwargs["name_or_path"] = name


def strided_windows(sizes: Ints, window: int, stride: int) -> Iterator[tuple[int, int]]:
    """Token ranges that cover all tokens. Only a single token can have more than `window` pieces.

    The last range reaches back as far as it may, so that the end of a text has its context.
    """
    before = np.concatenate([[0], np.cumsum(sizes)])
    last_start = int(np.searchsorted(before, before[-1] - window))
    start = end = 0
    while end < len(sizes):
        end = max(int(np.searchsorted(before, before[start] + window, "right")) - 1, start + 1)
        yield start, end
        following = int(np.searchsorted(before, before[start] + stride, "right")) - 1
        start = max(min(following, last_start), start + 1)


@dataclass(eq=False)
class _Windows:
    model: Any
    window: int
    stride: int

    def __call__(self, docs: Sequence[Doc]) -> list[list[Span]]:
        window = min(self.window, self._max_length() - _MARGIN)
        stride = max(self.stride * window // self.window, 1)
        return [
            [doc[start:end] for start, end in strided_windows(self._sizes(doc), window, stride)]
            for doc in docs
        ]

    def _max_length(self) -> int:
        tokenizer, config = self.model.tokenizer, self.model.transformer.config
        positions = getattr(config, "max_position_embeddings", self.window + _MARGIN)
        # Some tokenizers name no limit, and an endless token would then crash the encoder.
        if tokenizer.model_max_length > positions:
            tokenizer.model_max_length = positions - _UNUSABLE_POSITIONS
        return int(tokenizer.model_max_length)

    def _sizes(self, doc: Doc) -> Ints:
        """The number of word pieces of each token."""
        pieces = self.model.tokenizer(
            doc.text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        ends = np.array([end for _, end in pieces["offset_mapping"]], dtype=np.int64)
        owners = np.searchsorted([token.idx for token in doc], ends) - 1
        return np.bincount(owners.clip(min=0), minlength=len(doc))
