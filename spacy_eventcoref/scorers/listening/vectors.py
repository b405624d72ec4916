"""Token vectors from the shared encoder: the mean of each token's word pieces."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from spacy.tokens import Doc
from spacy_transformers.architectures import transformer_listener_tok2vec_v1
from spacy_transformers.layers import trfs2arrays
from thinc.api import Model, reduce_mean, to_numpy

Listener: TypeAlias = Model[list[Doc], list[Any]]


def build_listener() -> Listener:
    """In training, it gives the vectors of `set_tensors` and passes their gradient back."""
    listener: Listener = transformer_listener_tok2vec_v1(reduce_mean())
    return listener


def token_vectors() -> Any:
    return set_tensors


def set_tensors(docs: Sequence[Doc], batch: Any) -> None:
    """Put the vectors in `doc.tensor`, where the features read them."""
    filled = [(doc, data) for doc, data in zip(docs, batch.doc_data, strict=True) if len(doc)]
    if filled:
        pooled = trfs2arrays(reduce_mean(), 1.0).predict([data for _, data in filled])
        for (doc, _), vectors in zip(filled, pooled, strict=True):
            doc.tensor = to_numpy(vectors)  # type: ignore[no-untyped-call]
