"""The time to teach, and to run the taught model, beside that of annotating the same articles."""

import random
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

import spacy_eventcoref
from spacy_eventcoref.formats.files import read_docs
from workflows.script import run

_T = TypeVar("_T")


def timed(work: Callable[[], _T]) -> tuple[_T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def main(
    corpus: Annotated[Path, typer.Argument(help="A .spacy file with subtypes that are new.")],
    articles: int = 20,
) -> None:
    """Each model first annotates the articles once, to warm up."""
    warnings.simplefilter("ignore")
    nlp = spacy_eventcoref.load("en")
    examples = random.Random(0).sample(read_docs(corpus, nlp.vocab), articles)
    taught, teaching = timed(lambda: spacy_eventcoref.teach(nlp, examples))
    texts = [doc.text for doc in examples]
    _, baseline, _, annotating = (
        timed(lambda model=model: list(model.pipe(texts)))[1]
        for model in (nlp, nlp, taught, taught)
    )
    typer.echo(f"Teaching: {teaching / baseline:.1f} times annotating ({teaching:.0f} s)")
    typer.echo(f"The taught model: {annotating / baseline:.2f} times the shipped one")


if __name__ == "__main__":
    run(main)
