"""Rerun Li (2012) on any number of languages, and print the paper's tables."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from spacy_eventcoref.cli.reporting import tell
from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.groups import write_annotation
from spacy_eventcoref.doc.projection import project
from spacy_eventcoref.doc.state import edit_meta, read_meta
from spacy_eventcoref.errors import InputError
from spacy_eventcoref.formats import read_corpus
from spacy_eventcoref.formats.conll import write_conll
from spacy_eventcoref.formats.files import read_docs, write_docs
from spacy_eventcoref.formats.source import LANGUAGES, SPLITS
from spacy_eventcoref.hub import base_pipeline

from . import data
from .li2012_experiment import CHAINS, MENTIONS, PREDICTED, SETTINGS, Experiment, describe, score
from .li2012_tables import tables
from .script import run

CONFIG = Path(__file__).parents[1] / "configs" / "li2012.cfg"


@dataclass(frozen=True)
class Corpus:
    name: str
    language: str
    """A language code, or the base pipeline that parses the corpus's raw text."""
    folder: Path

    def path(self, split: str) -> Path:
        return self.folder / f"{self.name}-{split}.spacy"

    @property
    def is_raw(self) -> bool:
        return not (self.language.isalpha() and len(self.language) <= 3)

    def pipeline(self) -> Language:
        if self.is_raw:
            nlp = spacy.load(base_pipeline(self.language))
            nlp.add_pipe("eventcoref_sentences", first=True)
            return nlp
        try:
            return spacy.blank(self.language)
        except ImportError:
            raise typer.BadParameter(f"spaCy has no language {self.language!r}.") from None

    def read(self, split: str, nlp: Language) -> list[Doc]:
        docs = read_docs(self.path(split), nlp.vocab)
        if not docs:
            raise InputError(f"{self.path(split)} holds no documents. Convert the corpus again.")
        for doc in docs if self.is_raw else ():
            for column in ("pretokenized", "trees", "predicates", "speakers"):
                edit_meta(doc).pop(column, None)
        return docs


def main(
    corpora: Annotated[
        list[str],
        typer.Argument(
            help="NAME:LANGUAGE reads FOLDER/NAME-SPLIT.spacy with its own trees, as in "
            "ontogum:en. With a base pipeline for LANGUAGE, only its raw text is read."
        ),
    ],
    folder: Annotated[Path, typer.Option(help="Where the .spacy files are.")] = Path("corpus"),
    fetch: Annotated[bool, typer.Option(help="Fetch and convert public corpora first.")] = False,
    conll2012: Annotated[
        str, typer.Option(help="The CoNLL-2012 folder. Its languages replace the corpora.")
    ] = "",
    config: Annotated[Path, typer.Option(help="The two components.")] = CONFIG,
    output: Annotated[Path, typer.Option(help="Where all results go.")] = Path("results/li2012"),
) -> None:
    """Write the tables, scores.json and, per corpus, the pipeline and the CoNLL files."""
    settings = spacy.util.load_config(config, interpolate=True)
    chosen = list(_convert(Path(conll2012), folder)) if conll2012 else _parse(corpora, folder)
    if fetch and not conll2012:
        data.main([corpus.name for corpus in chosen], folder)
    results = {corpus.name: _run(corpus, settings, output / corpus.name) for corpus in chosen}
    means = {
        setting: fmean(result["test"][setting]["conll"] for result in results.values())
        for setting in SETTINGS
    }
    scores = {"format_version": 1, "corpora": results, "mean": means}
    (output / "scores.json").write_text(json.dumps(scores, indent=1), encoding="utf-8")
    (output / "tables.txt").write_text(tables(scores) + "\n", encoding="utf-8")
    typer.echo(tables(scores))


def _parse(arguments: list[str], folder: Path) -> list[Corpus]:
    corpora = []
    for argument in arguments:
        name, _, language = argument.partition(":")
        if not (name and language):
            raise typer.BadParameter(f"{argument!r} is not NAME:LANGUAGE, as in ontogum:en.")
        if name in (corpus.name for corpus in corpora):
            raise typer.BadParameter(f"{name!r} is named twice. Give each run its own --output.")
        corpora.append(Corpus(name, language, folder))
    return corpora


def _convert(source: Path, folder: Path) -> Iterator[Corpus]:
    """The shared task's input is its automatic columns, but the test key has a file of its own."""
    languages = sorted({LANGUAGES[name] for name in LANGUAGES if any(source.rglob(name))})
    if not languages:
        raise InputError(
            f"{source} has no folder named {', '.join(LANGUAGES)}. Give the folder that holds "
            "train, development and test."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for language in languages:
        corpus = Corpus(f"conll2012-{language}", language, folder)
        for split in SPLITS:
            docs = read_corpus("conll2012", source, split=split, lang=language, automatic=True)
            if split == "test":
                _add_keys(docs, read_corpus("conll2012", source, split=split, lang=language))
            write_docs(corpus.path(split), docs)
        yield corpus


def _add_keys(docs: list[Doc], keys: list[Doc]) -> None:
    key_of = {read_meta(key)["id"]: key for key in keys}
    for doc in docs:
        gold = project(key_of.get(read_meta(doc)["id"], doc), doc)
        write_annotation(doc, gold, [MENTIONS, CHAINS])


def _run(corpus: Corpus, config: Config, output: Path) -> dict[str, Any]:
    experiment = Experiment(corpus.pipeline(), config)
    references = {split: corpus.read(split, experiment.nlp) for split in SPLITS}
    items = {split: experiment.analyse(docs) for split, docs in references.items()}
    train, dev, test = items.values()
    if not any(item.gold.entity_chains for item in test):
        raise InputError(f"{corpus.path('test')} has no entity chains. Add the test set's key.")

    tell(f"{corpus.name}: fitting on train, and tuning on dev.")
    experiment.fit(train, dev)
    thresholds = {setting: experiment.tune(dev, setting) for setting in SETTINGS}
    experiment.use(thresholds[PREDICTED])
    result: dict[str, Any] = {
        "sizes": {split: describe(items[split]) for split in SPLITS},
        "thresholds": {setting: asdict(pair) for setting, pair in thresholds.items()},
        "dev": score(dev, [experiment.annotate(item, PREDICTED) for item in dev]),
        "test": {},
    }

    tell(f"{corpus.name}: fitting on train and dev, and scoring on test.")
    experiment.fit([*train, *dev])
    output.mkdir(parents=True, exist_ok=True)
    experiment.nlp.to_disk(output / "pipeline")
    _write(output / "key.conll", [_key_doc(item) for item in test])
    for setting in SETTINGS:
        experiment.use(thresholds[setting])
        docs = [experiment.annotate(item, setting) for item in test]
        _write(output / f"{setting}.conll", docs)
        result["test"][setting] = score(test, docs)
    return result


def _key_doc(item: TrainingDoc) -> Doc:
    """The gold on the model's tokens, since a CoNLL key and its response must share their rows."""
    doc = item.doc.copy()
    write_annotation(doc, item.gold, [MENTIONS, CHAINS])
    return doc


def _write(path: Path, docs: list[Doc]) -> None:
    text = "".join(write_conll(doc, CHAINS, singletons=False) for doc in docs)
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    run(main)
