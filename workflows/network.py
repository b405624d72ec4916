"""The stages that train a network. Each goes on from where it was stopped."""

import hashlib
import logging
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer
from spacy.tokens import Doc, DocBin
from spacy.util import load_config
from tqdm import tqdm

from spacy_eventcoref.cache import checksums
from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.hub import base_pipeline
from spacy_eventcoref.pipeline.component import working
from spacy_eventcoref.scorers.network.scorer import NetworkScorer
from spacy_eventcoref.training.network.lessons import read_lessons
from spacy_eventcoref.training.network.preparing import Ontology, prepare_lesson

app = typer.Typer(add_completion=False)

Config = Annotated[Path, typer.Argument(exists=True)]
Stage = Annotated[str, typer.Argument(help="A section of the config, such as teacher.")]


def _ontology(config: Path) -> Ontology:
    described = srsly.read_json(load_config(config)["paths"]["ontology"])
    return Ontology.of(described["entity_types"], described["roles"])


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def _parsed(nlp: spacy.Language, references: list[Doc], cache: Path) -> Iterator[Doc]:
    for reference in references:
        plain = input_doc(nlp, reference)
        path = cache / f"{_digest(plain.to_array(['ORTH', 'SPACY']).tobytes(), read_meta(plain))}.spacy"
        if not path.is_file():
            DocBin(docs=[nlp(plain)]).to_disk(path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
        yield from DocBin().from_disk(path).get_docs(nlp.vocab)


@app.command()
def lessons(
    config: Config,
    stage: Stage,
    corpora: Annotated[list[Path], typer.Argument(exists=True, help=".spacy files.")],
    output: Annotated[Path, typer.Option()],
    annotator: Annotated[Path | None, typer.Option(exists=True, help="An earlier network.")] = None,
    distil: Annotated[bool, typer.Option(help="Keep the annotator's probabilities.")] = False,
    cache: Path = Path("training/cache"),
    workers: int = 2,
) -> None:
    """Write one lesson for each document of the sources that the stage trains on."""
    output.mkdir(parents=True, exist_ok=True)
    write = partial(_write_lessons, config, stage, corpora, output, annotator, distil, cache)
    with ProcessPoolExecutor(workers) as pool:
        shares = pool.map(write, (slice(first, None, workers) for first in range(workers)))
        current = {path for share in shares for path in share}
    for outdated in {*output.glob("*.msgpack")} - current:
        outdated.unlink()


def _write_lessons(
    config: Path,
    stage: str,
    corpora: list[Path],
    output: Path,
    annotator: Path | None,
    distil: bool,
    cache: Path,
    share: slice,
) -> list[Path]:
    os.environ["OMP_NUM_THREADS"] = "1"
    settings, ontology = load_config(config, interpolate=True), _ontology(config)
    base = base_pipeline(settings["paths"]["base"])
    nlp = spacy.load(base, exclude=["ner", "senter"])
    nlp.add_pipe("eventcoref_sentences", first=True)
    scorer = NetworkScorer.read(annotator) if annotator else None
    maker = ontology, distil, annotator and checksums([annotator], annotator.parent)
    wanted = {
        output / f"{_digest(maker, doc.text, doc.spans.to_bytes())}.msgpack": doc
        for path in corpora
        for doc in read_docs(path, nlp.vocab)[share]
        if settings[stage]["passes"].get(read_meta(doc).get("source"))
    }
    (cache / base.name).mkdir(parents=True, exist_ok=True)
    missing = {path: doc for path, doc in wanted.items() if not path.is_file()}
    parses = _parsed(nlp, list(missing.values()), cache / base.name)
    with working():
        for (path, reference), doc in zip(tqdm(missing.items(), disable=None), parses, strict=True):
            prepare_lesson(TrainingDoc(doc, reference), ontology, scorer, distil=distil).save(path)
    return list(wanted)


@app.command()
def train(
    config: Config,
    stage: Stage,
    lessons: Annotated[Path, typer.Argument(exists=True)],
    output: Annotated[Path, typer.Argument(help="The network's file.")],
    seed: int = 0,
    minutes: Annotated[float, typer.Option(help="Stop after this long.")] = float("inf"),
) -> None:
    """Train the stage's network on its lessons."""
    from spacy_eventcoref.scorers.network.bert import Design
    from spacy_eventcoref.training.network.trainer import Recipe, Trainer

    deadline = time.monotonic() + 60 * minutes
    logging.getLogger("spacy").setLevel(logging.INFO)
    settings = load_config(config, interpolate=True)[stage]
    recipe = Recipe(**settings | {"design": Design(**settings["design"]), "seed": seed})
    wanted = [lesson for lesson in read_lessons(lessons) if recipe.passes.get(lesson.source)]
    trainer = Trainer(recipe, wanted, _ontology(config))
    output.parent.mkdir(parents=True, exist_ok=True)
    if not trainer.train(output.with_suffix(".checkpoint"), deadline):
        raise SystemExit(f"Stopped after {minutes:g} minutes. Run the command again to go on.")
    srsly.write_msgpack(output, trainer.network())


if __name__ == "__main__":
    app()
