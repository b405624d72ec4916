"""Our components in a pipeline, whatever they are named."""

from typing import Any

from spacy.language import Language

from ..doc.layers import LAYERS, Layer


def layer_components(nlp: Language) -> dict[Layer, Any]:
    """The enabled ones, by the layer that they write."""
    layers = ((getattr(component, "layer", None), component) for _, component in nlp.pipeline)
    return {layer: component for layer, component in layers if layer in LAYERS}


def model_of(nlp: Language) -> Language:
    """The model inside the pipeline's `eventcoref` component; without one, the pipeline itself."""
    for name, component in nlp.pipeline:
        if nlp.get_pipe_meta(name).factory == "eventcoref":
            inner: Language = component.nlp  # type: ignore[attr-defined]
            return inner
    return nlp
