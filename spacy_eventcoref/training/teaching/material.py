"""Examples and background texts, as rows of features with their answers."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Final

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...arrays import Bools, Hashes, Ints
from ...doc.gold import TrainingDoc
from ...doc.heads import span_head
from ...doc.layers import Argument, Mention
from ...doc.plain import Plain
from ...doc.reading import Reading
from ...doc.record_parsing import record_doc
from ...doc.scores import MentionScores, certain_scores
from ...doc.state import read_meta
from ...doc.unannotated import input_doc
from ...pipeline.finding import layer_components
from ...scorers.classic.learners.rows import Rows
from ...scorers.network.scorer import NetworkScorer
from ...scorers.network.words import NetworkReading
from ...scorers.taught.course import offered_roles, role_columns
from ...scorers.taught.features import Text
from ...scorers.taught.general import GeneralEncoder
from .regression import ALWAYS_TRAINING, FOLDS, Choices

_BACKGROUNDS: Final = Path(__file__).parents[2] / "models" / "teaching"
_BACKGROUND_WEIGHT: Final = 0.2
"""Low, since a taught event may well occur there."""
_MOST_PLAIN_WORDS: Final = 30_000


def has_background(lang: str | None) -> bool:
    return (_BACKGROUNDS / f"{lang}.json").is_file()


class Reader:
    """Runs a pipeline as far as teaching needs."""

    def __init__(self, nlp: Language, network: NetworkScorer, general: GeneralEncoder) -> None:
        self.nlp, self.network, self._general = nlp, network, general
        components = [component for _, component in nlp.pipeline]
        self._before = components[: components.index(layer_components(nlp)["event_triggers"])]
        self._entities = [x for x in self._before if hasattr(x, "layer")]

    def parse(self, doc: Doc, *, entities: bool = True) -> Doc:
        for component in self._before:
            if entities or component not in self._entities:
                doc = component(doc)
        return doc

    def text(self, reading: Reading) -> Text:
        return Text(NetworkReading(reading), self.network, self._general)

    def example(self, record: str) -> "Marked":
        reference = record_doc(self.nlp.vocab, json.loads(record))
        return Marked(TrainingDoc(self.parse(input_doc(self.nlp, reference)), reference), self)

    def background(self) -> Iterator[Text]:
        """General news. Without it, "attack" would be a cyberattack in a war report too."""
        for text in json.loads((_BACKGROUNDS / f"{self.nlp.lang}.json").read_bytes()):
            yield self.text(Reading(self.parse(self.nlp.make_doc(text), entities=False)))


@dataclass
class Marked:
    """An example, parsed."""

    item: TrainingDoc
    reader: Reader

    @cached_property
    def searched(self) -> list[str]:
        """The subtypes for which an unmarked word is a negative."""
        return read_meta(self.item.reference)["subtypes"]

    @cached_property
    def mentions(self) -> list[Mention]:
        return [trigger for trigger in self.item.gold.triggers if trigger.label in self.searched]

    @cached_property
    def text(self) -> Text:
        """Its reading has the marked triggers."""
        reading = Reading(self.item.doc)
        reading.triggers = certain_scores(self.item.doc, self.mentions)
        return self.reader.text(reading)

    @property
    def triggers(self) -> MentionScores:
        return self.text.reading.triggers

    @cached_property
    def arguments(self) -> list[tuple[int, Argument]]:
        """Each after its trigger's row."""
        rows = {trigger.id: row for row, trigger in enumerate(self.mentions)}
        return [(rows[a.trigger_id], a) for a in self.item.gold.arguments if a.trigger_id in rows]

    def phrase(self, row: int) -> tuple[str, list[str]]:
        """A trigger's head and its words, as the model reads them."""
        doc, triggers = self.text.reading.doc, self.triggers
        words = doc[triggers.starts[row] : triggers.ends[row]]
        return doc[triggers.heads[row]].lower_, [x.lower_ for x in words if not x.is_space]

    def is_annotated(self, words: Ints) -> Bools:
        return self.item.annotated[self._plain.sources[words]]

    def head_of(self, argument: Argument) -> int:
        """That of the entity mention with its span, if there is one."""
        reading = self.text.reading
        (start,), (end,) = self._plain.places(np.array([argument.start]), np.array([argument.end]))
        same = (reading.entities.starts == start) & (reading.entities.ends == end)
        return int(next(iter(reading.entities.heads[same]), span_head(reading.doc, start, end)))

    @cached_property
    def _plain(self) -> Plain:
        return Plain.of(self.item.doc)


def folds_of(examples: Sequence[Marked]) -> list[Ints]:
    """A fold for each token. Whole texts are held out, or sentences where the texts are few."""
    sentences = [example.text.reading.tokens.sentence for example in examples]
    counts = np.cumsum([0, *(own.max() + 1 for own in sentences)])
    # Dealt in the order of their subtypes, so that every fold gets some of each.
    kinds = [sorted(trigger.label for trigger in example.mentions) for example in examples]
    ranks = np.argsort(sorted(range(len(examples)), key=kinds.__getitem__))
    if len(examples) >= FOLDS:
        return [np.full(len(own), rank % FOLDS) for own, rank in zip(sentences, ranks, strict=True)]
    return [(own + count) % FOLDS for own, count in zip(sentences, counts, strict=False)]


def trigger_choices(
    examples: Sequence[Marked], subtypes: list[str], lemmas: Hashes, reader: Reader
) -> tuple[Choices, Ints]:
    """With the first row of each text."""
    size = sum(len(example.item.doc) for example in examples)
    share, chance = min(1, 2 * _MOST_PLAIN_WORDS / max(size, 1)), np.random.default_rng(0)
    parts = []
    for example, folds in zip(examples, folds_of(examples), strict=True):
        text, table = example.text, example.text.reading.tokens
        answers = np.zeros(table.size, dtype=np.int64)
        for head, label in zip(example.triggers.heads, example.triggers.best_labels(), strict=True):
            answers[head] = 1 + subtypes.index(label) if label in subtypes else answers[head]
        words = text.candidate_words(lemmas)
        words = words[example.is_annotated(words) | (answers[words] > 0)]
        # Of a large corpus, a sample stands for the words that are never triggers.
        shares = np.where(np.isin(table.lemma[words], lemmas), 1, share)
        drawn = chance.random(len(words)) < shares
        words, offered = words[drawn], np.isin(subtypes, example.searched)
        rows, offered = _stacked([*text.word_rows(words)]), np.tile(offered, (len(words), 1))
        parts.append(Choices(rows, answers[words], offered, 1 / shares[drawn], folds[words]))
    for text in reader.background():
        rows = _stacked([*text.word_rows(text.candidate_words(lemmas))])
        none, offered = np.zeros(len(rows), np.int64), np.ones((len(rows), len(subtypes)), bool)
        parts.append(
            Choices(rows, none, offered, none + _BACKGROUND_WEIGHT, none + ALWAYS_TRAINING)
        )
    return _joined(parts), np.cumsum([0, *(len(part.rows) for part in parts[:-1])])


def role_choices(
    examples: Sequence[Marked], subtype_roles: dict[str, list[str]]
) -> tuple[Choices, list[str]] | None:
    """With each row's subtype. An example that marks no argument teaches no role."""
    roles = role_columns(subtype_roles)
    parts, subtypes = [], []
    for example, folds in zip(examples, folds_of(examples), strict=True):
        labels = example.triggers.best_labels()
        rows, words = example.text.fillers(example.triggers.heads)
        wanted = np.isin(labels, list(subtype_roles))[rows]
        rows, words = rows[wanted], words[wanted]
        if not (example.arguments and len(rows)):
            continue
        marked = {
            (row, example.head_of(argument)): 1 + roles.index(argument.role)
            for row, argument in example.arguments
            if argument.role in subtype_roles.get(labels[row], ())
        }
        answers = np.array([marked.get(pair, 0) for pair in zip(rows, words, strict=True)])
        own = [labels[row] for row in rows]
        features = example.text.role_rows(example.triggers, rows, words)
        offered, heads = offered_roles(subtype_roles, own), example.triggers.heads[rows]
        parts.append(Choices(features, answers, offered, np.ones(len(rows)), folds[heads]))
        subtypes += own
    return (_joined(parts), subtypes) if any(part.answers.any() for part in parts) else None


def _stacked(parts: Sequence[Rows]) -> Rows:
    names = "sparse", "dense", "pointers"
    sparse, dense, pointers = (np.concatenate([getattr(x, n) for x in parts]) for n in names)
    return Rows(sparse, dense, pointers, parts[0].vectors)


def _joined(parts: Sequence[Choices]) -> Choices:
    names = "answers", "offered", "weights", "folds"
    arrays = (np.concatenate([getattr(part, name) for part in parts]) for name in names)
    return Choices(_stacked([part.rows for part in parts]), *arrays)
