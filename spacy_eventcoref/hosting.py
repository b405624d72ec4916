"""spaCy's entry point for `eventcoref`: a whole model as one component of another pipeline."""

from typing import Any

from spacy.language import Language


@Language.factory("eventcoref", assigns=["doc.spans"], default_config={"model": None})
def make_eventcoref(nlp: Language, name: str, model: str | None) -> Any:
    # Every `Language()` imports this module.
    from .guest.component import WholeModel

    return WholeModel(nlp, name, model=model)
