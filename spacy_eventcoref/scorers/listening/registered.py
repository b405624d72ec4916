"""The parts of the transformer pipeline. Each is imported when a config asks for it."""

from importlib.util import find_spec
from typing import Any

from spacy.util import registry

from ...errors import EventCorefError


def _require_extra() -> None:
    if find_spec("spacy_transformers") is None:
        raise EventCorefError(
            "This pipeline needs spacy-transformers and Python 3.11 or later. "
            'Run: pip install "spacy-eventcoref[transformers]"'
        )


@registry.architectures("eventcoref.transformer.v1")
def transformer(name: str, window: int = 496, stride: int = 384) -> Any:
    from .windows import build_encoder

    return build_encoder(name, window=window, stride=stride)


@registry.misc("eventcoref.token_vectors.v1")
def token_vectors() -> Any:
    from .vectors import set_tensors

    return set_tensors


@registry.misc("eventcoref.listening_learner.v1")
def listening_learner(
    hidden: int = 128,
    embedding: int = 16,
    product: int = 0,
    epochs: int = 1,
    batch_size: int = 512,
    learn_rate: float = 0.003,
    dropout: float = 0.2,
    ranking: float = 0.0,
    min_count: int = 10,
    rate_factor: float = 20.0,
    grad_factor: float = 1.0,
    seed: int = 0,
) -> Any:
    settings = dict(locals())
    _require_extra()
    from .learner import ListeningLearner

    return ListeningLearner(**settings)
