"""Measure `eventcoref annotate` as users run it: memory, two workers against one, and --help.

    python -m benchmarks.corpus_run [memory] [workers] [help]

Time the workers on a machine with two idle cores.
"""

import argparse
import json
import random
import re
import statistics
import string
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

COMMAND = [sys.executable, "-m", "spacy_eventcoref"]
STORY = (Path(__file__).parents[1] / "examples" / "story.txt").read_text(encoding="utf-8")
NAMES = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
MEGABYTE = 2**20


@dataclass
class Sample:
    seconds: float
    documents: int
    megabytes: float
    """The resident memory of the largest process."""


def write_corpus(path: Path, templates: list[str], count: int) -> None:
    """Every name is a new word, so the vocabulary would grow faster than on real text."""
    chance = random.Random(0)

    def new_name(_: object) -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=8)).title()

    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            text = NAMES.sub(new_name, templates[number % len(templates)])
            print(json.dumps({"id": number, "text": text}), file=file)


def watch(corpus: Path, model: str, jobs: int) -> list[Sample]:
    """Run the command, sampling it until it ends. The last sample has its whole time."""
    output = corpus.with_name(f"{corpus.stem}-by-{jobs}.jsonl")
    output.write_bytes(b"")
    options = ["--model", model, "--jobs", str(jobs), "--output", str(output), "--overwrite"]
    samples, documents, started = [], 0, time.perf_counter()
    run = psutil.Popen([*COMMAND, "annotate", str(corpus), *options], stderr=subprocess.PIPE)
    with output.open("rb") as results:
        while run.poll() is None:
            time.sleep(0.2)
            documents += results.read().count(b"\n")
            with suppress(psutil.NoSuchProcess):
                largest = max(each.memory_info().rss for each in [run, *run.children()])
                samples.append(Sample(time.perf_counter() - started, documents, largest / MEGABYTE))
    if run.returncode:
        sys.exit(run.stderr.read().decode())
    return samples


def memory(folder: Path, options: argparse.Namespace) -> None:
    corpus, count = folder / "short.jsonl", options.short_documents
    sentences = re.split(r"(?<=\.)\s+|\n\n", STORY)
    write_corpus(corpus, [sentence for sentence in sentences if NAMES.search(sentence)], count)
    samples = watch(corpus, options.model, jobs=1)
    print(f"Peak memory of one process over {count:,} one-sentence documents")
    for done in (count // 10, count // 4, count // 2, count):
        peak = max(sample.megabytes for sample in samples if sample.documents <= done)
        print(f"  after {done:>7,}  {peak:5.0f} MB")


def workers(folder: Path, options: argparse.Namespace) -> None:
    corpus, count = folder / "stories.jsonl", options.stories
    write_corpus(corpus, [STORY], count)
    print(f"{count:,} stories of {len(STORY.split())} words, start-up included")
    seconds = {}
    for jobs in (1, 2):
        samples = watch(corpus, options.model, jobs)
        seconds[jobs] = samples[-1].seconds
        peak = max(sample.megabytes for sample in samples)
        print(f"  --jobs {jobs}  {seconds[jobs]:6.1f} s  {peak:5.0f} MB a worker at most")
    one, two = (folder.joinpath(f"stories-by-{jobs}.jsonl").read_bytes() for jobs in (1, 2))
    print(f"  speed-up {seconds[1] / seconds[2]:.2f}; the outputs are equal: {one == two}")


def help_time(folder: Path, options: argparse.Namespace) -> None:
    def median_seconds(command: list[str]) -> float:
        times = []
        for _ in range(7):
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
        return statistics.median(times)

    ours, bare = median_seconds([*COMMAND, "--help"]), median_seconds([sys.executable, "-c", ""])
    print(f"eventcoref --help  {ours:.2f} s; Python alone {bare:.2f} s")


def main() -> None:
    parts = {"memory": memory, "workers": workers, "help": help_time}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--model", default="en")
    parser.add_argument("--short-documents", type=int, default=10_000)
    parser.add_argument("--stories", type=int, default=1_000)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts or parts:
            parts[name](Path(folder), options)


if __name__ == "__main__":
    main()
