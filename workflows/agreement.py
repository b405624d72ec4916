"""How well the two independent labellings of the same articles agree."""

from pathlib import Path

import spacy
import typer

from spacy_eventcoref.doc.building import build_doc
from spacy_eventcoref.doc.layers import LAYERS
from spacy_eventcoref.doc.projection import project
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.evaluation.predicting import Prediction, Run
from spacy_eventcoref.evaluation.reports import score_run
from spacy_eventcoref.hub import base_pipeline

from .english_labels import fully_labelled, read_labels
from .news_texts import news_texts
from .script import run
from .sources import NEWS_TEXTS, locate


def main(downloads: Path = Path("downloads")) -> None:
    """Score the second labelling against the first, by head: F1 of spans, and CoNLL of chains."""
    texts = news_texts(*(locate(source, downloads) for source in NEWS_TEXTS))
    nlp, first, predictions = spacy.load(base_pipeline("en_core_web_md")), read_labels("news"), []
    for name, second in read_labels("news-second").items():
        key, response = (
            build_doc(nlp.vocab, fully_labelled("news", texts[name], labels))
            for labels in (first[name], second)
        )
        doc = nlp(input_doc(nlp, key))
        predictions.append(Prediction(key, doc, {"pipeline": project(response, doc)}))
    scores = score_run(Run(predictions, list(LAYERS), [], [], True), match="head", compare=True)
    for layer, figures in scores["compare"]["pipeline"].items():
        typer.echo(f"{layer}: {100 * figures['conll' if 'coref' in layer else 'f']:.1f}")


if __name__ == "__main__":
    run(main)
