"""The English model's figures. Those on test are on labels made by people, but for "Test news"."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language

import spacy_eventcoref
from spacy_eventcoref.doc.layers import Layer
from spacy_eventcoref.evaluation.predicting import Run, predict
from spacy_eventcoref.evaluation.reports import score_run
from spacy_eventcoref.formats.files import read_docs

from .english_checks import (
    Checked,
    annotate,
    chain_figures,
    dev_news,
    fact_figures,
    mention_figures,
)
from .script import run

Row = tuple[str, dict[str, float]]


def checks(nlp: Language, corpus: Path) -> Iterator[Row]:
    """On the corpora that served for neither training nor tuning."""
    for title, name, mapping, measures in (
        ("Test news", "en-test", "", partial(fact_figures, partial=False)),
        ("WikiEvents", "wikievents-dev", "wikievents", fact_figures),
        ("M2E2", "m2e2-test", "m2e2", partial(mention_figures, mapping="m2e2")),
        ("HiEve", "hieve-test", "", chain_figures),
    ):
        references = read_docs(corpus / f"{name}.spacy", nlp.vocab)
        yield from checked_rows(title, measures, annotate(nlp, references, mapping))


def checked_rows(
    title: str,
    measures: Callable[[list[Checked]], dict[str, float]],
    systems: Iterator[tuple[str, list[Checked]]],
) -> Iterator[Row]:
    found = {system: measures(docs) for system, docs in systems}
    for figure in found["joint"]:
        yield f"{title}: {figure}", {system: own[figure] for system, own in found.items()}


def run_on(nlp: Language, corpus: Path, name: str, *gold: Layer) -> Run:
    return predict(nlp, read_docs(corpus / f"{name}.spacy", nlp.vocab), gold=gold)


def layer_row(title: str, done: Run, layer: Layer, figure: str, match: Any = "head") -> Row:
    compared = score_run(done, match=match, compare=True)["compare"]
    return title, {s: compared[s][layer][figure] for s in done.predictions[0].systems}


def figures(nlp: Language, corpus: Path, split: str) -> Iterator[Row]:
    done = run_on(nlp, corpus, f"ecbplus-{split}", "event_triggers")
    yield layer_row("ECB+, gold mentions: event CoNLL", done, "event_coref", "conll")
    done = run_on(nlp, corpus, f"ecbplus-{split}")
    for match in ("head", "exact"):
        yield layer_row(f"ECB+, {match}: trigger F1", done, "event_triggers", "f", match)
        yield layer_row(f"ECB+, {match}: event CoNLL", done, "event_coref", "conll", match)
    done = run_on(nlp, corpus, f"gvc-{split}")
    yield layer_row("GVC, head: trigger recall", done, "event_triggers", "r")
    done = run_on(nlp, corpus, f"gvc-{split}", "event_triggers")
    yield layer_row("GVC, gold mentions: event CoNLL", done, "event_coref", "conll")
    done = run_on(nlp, corpus, f"gum-{split}", "entity_mentions")
    yield layer_row("GUM, gold mentions: entity CoNLL", done, "entity_coref", "conll")
    done = run_on(nlp, corpus, f"gum-{split}")
    yield layer_row("GUM, exact: entity mention F1", done, "entity_mentions", "f", "exact")
    yield layer_row("GUM, exact: entity CoNLL", done, "entity_coref", "conll", "exact")
    if split == "test":
        done = run_on(nlp, corpus, "wikievents-dev", "entity_mentions")
        yield layer_row("WikiEvents, gold mentions: entity CoNLL", done, "entity_coref", "conll")
        yield from checks(nlp, corpus)
    elif (corpus / "en-dev.spacy").is_file():
        systems = annotate(nlp, dev_news(nlp, corpus))
        yield from checked_rows("Dev news", partial(fact_figures, partial=False), systems)


def main(
    model: str,
    corpus: Annotated[Path, typer.Option(help="The converted corpora.")] = Path("corpus"),
    split: Annotated[str, typer.Option(help="dev or test.")] = "test",
) -> None:
    """Print a Markdown table of the same-lemma baseline, the pipeline and joint inference."""
    systems = ("same_lemma", "pipeline", "joint")
    typer.echo(f"| | {' | '.join(systems)} |\n|---{'|---:' * len(systems)}|")
    for title, scores in figures(spacy_eventcoref.load(model), corpus, split):
        cells = (f"{100 * scores[system]:.1f}" if system in scores else "" for system in systems)
        typer.echo(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    run(main)
