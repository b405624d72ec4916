"""The stages that train a network. Each goes on from where it was stopped."""

import hashlib
import logging
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer
from spacy.tokens import Doc, DocBin
from spacy.util import load_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import spacy_eventcoref
from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.loading import load_base
from spacy_eventcoref.pipeline.component import working
from spacy_eventcoref.scorers.network.scorer import NetworkScorer
from spacy_eventcoref.training.network.calibration import calibrate
from spacy_eventcoref.training.network.lessons import read_lessons
from spacy_eventcoref.training.network.preparing import Ontology, prepare_lesson

app = typer.Typer(add_completion=False)

Config = Annotated[Path, typer.Argument(exists=True)]
Stage = Annotated[str, typer.Argument(help="A section of the config, such as teacher.")]


def _ontology(config: Path) -> Ontology:
    described = srsly.read_json(load_config(config)["paths"]["ontology"])
    return Ontology.of(described["entity_types"], described["roles"])


def _parser(config: Path) -> spacy.Language:
    settings = load_config(config)
    nlp = load_base(settings["paths"]["base"], exclude=["ner"])
    nlp.add_pipe("eventcoref_sentences", first=True, config=settings.get("sentences", {}))
    return nlp


def _network(name: str) -> NetworkScorer:
    if Path(name).is_file():
        return NetworkScorer.read(Path(name))
    nlp = spacy_eventcoref.load(name)
    whole, *others = (nlp.get_pipe(layer).scorer for layer in LAYERS)
    for other in others:
        whole.heads |= other.heads
    return whole


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def _parsed(nlp: spacy.Language, references: list[Doc], cache: Path) -> Iterator[Doc]:
    cache /= f"{nlp.lang}_{nlp.meta['name']}-{nlp.meta['version']}"
    cache.mkdir(parents=True, exist_ok=True)
    for reference in references:
        plain = input_doc(nlp, reference)
        path = (
            cache
            / f"{_digest(plain.to_array(['ORTH', 'SPACY']).tobytes(), read_meta(plain))}.spacy"
        )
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
    annotator: Annotated[
        str | None, typer.Option(help="An earlier network's file, or a model such as en_trf.")
    ] = None,
    distil: Annotated[bool, typer.Option(help="Keep the annotator's probabilities.")] = False,
    cache: Path = Path("training/cache"),
    workers: int = 2,
) -> None:
    """Write one lesson for each document of the sources that the stage trains on."""
    output.mkdir(parents=True, exist_ok=True)
    write = partial(_write_lessons, config, stage, corpora, output, annotator, distil, cache)
    shares = [slice(first, None, workers) for first in range(workers)]
    with ProcessPoolExecutor(workers, get_context("spawn"), _use_one_thread) as pool:
        current = set().union(*(pool.map if workers > 1 else map)(write, shares))
    for outdated in {*output.glob("*.msgpack")} - current:
        outdated.unlink()


def _use_one_thread() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)


def _write_lessons(
    config: Path,
    stage: str,
    corpora: list[Path],
    output: Path,
    annotator: str | None,
    distil: bool,
    cache: Path,
    share: slice,
) -> list[Path]:
    from spacy_eventcoref.scorers.network.bert import fast_products

    settings, ontology = load_config(config, interpolate=True), _ontology(config)
    nlp = _parser(config)
    scorer = _network(annotator) if annotator else None
    keep_vectors = distil and bool(settings[stage].get("imitation"))
    maker = (
        ontology,
        distil,
        keep_vectors,
        scorer and hashlib.sha256(srsly.msgpack_dumps(scorer.get_state())).hexdigest(),
    )
    wanted = {
        output / f"{_digest(maker, doc.text, doc.spans.to_bytes())}.msgpack": doc
        for path in corpora
        for doc in read_docs(path, nlp.vocab)[share]
        if settings[stage]["passes"].get(read_meta(doc).get("source"))
    }
    missing = {path: doc for path, doc in wanted.items() if not path.is_file()}
    parses = _parsed(nlp, list(missing.values()), cache)
    with working(), fast_products():
        for (path, reference), doc in zip(tqdm(missing.items(), disable=None), parses, strict=True):
            item = TrainingDoc(doc, reference)
            made = prepare_lesson(item, ontology, scorer, distil=distil, keep_vectors=keep_vectors)
            made.save(path)
    return list(wanted)


@app.command()
def train(
    config: Config,
    stage: Stage,
    lessons: Annotated[Path, typer.Argument(exists=True)],
    output: Annotated[Path, typer.Argument(help="The network's file.")],
    dev: Annotated[Path | None, typer.Option(exists=True, help="To calibrate on.")] = None,
    seed: int = 0,
    minutes: Annotated[float, typer.Option(help="Stop after this long.")] = float("inf"),
    more_lessons: Annotated[
        Path | None, typer.Option(exists=True, help="Those of another language.")
    ] = None,
) -> None:
    """Train the stage's network on its lessons."""
    from spacy_eventcoref.scorers.network.bert import Design
    from spacy_eventcoref.training.network.trainer import Recipe, Trainer

    deadline = time.monotonic() + 60 * minutes
    logging.getLogger("spacy").setLevel(logging.INFO)
    settings = load_config(config, interpolate=True)[stage]
    recipe = Recipe(**settings | {"design": Design(**settings["design"]), "seed": seed})
    read = (
        lesson for folder in (lessons, more_lessons) if folder for lesson in read_lessons(folder)
    )
    wanted = [lesson for lesson in read if recipe.passes.get(lesson.source)]
    trainer = Trainer(recipe, wanted, _ontology(config))
    output.parent.mkdir(parents=True, exist_ok=True)
    if not trainer.train(output.with_suffix(".checkpoint"), deadline):
        raise SystemExit(f"Stopped after {minutes:g} minutes. Run the command again to go on.")
    scorer = NetworkScorer()
    scorer.set_state(trainer.network())
    if dev:
        nlp = _parser(config)
        # Other corpora draw their spans and chains by other rules.
        ours = [doc for doc in read_docs(dev, nlp.vocab) if read_meta(doc).get("labelled_by")]
        items = (TrainingDoc(nlp(input_doc(nlp, reference)), reference) for reference in ours)
        for head, (factor, shift) in calibrate(scorer, items).items():
            typer.echo(f"{head}: logits times {factor:.2f}, plus {shift:.2f}", err=True)
    srsly.write_msgpack(output, scorer.get_state())


if __name__ == "__main__":
    app()
