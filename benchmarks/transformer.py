"""A pipeline's CPU time on one thread, as a ratio to en_core_web_md's on the same texts.

python -m benchmarks.transformer training/transformer corpus/casie-dev.spacy
"""

import time
from pathlib import Path

import spacy
import torch
import typer
from spacy.language import Language
from threadpoolctl import threadpool_limits

import spacy_eventcoref
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.hub import base_pipeline


def tokens_per_second(nlp: Language, texts: list[str]) -> float:
    nlp(texts[0])
    start = time.process_time()
    tokens = sum(map(len, nlp.pipe(texts)))
    return tokens / (time.process_time() - start)


def main(model: str, corpus: Path, documents: int = 30) -> None:
    base, nlp = spacy.load(base_pipeline("en_core_web_md")), spacy_eventcoref.load(model)
    texts = [doc.text for doc in read_docs(corpus, spacy.blank("en").vocab)[:documents]]
    torch.set_num_threads(1)
    with threadpool_limits(1):
        baseline, speed = tokens_per_second(base, texts), tokens_per_second(nlp, texts)
    typer.echo(f"en_core_web_md: {baseline:,.0f} tokens a second")
    typer.echo(f"{model}: {speed:,.0f} tokens a second, {baseline / speed:.1f} times the CPU time")


if __name__ == "__main__":
    typer.run(main)
