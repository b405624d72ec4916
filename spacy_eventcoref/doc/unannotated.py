"""The Doc that a pipeline is given for a gold-annotated reference."""

from copy import deepcopy

from spacy.language import Language
from spacy.tokens import Doc

from .state import edit_state, read_meta

_ABOUT_THE_GOLD = (
    *("layers", "partial_layers", "sentences", "subtypes"),
    *("labelled_by", "incidents", "times"),
)
_INPUT_COLUMNS = ("TAG", "POS", "LEMMA", "ENT_IOB", "ENT_TYPE")


def input_doc(nlp: Language, reference: Doc, tokens: Doc | None = None) -> Doc:
    """The reference's text and metadata without its annotation.

    The tokens are those of `tokens`, else the pipeline's, unless the corpus is pretokenized.
    """
    meta = {k: v for k, v in read_meta(reference).items() if k not in _ABOUT_THE_GOLD}
    if meta.get("pretokenized") or meta.get("trees") or meta.get("predicates"):
        doc = _with_input_columns(nlp, reference)
    else:
        doc = nlp.make_doc(reference.text) if tokens is None else tokens.copy()
    edit_state(doc)["meta"] = deepcopy(meta)
    return doc


def _with_input_columns(nlp: Language, reference: Doc) -> Doc:
    doc = Doc(
        nlp.vocab,
        words=[token.text for token in reference],
        spaces=[bool(token.whitespace_) for token in reference],
        sent_starts=[token.is_sent_start for token in reference],
    )
    for token in reference:
        for string in (token.tag_, token.lemma_, token.ent_type_):
            nlp.vocab.strings.add(string)
    columns: list[int | str] = [
        name for name in _INPUT_COLUMNS if reference.has_annotation(name.replace("TYPE", "IOB"))
    ]
    if columns:
        doc.from_array(columns, reference.to_array(columns))  # type: ignore[arg-type]
    return doc
