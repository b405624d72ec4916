"""spaCy's tokenizer, `tok2vec` and parser, with their own weights, reading the plain text."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import numpy as np
from spacy.language import Language, create_tokenizer
from spacy.pipeline import DependencyParser, Tok2Vec
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..doc.cleaning import clean
from ..doc.plain import Plain
from ..doc.tokenizing import cut_doc, fill_gaps


class PlainTokenizer(Tokenizer):  # type: ignore[misc]
    """Cuts a text where it would cut the cleaned text: "well-", a line break, "known" is four."""

    def __call__(self, text: str) -> Doc:
        # The base class says what is wrong with anything else.
        cleaned = clean(text) if isinstance(text, str) else None
        if cleaned is None or cleaned.text in (text, ""):
            return cast(Doc, super().__call__(text))
        starts, ends = cleaned.starts.tolist(), cleaned.ends.tolist()
        norms, done = {}, 0
        for word in super().__call__(cleaned.text):
            start, end = max(done, starts[word.idx]), ends[word.idx + len(word) - 1]
            if start < end and not word.is_space:
                norms[start, end], done = word.norm, end
        tokens = list(fill_gaps(text, list(norms)))
        column: Any = np.array([norms.get(token, 0) for token in tokens], dtype=np.uint64)
        return cut_doc(self.vocab, text, tokens).from_array(["NORM"], column)


def plain_tokenizer() -> Callable[[Language], Any]:
    def make(nlp: Language) -> Any:
        if nlp.lang == "zh":
            from .segmenting import PlainSegmenter

            return PlainSegmenter(nlp.vocab)
        _, rules, *_ = create_tokenizer()(nlp).__reduce__()
        return PlainTokenizer(*rules)

    return make


class PlainTok2Vec(Tok2Vec):
    def predict(self, docs: Iterable[Doc]) -> Any:
        twins = [Plain.of(doc) for doc in docs]
        vectors = super().predict([plain.doc for plain in twins])
        return [plain.spread(own) for plain, own in zip(twins, vectors, strict=True)]


class PlainParser(DependencyParser):  # type: ignore[misc]
    def predict(self, docs: Doc | Iterable[Doc]) -> Any:
        twins = [Plain.of(doc) for doc in ([docs] if isinstance(docs, Doc) else docs)]
        for plain in twins:
            if not plain.is_same and plain.original.tensor.size:
                plain.doc.tensor = plain.original.tensor[plain.sources]
        return super().predict([plain.doc for plain in twins])

    def set_annotations(self, docs: Sequence[Doc], states: Any) -> None:
        twins = [Plain.of(doc) for doc in docs]
        super().set_annotations([plain.doc for plain in twins], states)
        for plain in twins:
            plain.give_back()
