"""Each component's CPU time, beside the base pipeline's on the same texts in the same run."""

import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import spacy
import typer
from spacy.language import Language

import spacy_eventcoref
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.hub import base_pipeline
from workflows.script import run


def seconds_by_component(nlp: Language, text: str) -> dict[str, float]:
    """What `nlp(text)` does, timed step by step."""
    steps: list[tuple[str, Any]] = [("tokenizer", nlp.make_doc), *nlp.pipeline]
    value, seconds = text, {}
    for name, step in steps:
        start = time.process_time()
        value = step(value)
        seconds[name] = time.process_time() - start
    return seconds


def main(
    corpus: Annotated[Path, typer.Argument(help="A .spacy file; only its texts are used.")],
    model: str = "en",
    documents: int = 60,
    repeats: int = 3,
) -> None:
    """Print the medians over the repeats, after a pass to warm up."""
    ours = spacy_eventcoref.load(model)
    base_name = "zh_core_web_sm" if ours.lang == "zh" else "en_core_web_md"
    base = spacy.load(base_pipeline(base_name))
    texts = [doc.text for doc in read_docs(corpus, spacy.blank("en").vocab)[:documents]]
    passes: list[Counter[str]] = []
    for _ in range(1 + repeats):
        passes.append(Counter())
        # The two take turns, so that a change in the machine's load falls on both.
        for text in texts:
            passes[-1].update(seconds_by_component(ours, text))
            passes[-1].update({"base": sum(seconds_by_component(base, text).values())})
    seconds = {name: median(timed[name] for timed in passes[1:]) for name in passes[0]}
    baseline = seconds.pop("base")
    seconds["all"] = sum(seconds.values())
    typer.echo(f"| Component | Share | Times {base_name} |\n|---|---:|---:|")
    for name, spent in seconds.items():
        typer.echo(f"| {name} | {spent / seconds['all']:.1%} | {spent / baseline:.2f} |")
    tokens = sum(len(base.make_doc(text)) for text in texts)
    typer.echo(f"\n{len(texts)} texts, {tokens} tokens, {tokens / seconds['all']:.0f} a second")


if __name__ == "__main__":
    run(main)
