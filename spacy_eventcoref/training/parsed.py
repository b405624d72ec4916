"""A corpus reader that spares `spacy train` parsing every document in every epoch."""

from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..doc.unannotated import input_doc
from ..pipeline.component import Reader
from .session import session_of, training_docs

_SYNTAX: list[int | str] = ["TAG", "POS", "MORPH", "LEMMA", "ENT_IOB", "ENT_TYPE"]


@dataclass
class ParsedCorpus:
    """The examples of `corpus`, with the syntax that the components before `before` give them."""

    corpus: Reader
    before: str = "transformer"

    def __call__(self, nlp: Language) -> list[Example]:
        examples = []
        component = dict(nlp.components)[self.before]
        for item in training_docs(nlp, component, self.corpus(nlp), lambda item: True):
            tree = ["HEAD", "DEP"] if item.doc.has_annotation("DEP") else ["SENT_START"]
            columns = [*_SYNTAX, *tree]
            values: Any = item.doc.to_array(columns)
            doc = input_doc(nlp, item.reference).from_array(columns, values)
            examples.append(Example(doc, item.reference))
        # The session's documents hold the output of an encoder that is about to change.
        session_of(nlp).documents.clear()
        return examples
