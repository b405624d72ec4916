"""What joint inference gains over greedy decoding, formula by formula, and what it could gain."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated, Final

import numpy as np
import typer

import spacy_eventcoref
from spacy_eventcoref.doc.gold import TrainingDoc
from spacy_eventcoref.doc.layers import MENTIONS_OF, Layer
from spacy_eventcoref.joint.aligned import JointInputs
from spacy_eventcoref.joint.library import LIBRARY, PAPER_WEIGHTS, STRUCTURE
from spacy_eventcoref.metrics.significance import paired_bootstrap
from spacy_eventcoref.training.corpus import Corpus
from spacy_eventcoref.training.session import CacheParses, training_docs
from spacy_eventcoref.training.thresholds import MEASURES, measure
from spacy_eventcoref.training.trials import LayerCounts, Trials, Weights

from .script import run

TRIAL_WEIGHT: Final = 0.2
"""For a formula that the model does not use."""
THRESHOLDS: Final = np.arange(0.15, 0.66, 0.05).round(2).tolist()

Documents = list[tuple[TrainingDoc, JointInputs]]
Row = tuple[str, list[LayerCounts], list[LayerCounts]]
"""A name, and each document's counts under a system and under its baseline."""


def main(
    model: str,
    dev: Annotated[Path, typer.Argument(help="Where the stronger baseline is tuned.")],
    test: Path,
    cache: Annotated[Path | None, typer.Option(help="Keep parses here between runs.")] = None,
    formulas: Annotated[bool, typer.Option(help="Also vary formulas and give gold layers.")] = True,
) -> None:
    """Print a table of gains on TEST, with paired bootstrap intervals for event coreference."""
    print_table(list(study(model, dev, test, cache, formulas=formulas)))


def study(
    model: str, dev: Path, test: Path, cache: Path | None, *, formulas: bool
) -> Iterator[Row]:
    nlp = CacheParses(cache and str(cache))(spacy_eventcoref.load(model))
    joint = nlp.get_pipe("joint_mln")

    def documents(path: Path) -> Documents:
        items = training_docs(nlp, joint, Corpus([str(path)])(nlp), lambda item: True)
        return [(item, joint.read(item.doc)) for item in items]

    network = joint.model(including=LIBRARY if formulas else ())
    weights, held_out = dict(network.weights), documents(test)
    trials = Trials(held_out, network)
    full = trials.counts(weights)
    yield "Joint, against greedy", full, trials.greedy
    tuning = Trials(documents(dev), replace(network, rules=[]))
    yield "Joint, against greedy retuned for AVG-F", full, retuned_greedy(tuning, trials)
    if not formulas:
        return
    only_hard = {rule.name: weights[rule.name] for rule in STRUCTURE}
    yield (
        "The paper's network, against greedy",
        trials.counts(only_hard | PAPER_WEIGHTS),
        trials.greedy,
    )
    for name, weight in variations(weights):
        label = f"Without `{name}`" if weight == 0 else f"With `{name}` at {weight}"
        yield f"{label}, against joint", trials.counts(weights | {name: weight}), full
    for layer in MEASURES:
        if layer != "facts" and layer in trials.trials[0].layers:
            perfect = Trials(
                [(x, with_gold(x, inputs, layer)) for x, inputs in held_out], joint.model()
            )
            yield (
                f"Gold `{layer}` scores: joint against greedy",
                perfect.counts(weights),
                perfect.greedy,
            )


def variations(weights: Weights) -> Iterator[tuple[str, float]]:
    essential = ["trigger_score", "subtype_score", "argument_score", *PAPER_WEIGHTS]
    essential += [rule.name for rule in STRUCTURE]
    for name in LIBRARY | weights:
        if name not in essential:
            yield name, 0 if weights.get(name) else TRIAL_WEIGHT


def retuned_greedy(dev: Trials, test: Trials) -> list[LayerCounts]:
    """Greedy decoding with its settings chosen for event coreference alone, on this corpus."""

    def counts(trials: Trials, trigger: float, link: float, strategy: str) -> list[LayerCounts]:
        links = {"threshold": link, "strategy": strategy}
        return trials.greedy_with({"event_triggers": {"threshold": trigger}, "event_coref": links})

    def quality(settings: tuple[float, float, str]) -> float:
        return measure("event_coref", sum(x["event_coref"] for x in counts(dev, *settings)))

    for trial in dev.trials:
        trial.layers = ["event_coref"]
    return counts(test, *max(product(THRESHOLDS, THRESHOLDS, ("best", "closest")), key=quality))


def with_gold(item: TrainingDoc, inputs: JointInputs, layer: Layer) -> JointInputs:
    """The same candidates, with one layer's scores replaced by the truth."""
    if layer in MENTIONS_OF:
        table, gold = inputs.links[layer], item.gold.mentions(MENTIONS_OF[layer])
        chain_of = {member: chain[0] for chain in item.gold.chains(layer) for member in chain}
        twins = item.twins(MENTIONS_OF[layer], inputs.mentions(layer))
        chains = np.array([chain_of.get(mention.id, mention.id) for mention in gold] + [""])[twins]
        first, second = chains[table.first], chains[table.second]
        # The scores suppose that both are mentions, so the truth says nothing of other pairs.
        truth = np.where((first == "") | (second == ""), table.probabilities, first == second)
        return replace(inputs, links=inputs.links | {layer: replace(table, probabilities=truth)})
    twins = item.twins("event_triggers", inputs.triggers)
    if layer == "event_triggers":
        table, guesses = inputs.triggers, inputs.triggers.best_labels()
        labels = [item.gold.triggers[twin].label if twin >= 0 else None for twin in twins]
        labels = [
            x if x in (None, *table.labels) else y for x, y in zip(labels, guesses, strict=True)
        ]
        truth = certain([None, *table.labels], labels)
        return replace(inputs, triggers=replace(table, probabilities=truth))
    table, entities = inputs.arguments, inputs.entities
    roles: dict[tuple[str, int], str] = {
        (argument.trigger_id, word): argument.role
        for argument in item.gold.arguments
        for word in range(argument.start, argument.end)
    }
    labels = [
        roles.get((item.gold.triggers[twin].id, head)) if twin >= 0 else None
        for twin, head in zip(twins[table.triggers], entities.heads[table.entities], strict=True)
    ]
    truth = certain([None, *table.roles], labels)
    truth = np.where(twins[table.triggers, None] >= 0, truth, table.probabilities)
    return replace(inputs, arguments=replace(table, probabilities=truth))


def certain(columns: Sequence[str | None], labels: Sequence[str | None]) -> np.ndarray:
    return np.eye(len(columns), dtype=np.float32)[[columns.index(label) for label in labels]]


def print_table(rows: Sequence[Row]) -> None:
    _, system, baseline = rows[0]
    layers = [layer for layer in MEASURES if any(layer in counts for counts in system)]
    typer.echo(f"| {len(system)} documents | " + " | ".join(layers) + " |")
    typer.echo("|---" * (1 + len(layers)) + "|")
    scores = (measure(layer, sum(x[layer] for x in baseline if layer in x)) for layer in layers)
    typer.echo("| Greedy | " + " | ".join(f"{100 * score:.1f}" for score in scores) + " |")
    for name, system, baseline in rows:
        cells = []
        for layer in layers:
            sides = ([x[layer] for x in side if layer in x] for side in (system, baseline))
            gain, low, high = (100 * x for x in paired_bootstrap(*sides, partial(measure, layer)))
            cells.append(f"{gain:+.2f}" + (f" ({low:+.2f} to {high:+.2f})" if not cells else ""))
        typer.echo(f"| {name} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    run(main)
