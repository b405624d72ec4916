"""An encoder that was never fine-tuned. The network's own has forgotten what it never needed."""

from functools import cached_property
from typing import Final

import numpy as np
import srsly
from spacy.tokens import Doc

from ...arrays import Floats, unit
from ...hub import encoder_file
from ..onnx_encoder import OnnxEncoder
from ..shared_part import SharedEncoder

_REPO: Final = "Xenova/all-MiniLM-L6-v2"
_FILES: Final = {"model": "onnx/model_quantized.onnx", "tokenizer": "tokenizer.json"}
_EMPTY: Final[bytes] = srsly.msgpack_dumps({})


class GeneralEncoder(SharedEncoder):
    kind = "general"

    @classmethod
    def fetch(cls, *, offline: bool = False, lang: str | None = "en") -> "GeneralEncoder":
        """Only English has one. Otherwise it is empty, and the network's embeddings stand in."""
        if lang != "en":
            return cls.from_state(cls(_EMPTY).get_state())
        paths = {name: encoder_file(_REPO, file, offline=offline) for name, file in _FILES.items()}
        content = srsly.msgpack_dumps({name: path.read_bytes() for name, path in paths.items()})
        return cls.from_state(cls(content).get_state())

    @property
    def is_empty(self) -> bool:
        return self.content == _EMPTY

    def __call__(self, doc: Doc) -> Floats:
        """A unit vector for each token, and a last row of zeros."""
        return self._once(doc, lambda: np.pad(unit(self._encoder(doc)), ((0, 1), (0, 0))))

    @cached_property
    def _encoder(self) -> OnnxEncoder:
        return OnnxEncoder(**srsly.msgpack_loads(self.content), window=126, threads=1)
