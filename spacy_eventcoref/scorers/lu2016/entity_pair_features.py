"""Features of two entity mentions: part (b) of both tables."""

import numpy as np

from ...arrays import Ints
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from ...doc.tokens import is_among
from ..classic.features.columns import Columns, bucket, hash_strings
from ..classic.learners.rows import Rows
from ..classic.parts import PairFeatures
from . import syntax


class EntityPairFeatures(PairFeatures):
    """Tables 2(b) and 3(b). Agreement is yes, no or unknown."""

    requires = ("DEP",)

    def __call__(
        self, reading: Reading, mentions: MentionScores, first: Ints, second: Ints
    ) -> Rows:
        doc, table, heads = reading.doc, reading.tokens, mentions.heads
        words = [doc[head] for head in heads.tolist()]
        types = mentions.best_labels()
        columns = Columns(len(first))
        for name, rows in (("antecedent", first), ("anaphor", second)):
            columns.category(f"{name} pronoun", is_among(table.pos[heads], "PRON")[rows])
            columns.category(f"{name} noun", is_among(table.pos[heads], "NOUN", "PROPN")[rows])
        columns.category("subject", is_among(table.dep[heads], "nsubj", "nsubjpass")[first])
        offsets = zip(mentions.starts.tolist(), mentions.ends.tolist(), strict=True)
        texts = hash_strings(doc[start:end].text.lower() for start, end in offsets)
        columns.category("same string", texts[first] == texts[second])
        sentences = table.sentence[heads]
        columns.category("sentences", bucket(sentences[second] - sentences[first]))

        properties = {
            "modifiers": [syntax.modifiers(word) for word in words],
            "number": [syntax.number(word) for word in words],
            "gender": list(map(syntax.gender, words, types)),
            "animacy": list(map(syntax.animacy, words, types)),
        }
        for name, strings in properties.items():
            values, known = hash_strings(strings), np.array(list(map(bool, strings)), dtype=bool)
            both = known[first] & known[second]
            columns.category(f"same {name}", both, both & (values[first] == values[second]))
            if name != "modifiers":
                columns.category(f"antecedent {name}", values[first])
                columns.category(f"anaphor {name}", values[second])
        return columns.rows()
