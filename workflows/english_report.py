"""The English model's figures, all on labels made by people."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language

import spacy_eventcoref
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.layers import Layer, Mention
from spacy_eventcoref.evaluation.placing import Placer
from spacy_eventcoref.evaluation.predicting import Run, predict
from spacy_eventcoref.evaluation.reports import score_run
from spacy_eventcoref.formats.files import read_docs

from .english_labels import ASSETS
from .script import run

Row = tuple[str, dict[str, float]]


def mapped_recall(wikievents: Run, system: str) -> tuple[float, float]:
    """The shares of triggers and arguments found by head, with a label that maps to the gold's.

    Only the types and roles with a KBP counterpart count. An argument needs its trigger too.
    """
    path = ASSETS / "ontology" / "wikievents.json"
    types = json.loads(path.read_text(encoding="utf-8"))["types"]
    triggers, arguments = [], []
    for prediction in wikievents.predictions:
        placer = Placer(prediction.reference, prediction.doc, by_head=True)
        gold, found = read_annotation(prediction.reference), prediction.systems[system]
        entities = {entity.id: entity for entity in found.entities}
        for trigger in (trigger for trigger in gold.triggers if trigger.label in types):
            entry, head = types[trigger.label], placer.gold(trigger).head
            twins = {
                mention.id
                for mention in found.triggers
                if placer.predicted(mention).head == head and mention.label in entry["subtypes"]
            }
            triggers.append(bool(twins))
            fillers = {
                (argument.role, placer.predicted(entities[argument.entity_id or ""]).head)
                for argument in found.arguments
                if argument.trigger_id in twins
            }
            for argument in gold.arguments:
                if argument.trigger_id == trigger.id and argument.role in entry["roles"]:
                    head = placer.gold(Mention("", argument.start, argument.end)).head
                    arguments.append(
                        any((r, head) in fillers for r in entry["roles"][argument.role])
                    )
    return sum(triggers) / len(triggers), sum(arguments) / len(arguments)


def figures(nlp: Language, corpus: Path, split: str) -> Iterator[Row]:
    def annotate(name: str, *gold: Layer) -> Run:
        return predict(nlp, read_docs(corpus / f"{name}.spacy", nlp.vocab), gold=gold)

    def row(title: str, done: Run, layer: Layer, figure: str, match: Any = "head") -> Row:
        compared = score_run(done, match=match, compare=True)["compare"]
        return title, {s: compared[s][layer][figure] for s in done.predictions[0].systems}

    done = annotate(f"ecbplus-{split}", "event_triggers")
    yield row("ECB+, gold mentions: event CoNLL", done, "event_coref", "conll")
    done = annotate(f"ecbplus-{split}")
    for match in ("head", "exact"):
        yield row(f"ECB+, {match}: trigger F1", done, "event_triggers", "f", match)
        yield row(f"ECB+, {match}: event CoNLL", done, "event_coref", "conll", match)
    done = annotate(f"gvc-{split}")
    yield row("GVC, head: trigger recall", done, "event_triggers", "r")
    done = annotate(f"gvc-{split}", "event_triggers")
    yield row("GVC, gold mentions: event CoNLL", done, "event_coref", "conll")
    done = annotate(f"gum-{split}", "entity_mentions")
    yield row("GUM, gold mentions: entity CoNLL", done, "entity_coref", "conll")
    done = annotate(f"gum-{split}")
    yield row("GUM, exact: entity mention F1", done, "entity_mentions", "f", "exact")
    yield row("GUM, exact: entity CoNLL", done, "entity_coref", "conll", "exact")
    if split == "test":
        done = annotate("wikievents-dev", "entity_mentions")
        yield row("WikiEvents, gold mentions: entity CoNLL", done, "entity_coref", "conll")
        done = annotate("wikievents-dev")
        recalls = {system: mapped_recall(done, system) for system in done.predictions[0].systems}
        yield "WikiEvents, head: triggers, right subtype", {s: r[0] for s, r in recalls.items()}
        yield "WikiEvents, head: arguments, right role", {s: r[1] for s, r in recalls.items()}


def main(
    model: str,
    corpus: Annotated[Path, typer.Option(help="The converted corpora.")] = Path("corpus"),
    split: Annotated[str, typer.Option(help="dev or test.")] = "test",
) -> None:
    """Print a Markdown table of the same-lemma baseline, the pipeline and joint inference."""
    for number, (title, scores) in enumerate(figures(spacy_eventcoref.load(model), corpus, split)):
        if not number:
            typer.echo(f"| | {' | '.join(scores)} |\n|---{'|---:' * len(scores)}|")
        typer.echo(f"| {title} | {' | '.join(f'{100 * s:.1f}' for s in scores.values())} |")


if __name__ == "__main__":
    run(main)
