"""Measure joint inference on real documents, always as a ratio to a baseline from the same run.

python -m benchmarks.solver MODEL NEWS.spacy GUM.spacy
"""

import random
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import median

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

import spacy_eventcoref
from spacy_eventcoref.doc.reading import Reading
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.joint.aligned import read_inputs
from spacy_eventcoref.joint.plausible import Candidates, Floors
from spacy_eventcoref.joint.problem import Problem
from spacy_eventcoref.mln.branching import add_rows, build_model
from spacy_eventcoref.mln.network import Network
from spacy_eventcoref.mln.program import UNBOUNDED, to_program
from spacy_eventcoref.mln.solver import solve
from workflows.script import run

JOINT = "joint_mln"


def main(
    model: str, news: Path, gum: Path, articles: int = 50, mentions: int = 120, full: int = 1
) -> None:
    """FULL is how many GUM documents to ground in full, which takes a minute and 3 GB for each."""
    nlp = spacy_eventcoref.load(model)
    texts = random.Random(0).sample([doc.text for doc in read_docs(news, nlp.vocab)], articles)
    gum_texts = [doc.text for doc in read_docs(gum, nlp.vocab)]
    nlp(texts[0])
    apart = share_of_pipeline(nlp, texts)
    joined_articles(nlp, texts, apart)
    hardest_document(nlp, gum_texts)
    many_pins(nlp, "\n\n".join(texts[:3]))
    for text in gum_texts[:full]:
        against_full_grounding(nlp, text, mentions)


def timed(function: Callable, *arguments: object, repeats: int = 1) -> tuple[float, object]:
    """The least CPU time of the repeats, and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = function(*arguments)
        times.append(time.process_time() - start)
    return min(times), result


def scored(nlp: Language, text: str) -> Doc:
    return nlp(text, disable=[JOINT])


def peak_memory(function: Callable, *arguments: object) -> float:
    """Megabytes of Python objects and arrays, which leaves out SCIP's own."""
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def share_of_pipeline(nlp: Language, texts: list[str]) -> float:
    joint = nlp.get_pipe(JOINT)
    scoring = inference = 0.0
    optimal, stages = 0, Counter()
    for text in texts:
        seconds, doc = timed(scored, nlp, text)
        scoring += seconds
        inference += timed(joint, doc)[0]
        optimal += doc._.eventcoref.report["status"] == "optimal"
        stages += joint.predict(doc)[0].solution.settled_by
    print(
        f"{len(texts)} articles: joint inference {1000 * inference / len(texts):.1f} ms each, "
        f"{inference / (scoring + inference):.1%} of the pipeline; {optimal} proven optimal"
    )
    shares = (f"{stage} {count / stages.total():.1%}" for stage, count in stages.most_common())
    print("  atoms settled by:", ", ".join(shares))
    return inference


def joined_articles(nlp: Language, texts: list[str], apart: float) -> None:
    joint = nlp.get_pipe(JOINT)
    half, whole = (scored(nlp, "\n\n".join(part)) for part in (texts[: len(texts) // 2], texts))
    seconds, _ = timed(joint, whole)
    report = whole._.eventcoref.report
    print(
        f"joined into one text: {seconds / apart:.2f} times the time apart; "
        f"{report['status']}, gap {report['gap']:.2f} of {report['objective']:.1f}"
    )
    for doc in (half, whole):
        print(f"  {len(doc)} tokens: peak memory {peak_memory(joint, doc):.0f} MB")


def hardest_document(nlp: Language, texts: list[str]) -> None:
    joint = nlp.get_pipe(JOINT)
    docs = [scored(nlp, text) for text in texts]
    times = [timed(joint, doc, repeats=2)[0] for doc in docs]
    optimal = sum(doc._.eventcoref.report["status"] == "optimal" for doc in docs)
    print(
        f"{len(docs)} GUM documents: median {1000 * median(times):.0f} ms, the slowest "
        f"{max(times) / median(times):.1f} times that; {optimal} proven optimal"
    )


def many_pins(nlp: Language, text: str, count: int = 1215) -> None:
    """Pin events apart. One pin is false, so that all of them have to be enforced."""
    joint, doc = nlp.get_pipe(JOINT), nlp(text)
    free, _ = timed(joint, doc, repeats=3)
    found = doc._.eventcoref
    longest = max(found.events, key=lambda event: len(event.mentions))
    pairs = [*combinations([event.mentions[0] for event in found.events], 2)][: count - 1]
    for first, second in [longest.mentions[:2], *pairs]:
        found.pin(first, second, corefer=False)
    pinned, _ = timed(joint, doc, repeats=3)
    print(f"{len(found.pins)} pins: {1000 * pinned:.0f} ms, {pinned / free:.1f} times a free solve")


def against_full_grounding(nlp: Language, text: str, mentions: int) -> None:
    """Both solve one network: every scored pair of the first entity mentions, none pruned."""
    doc = nlp(text, disable=["event_triggers", "event_arguments", "event_coref", JOINT])
    doc.spans["entity_mentions"] = list(doc.spans["entity_mentions"])[:mentions]
    model = nlp.get_pipe(JOINT).model()
    problem = Problem(Candidates(read_inputs(Reading(doc)), Floors(0, 0)), model.rules, None)
    network = problem.network(model.weights)
    ours, solution = timed(solve, network, repeats=3)
    building, scip = timed(ground_in_full, network)
    solving, _ = timed(scip.optimize)
    print(
        f"{network.node_count} entity mentions: {1000 * ours:.1f} ms; the full grounding takes "
        f"{solving:.1f} s in SCIP ({solving / ours:.0f} times as long) after {building:.1f} s of "
        f"building; objectives {solution.objective:.6f} and {scip.getObjVal():.6f}"
    )


def ground_in_full(network: Network) -> object:
    """An atom for every pair, scored or not, and three constraints for every triple."""
    nodes = range(network.node_count)
    scored_pairs = list(map(tuple, network.ends.tolist()))
    pairs = scored_pairs + sorted(set(combinations(nodes, 2)) - set(scored_pairs))
    units = np.pad(network.units, (0, 2 * (len(pairs) - len(scored_pairs))))
    network = replace(network, ends=np.array(pairs), units=units)
    scip, variables = build_model(network, to_program(network))
    atom = {pair: network.links.start + row for row, pair in enumerate(pairs)}
    for triple in combinations(nodes, 3):
        sides = [atom[pair] for pair in combinations(triple, 2)]
        rows = [[(side, -1 if side == odd else 1) for side in sides] for odd in sides]
        add_rows(scip, variables, [(row, -UNBOUNDED, 1) for row in rows])
    return scip


if __name__ == "__main__":
    run(main)
