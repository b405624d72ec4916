"""Li's (2012) experiment on one language: tune on dev, fit on train and dev, score on test."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Config

from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.groups import (
    Groups,
    mention_ids,
    read_annotation,
)
from spacy_eventcoref.doc.layers import Annotation, Mention
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.evaluation.key import Key, Rules
from spacy_eventcoref.metrics.coreference import CoreferenceCounts
from spacy_eventcoref.metrics.counts import MatchCounts
from spacy_eventcoref.pipeline.greedy import choose_links
from spacy_eventcoref.scorers.classic.features.trees import trees_of
from spacy_eventcoref.scorers.li2012.constituents import BOUNDARIES_KEY
from spacy_eventcoref.training.session import training_docs
from spacy_eventcoref.training.thresholds import THRESHOLDS, best_setting

MENTIONS: Final = "entity_mentions"
CHAINS: Final = "entity_coref"
PREDICTED: Final = "predicted-mentions"
SETTINGS: Final = (PREDICTED, "gold-boundaries", "gold-mentions")

_MENTION_THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6)


@dataclass(frozen=True)
class Thresholds:
    mention: float | None
    """None where the mentions are given."""
    link: float


class Experiment:
    """Adds the config's two components to `nlp`, which is blank or a base pipeline."""

    def __init__(self, nlp: Language, config: Config) -> None:
        self.nlp = nlp
        self.finder, self.linker = (
            nlp.add_pipe(name, config=_without_factory(config["components"][name]))
            for name in (MENTIONS, CHAINS)
        )

    def analyse(self, references: Sequence[Doc]) -> list[TrainingDoc]:
        """The model's input beside the gold. Each text is parsed once, if there is a parser."""
        examples = (Example(input_doc(self.nlp, gold), gold) for gold in references)
        return training_docs(self.nlp, self.finder, examples, lambda _: True)

    def fit(self, train: Sequence[TrainingDoc], dev: Sequence[TrainingDoc] = ()) -> None:
        """Where the config lists several values of C, `dev` chooses one for all later fits too."""
        for component in (self.finder, self.linker):
            component.initialize(
                lambda: _examples(train), nlp=self.nlp, dev=lambda _: _examples(dev)
            )

    def tune(self, dev: Sequence[TrainingDoc], setting: str) -> Thresholds:
        """The pair of thresholds with the best CoNLL score."""
        totals: dict[Thresholds, CoreferenceCounts] = defaultdict(CoreferenceCounts)
        for item in dev:
            doc = _input(item, setting)
            key = _key(item, doc)
            for threshold in self._each_mention_threshold(doc, setting):
                mentions, links = Groups(doc).mentions(MENTIONS), self.linker.predict(doc)
                for link in THRESHOLDS:
                    chains, _ = choose_links(replace(links, threshold=link), mentions)
                    counts = key.count_chains(Annotation(mentions, chains), CHAINS)
                    totals[Thresholds(threshold, link)] += counts
        return best_setting(list(totals), lambda pair: totals[pair].scores()["conll"])

    def use(self, thresholds: Thresholds) -> None:
        """Set the thresholds, for the saved pipeline too."""
        for component, value in ((self.finder, thresholds.mention), (self.linker, thresholds.link)):
            if value is not None:
                component.threshold = self.nlp.get_pipe_config(component.name)["threshold"] = value

    def annotate(self, item: TrainingDoc, setting: str) -> Doc:
        doc = _input(item, setting)
        return self.linker(doc if setting == "gold-mentions" else self.finder(doc))

    def _each_mention_threshold(self, doc: Doc, setting: str) -> Iterator[float | None]:
        """Writes the mentions that pass each threshold in turn."""
        if setting == "gold-mentions":
            yield None
            return
        scores = self.finder.predict(doc)
        for threshold in _MENTION_THRESHOLDS:
            self.finder.set_annotations(doc, replace(scores, threshold=threshold))
            yield threshold


def score(items: Sequence[TrainingDoc], docs: Sequence[Doc]) -> dict[str, Any]:
    """The coreference metrics without singletons, and mention detection with them too."""
    chains, mentions = CoreferenceCounts(), MatchCounts()
    for item, doc in zip(items, docs, strict=True):
        key, found = _key(item, doc), read_annotation(doc)
        chains += key.count_chains(found, CHAINS)
        mentions += key.count_mentions(found, MENTIONS)
    return {**chains.scores(), "mentions_with_singletons": mentions.scores()}


def describe(items: Sequence[TrainingDoc]) -> dict[str, int]:
    """The counts of the paper's Table 1."""
    counts = {"documents": len(items), "sentences": 0, "mentions": 0, "non_constituents": 0}
    for item in items:
        trees, mentions = trees_of(Reading(item.doc)), item.gold.entities
        counts["sentences"] += int(trees.tokens.sentence.max()) + 1
        counts["mentions"] += len(mentions)
        counts["non_constituents"] += sum(trees.find(m.start, m.end) is None for m in mentions)
    return counts


def _without_factory(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name != "factory"}


def _examples(items: Sequence[TrainingDoc]) -> list[Example]:
    return [Example(item.doc, item.reference) for item in items]


def _key(item: TrainingDoc, doc: Doc) -> Key:
    return Key(item.reference, doc, Rules(match="exact", singletons=False))


def _input(item: TrainingDoc, setting: str) -> Doc:
    """A copy of the input, with what the shared task gave away in this setting."""
    doc = item.doc.copy()
    if setting == "gold-boundaries":
        doc.spans[BOUNDARIES_KEY] = [doc[m.start : m.end] for m in item.gold.entities]
    elif setting == "gold-mentions":
        chained = {member for chain in item.gold.entity_chains for member in chain}
        spans = sorted({(m.start, m.end) for m in item.gold.entities if m.id in chained})
        # A corpus's own ids may spell out the chains.
        ids = mention_ids(MENTIONS, spans)
        Groups(doc).write_mentions(
            MENTIONS, [Mention(i, *s) for i, s in zip(ids, spans, strict=True)]
        )
    return doc
