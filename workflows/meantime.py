"""Compare joint and greedy decoding on MEANTIME, by cross-validation over its four topics."""

from pathlib import Path
from typing import Annotated, Final

import spacy
import typer
from spacy.tokens import Doc

from spacy_eventcoref import from_dict
from spacy_eventcoref.doc.records import to_dict
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.formats.files import read_docs, write_docs

from . import ablation, train
from .script import run

CONFIG: Final = Path(__file__).parents[1] / "configs" / "meantime.cfg"


def main(
    corpus: Annotated[Path, typer.Option(help="Holds meantime-SPLIT.spacy.")] = Path("corpus"),
    output: Path = Path("training/meantime"),
    cache: Annotated[Path | None, typer.Option(help="Keep parses here between runs.")] = None,
) -> None:
    """Each fold trains on two topics, tunes on a third and tests on the fourth."""
    vocab = spacy.blank("en").vocab
    topics: dict[str, list[Doc]] = {}
    for split in ("train", "dev", "test"):
        for doc in read_docs(corpus / f"meantime-{split}.spacy", vocab):
            topics.setdefault(read_meta(doc)["genre"], []).append(annotated_opening(doc))
    output.mkdir(parents=True, exist_ok=True)
    files = [output / f"{topic}.spacy" for topic in topics]
    for file, docs in zip(files, topics.values(), strict=True):
        write_docs(file, docs)
    folds = []
    for fold in range(len(files)):
        *training, dev, test = files[fold:] + files[:fold]
        model = output / test.stem
        try:
            train.main(CONFIG, model, ",".join(map(str, training)), str(dev), cache)
        except typer.Exit as end:
            if end.exit_code:
                raise
        folds.append(list(ablation.study(str(model), dev, test, cache, formulas=False)))
    ablation.print_table([pooled(rows) for rows in zip(*folds, strict=True)])


def annotated_opening(doc: Doc) -> Doc:
    """The annotated sentences alone. The corpus's classes are no subtypes, so they become one."""
    record = to_dict(doc, tokens=False)
    record.pop("sentences", None)
    ends = [end for _, end in read_meta(doc)["sentences"]]
    ends += [span.end_char for group in doc.spans.values() for span in group]
    record["text"] = doc.text[: max(ends)]
    for event in record["events"]:
        for labelled in (event, *event["mentions"]):
            labelled["subtype"] = "Event"
    return from_dict(doc.vocab, record)


def pooled(rows: tuple[ablation.Row, ...]) -> ablation.Row:
    return rows[0][0], [x for row in rows for x in row[1]], [x for row in rows for x in row[2]]


if __name__ == "__main__":
    run(main)
