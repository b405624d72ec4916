"""Measure `eventcoref link` against `eventcoref annotate`, and on ten times the articles.

    python -m benchmarks.incidents corpus/ecbplus-train.spacy corpus/casie-train.spacy

A sample of the corpora's texts is annotated. Its records are a tenth of each pile, so annotating
the pile counts as ten times that, less the start-up. In one pile the rest have other names, and so
tell other stories. Two are harder to cluster: in one each article is reprinted ten times with small
changes, and in the other all are reprints of ten articles of average length.
"""

import argparse
import calendar
import json
import os
import random
import re
import string
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import spacy

from spacy_eventcoref.formats.files import read_docs

COMMAND = [sys.executable, "-m", "spacy_eventcoref"]
CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b(?<!day)")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(*arguments: object) -> Cost:
    """The CPU time and the peak memory of the command, start-up included. Linux only."""
    run = subprocess.Popen([*COMMAND, *map(str, arguments), "--overwrite"])
    _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def write(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number, record in enumerate(records):
            print(json.dumps({**record, "id": number}), file=file)
    return path


def other_stories(records: list[dict[str, Any]]) -> Iterable[dict[str, Any]]:
    """The records ten times: a month apart, and with other names of the same length."""
    plain = {word for record in records for word in re.findall(r"\b[a-z]+\b", record["text"])}
    chance, names = random.Random(0), {}

    def renamed(found: re.Match[str]) -> str:
        if found[0].lower() in plain or found[0] in calendar.month_name:
            return found[0]
        letters = chance.choices(string.ascii_lowercase, k=len(found[0]))
        return names.setdefault(found[0], "".join(letters).title())

    def quoting(part: Any, text: str) -> Any:
        if isinstance(part, list):
            return [quoting(inner, text) for inner in part]
        if not isinstance(part, dict):
            return part
        own = {name: quoting(inner, text) for name, inner in part.items()}
        return own | {"text": text[own["start"] : own["end"]]} if "start" in own else own

    yield from records
    for month in range(2, 11):
        names.clear()
        for record in records:
            text = CAPITALISED.sub(renamed, record["text"])
            meta = {**record["meta"], "date": f"2024-{month:02}-15"}
            yield {**quoting(record, text), "text": text, "meta": meta}


def reprints(records: list[dict[str, Any]], count: int) -> Iterable[dict[str, Any]]:
    for number in range(count):
        record = records[number % len(records)]
        yield {**record, "text": f"{record['text']}\n\nWire {number}"}


def measure(folder: Path, corpora: list[Path], count: int) -> None:
    vocab, tenth = spacy.blank("en").vocab, count // 10
    texts = sorted({doc.text for path in corpora for doc in read_docs(path, vocab)})
    texts = random.Random(0).sample(texts, tenth)
    print(f"{count:,} articles of {sum(len(x.split()) for x in texts) / tenth:.0f} words")
    events = folder / "events.jsonl"
    dated = [{"text": text, "date": "2024-01-15"} for text in texts]
    start_up, sample = (
        cost("annotate", write(folder / "texts.jsonl", own), "-o", events).seconds
        for own in (dated[:1], dated)
    )
    annotating = start_up + 10 * (sample - start_up)
    print(f"annotate: {sample:.0f} s for a tenth, so {annotating:.0f} s", flush=True)
    with events.open(encoding="utf-8") as lines:
        first = [*map(json.loads, lines)]

    def linking(path: Path) -> Cost:
        return cost("link", path, "-o", folder / "incidents.csv")

    def pile(records: list[dict[str, Any]], size: int) -> Path:
        return write(folder / f"{len(records)}-as-{size}.jsonl", reprints(records, size))

    usual = sum(map(len, texts)) / tenth
    ten = sorted(first, key=lambda record: abs(len(record["text"]) - usual))[:10]
    small = linking(events)
    pairs = {
        "other stories": (small, linking(write(folder / "others.jsonl", other_stories(first)))),
        "ten reprints of each": (small, linking(pile(first, count))),
        "ten stories": [linking(pile(ten, size)) for size in (tenth, count)],
    }
    for name, (few, many) in pairs.items():
        print(
            f"link, {name}: {many.seconds:.0f} s, {many.seconds / annotating:.1%} of "
            f"annotate; {many.megabytes:.0f} MB. Against a tenth of the articles: "
            f"{many.seconds / few.seconds:.1f} times the time, "
            f"{many.megabytes / few.megabytes:.1f} times the memory"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--articles", type=int, default=10_000)
    parser.add_argument("--folder", type=Path, help="where to keep the files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(options.folder or Path(folder), options.corpora, options.articles)


if __name__ == "__main__":
    main()
