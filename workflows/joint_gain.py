"""What joint inference gains over the equally tuned greedy decoder, over several tuning seeds."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Annotated, Final

import typer
from spacy.language import Language
from spacy.util import load_config

import spacy_eventcoref
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.training.corpus import Corpus

from .english_checks import annotate, chain_figures, fact_scores
from .english_report import Row, checked_rows, layer_row, run_on
from .script import run

CONFIG: Final = Path(__file__).parents[1] / "configs" / "en.cfg"


def figures(nlp: Language, corpus: Path) -> Iterator[Row]:
    for title, name, mapping, measures in (
        ("Test news", "en-test", "", partial(fact_scores, partial=False)),
        ("WikiEvents", "wikievents-dev", "wikievents", partial(fact_scores, partial=True)),
        ("HiEve", "hieve-test", "", chain_figures),
    ):
        references = read_docs(corpus / f"{name}.spacy", nlp.vocab)
        yield from checked_rows(title, measures, annotate(nlp, references, mapping))
    for title, name, given, figure in (
        ("Test news: event AVG-F", "en-test", (), "avg"),
        ("ECB+: event AVG-F", "ecbplus-test", (), "avg"),
        ("GVC, gold mentions: event CoNLL", "gvc-test", ("event_triggers",), "conll"),
    ):
        yield layer_row(title, run_on(nlp, corpus, name, *given), "event_coref", figure)


def main(
    model: str,
    corpus: Annotated[Path, typer.Option(help="The converted corpora.")] = Path("corpus"),
    seeds: Annotated[int, typer.Option(help="MODEL is seed 0; the others are tuned here.")] = 3,
) -> None:
    """Print a Markdown table of the greedy figures and of each seed's gain, on test."""
    nlp, runs = spacy_eventcoref.load(model), []
    settings = load_config(CONFIG)["initialize"]["components"]["joint_mln"]
    settings["dev"] = Corpus([str(corpus / "en-dev.spacy")])
    for seed in range(seeds):
        if seed:
            joint = nlp.get_pipe("joint_mln")
            joint.initialize(list, nlp=nlp, **(settings | {"seed": seed}))
            tuned = {layer: nlp.get_pipe(layer).tuned for layer in LAYERS}
            typer.echo(f"Seed {seed}: {tuned} {joint.weights}", err=True)
        runs.append(dict(figures(nlp, corpus)))
    typer.echo("| | Greedy | Joint less greedy | By seed |\n|---|---:|---:|---|")
    for title in runs[0]:
        greedy = mean(100 * x[title]["pipeline"] for x in runs)
        gains = [100 * (x[title]["joint"] - x[title]["pipeline"]) for x in runs]
        each = ", ".join(f"{gain:+.1f}" for gain in gains)
        typer.echo(f"| {title} | {greedy:.1f} | {mean(gains):+.1f} | {each} |")


if __name__ == "__main__":
    run(main)
