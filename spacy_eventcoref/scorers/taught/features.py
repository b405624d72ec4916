"""What the taught classifiers see. A change here needs a new version of the scorer.

Each block's weight says how freely the classifier may use it. They were chosen on CASIE's dev
split and on business news.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

import numpy as np
from scipy.special import logit

from ...arrays import Floats, Hashes, Ints, group_starts, ranges, unit
from ...doc.reading import Reading
from ...doc.scores import MentionScores
from ...doc.tokens import is_among
from ..classic.features.columns import Columns, hash_strings, sum_vectors
from ..classic.features.roles import RoleFeatures
from ..classic.learners.rows import Rows
from ..network import questions
from ..network.scorer import NetworkScorer
from .general import GeneralEncoder

OTHER: Final = "Other"

_CONTENT_WORDS: Final = ("VERB", "NOUN", "ADJ", "PROPN", "ADV")
_FILLERS_A_SIDE: Final = 25
_WORDS_AT_ONCE: Final = 2048


@dataclass
class Text:
    """One text as both encoders read it."""

    reading: Reading
    network: NetworkScorer
    general: GeneralEncoder

    def candidate_words(self, lemmas: Hashes) -> Ints:
        """Content words, and any other that a taught trigger had as its head."""
        table = self.reading.tokens
        is_content = is_among(table.pos, *_CONTENT_WORDS) & ~table.is_symbol
        return np.flatnonzero((is_content | np.isin(table.lemma, lemmas))[:-1])

    def word_rows(self, words: Ints) -> Iterator[Rows]:
        """In parts, which bounds the memory that a long text takes."""
        return map(self._word_rows, np.array_split(words, 1 + len(words) // _WORDS_AT_ONCE))

    def built_in_chances(self, words: Ints) -> Floats:
        count = len(self.network.labels["event_triggers"])
        question = questions.ask_labels(self.reading, words, count)
        return self.network.answer("event_triggers", self.reading, question)

    def fillers(self, heads: Ints) -> tuple[Ints, Ints]:
        """Each trigger's row with each word of its sentence that may head an argument."""
        table = self.reading.tokens
        is_open = is_among(table.pos, "NOUN", "PROPN", "PRON", "NUM", "VERB", "ADJ")
        words = np.flatnonzero(is_open | (questions.entity_kinds(self.reading) > 0))
        sentences, own, middle = (
            table.sentence[words],
            table.sentence[heads],
            words.searchsorted(heads),
        )
        triggers, rows = ranges(
            np.maximum(sentences.searchsorted(own), middle - _FILLERS_A_SIDE),
            np.minimum(sentences.searchsorted(own, side="right"), middle + _FILLERS_A_SIDE),
        )
        is_other = words[rows] != heads[triggers]
        return triggers[is_other], words[rows][is_other]

    def role_rows(self, triggers: MentionScores, rows: Ints, words: Ints) -> Rows:
        """The network adds what it would make of each pair, were the event of no listed type."""
        distinct, which = np.unique(words, return_inverse=True)
        fillers, network = questions.as_fillers(self.reading, distinct), self.network
        sure = np.tile(np.array([0, 1], dtype=np.float32), (len(triggers), 1))
        own, generic = (
            RoleFeatures()(self.reading, table, fillers, rows, which)
            for table in (triggers, replace(triggers, labels=[OTHER], probabilities=sure))
        )
        roles = network.labels["event_arguments"]
        offered = np.append(True, np.isin(roles, network.subtype_roles[OTHER]))
        question = questions.about_words(generic, np.tile(offered, (len(rows), 1)))
        answers = network.answer("event_arguments", self.reading, question)[:, offered]
        columns = Columns(len(rows))
        columns.number(
            1.6 * self._tuned[words],
            1.0 * self._general[words],
            0.7 * self._static[words],
            0.7 * np.sqrt(answers),
            logit(answers[:, 0].clip(1e-4, 1 - 1e-4)) / 6,
            0.4 * own.dense,
        )
        return replace(columns.rows(), sparse=own.sparse)

    def _word_rows(self, words: Ints) -> Rows:
        table = self.reading.tokens
        children = table.children[words]
        columns = Columns(len(words))
        columns.category("word", table.lower[words])
        columns.category("lemma", table.lemma[words])
        columns.category("lemma pos", table.lemma[words], table.pos[words])
        columns.category("tag", table.tag[words])
        columns.category("tag dep", table.tag[words], table.dep[words])
        if table.doc.lang_ == "zh":
            # Words of like meaning share characters: 担保 and 保证, 签约 and 签署.
            for place in (0, -1):
                characters = (table.doc[word].text[place] for word in words.tolist())
                columns.category("character", hash_strings(characters))
        columns.number(
            1.0 * self._tuned[words],
            0.3 * self._tuned[table.governor[words]],
            1.5 * self._general[words],
            0.5 * self._general[table.child(words, "dobj", "nsubjpass", "compound")],
            0.8 * self._sentences[table.sentence[words]],
            0.5 * self._static[words],
            0.6 * unit(sum_vectors(self._static, np.where(table.is_stop[children], -1, children))),
            0.7 * np.sqrt(self.built_in_chances(words)),
        )
        return columns.rows()

    @cached_property
    def _tuned(self) -> Floats:
        return unit(self.network.encoder(self.reading.doc))

    @cached_property
    def _general(self) -> Floats:
        if self.general.is_empty:
            return unit(self.network.encoder.embeddings(self.reading.doc))
        return self.general(self.reading.doc)

    @cached_property
    def _static(self) -> Floats:
        return np.pad(unit(self.reading.tokens.vectors), ((0, 1), (0, 0)))

    @cached_property
    def _sentences(self) -> Floats:
        table = self.reading.tokens
        content = self._general * ~(table.is_stop | table.is_symbol)[:, None]
        return unit(np.add.reduceat(content, group_starts(table.sentence)))
