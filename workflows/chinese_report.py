"""The Chinese model's figures. All but those on "Dev" are on labels made by people."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

import spacy_eventcoref
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.layers import Argument, Mention, with_singletons
from spacy_eventcoref.doc.projection import annotated_tokens, project
from spacy_eventcoref.doc.roles import is_place, is_time
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.metrics.counts import divide

from .english_checks import Checked, fact_figures
from .english_mappings import ontology
from .script import run

Figures = dict[str, float]
Outputs = list[tuple[Doc, Doc]]
"""Each reference with its prediction."""

_CEC_FILLERS = ("Participant", "Time", "Location")
_SUE = "Justice.Sue"


def predicted(nlp: Language, references: Iterable[Doc]) -> Outputs:
    references = list(references)
    return [*zip(references, nlp.pipe(input_doc(nlp, x) for x in references), strict=True)]


def cross_validated(folder: Path, references: list[Doc]) -> Outputs:
    """Each text is read by the `lu2016-zh` round that held it out."""
    by_id, outputs = {read_meta(doc)["id"]: doc for doc in references}, []
    for part in sorted(folder.glob("round-*")):
        nlp = spacy.load(part / "model")
        tested = {read_meta(x)["id"] for x in read_docs(part / "data/test.spacy", nlp.vocab)}
        outputs += predicted(nlp, (by_id[name] for name in sorted(tested & by_id.keys())))
    return outputs


def overlap(one: Mention | Argument, other: Mention | Argument) -> bool:
    return one.start < other.end and other.start < one.end


def twins_of(gold: list[Mention], found: Iterable[Mention]) -> dict[str, str]:
    """The predicted trigger that overlaps each gold one. None counts twice."""
    twins: dict[str, str] = {}
    for own in found:
        free = (x.id for x in gold if overlap(x, own) and x.id not in twins)
        twins.update((name, own.id) for name in [*free][:1])
    return twins


def _kind(argument: Argument) -> tuple[bool, bool]:
    return is_time(argument.role), is_place(argument.role)


def cec_figures(outputs: Outputs) -> Figures:
    """A filler must be of the right kind: a time, a place, or neither. CEC marks no causes."""
    n = Counter[str]()
    for reference, doc in outputs:
        gold, found = project(reference, doc), read_annotation(doc)
        is_annotated = annotated_tokens(reference, doc)
        triggers = [x for x in found.triggers if is_annotated[x.start]]
        twins, label = twins_of(gold.triggers, triggers), {x.id: x.label for x in gold.entities}
        n.update(gold=len(gold.triggers), said=len(triggers), matched=len(twins))
        for name, twin in twins.items():
            marked = [x for x in gold.arguments if x.trigger_id == name]
            given = [x for x in found.arguments if x.trigger_id == twin and x.role != "Cause"]
            pairs = [
                (a, b) for a in marked for b in given if overlap(a, b) and _kind(a) == _kind(b)
            ]
            wanted = {x for x in marked if label[x.entity_id or ""] in _CEC_FILLERS}
            n.update(wanted=len(wanted), filled=len(wanted & {a for a, _ in pairs}))
            n.update(given=len(given), right=len({b for _, b in pairs}))
            judged = {x for x in given if _kind(x) in map(_kind, marked)}
            n.update(judged=len(judged))
    return {
        "CEC: triggers found": divide(n["matched"], n["gold"]),
        "CEC: triggers right": divide(n["matched"], n["said"]),
        "CEC: participants, times and places found": divide(n["filled"], n["wanted"]),
        "CEC: arguments right": divide(n["right"], n["given"]),
        "CEC: the same, where CEC marks one of their kind": divide(n["right"], n["judged"]),
    }


def umr_figures(outputs: Outputs) -> Figures:
    """A link is any two mentions of one chain."""
    n = Counter[str]()
    for reference, doc in outputs:
        gold, found = project(reference, doc), read_annotation(doc)
        twins = twins_of(gold.triggers, found.triggers)
        chains = [[twins[x] for x in chain if x in twins] for chain in gold.event_chains]
        linked = [[x for x in chain if x in twins.values()] for chain in found.event_chains]
        wanted, given = (
            {frozenset(pair) for chain in own for pair in combinations(chain, 2)}
            for own in (chains, linked)
        )
        n.update(wanted=len(wanted), given=len(given), right=len(wanted & given))
    return {
        "UMR: links found, where both triggers are": divide(n["right"], n["wanted"]),
        "UMR: links right": divide(n["right"], n["given"]),
    }


def fewfc_figures(outputs: Outputs) -> Figures:
    """A type maps to the first of its subtypes. Only the base part marks lawsuits."""
    ours = {name: entry["subtypes"][0] for name, entry in ontology("fewfc")["types"].items()}
    n = Counter[str]()
    for reference, doc in outputs:
        gold, found = project(reference, doc), read_annotation(doc)
        for subtype in {*ours.values()} - {
            "Other",
            _SUE if read_meta(reference)["genre"] != "base" else "",
        }:
            marked = {(x.start, x.end): x for x in gold.triggers if ours[x.label] == subtype}
            given = [x for x in found.triggers if x.label == subtype]
            twins = twins_of([*marked.values()], given)
            n.update(gold=len(marked), said=len(given), matched=len(twins))
            events = with_singletons(found.triggers, found.event_chains)
            own = ({x.id for x in event} for event in events if event[0].label == subtype)
            n.update(unmarked_events=sum(ids.isdisjoint(twins.values()) for ids in own))
    return {
        "FewFC: triggers found": divide(n["matched"], n["gold"]),
        "FewFC: triggers right": divide(n["matched"], n["said"]),
        "FewFC: trigger F1": divide(2 * n["matched"], n["gold"] + n["said"]),
        "FewFC: the same, counting an event's mentions once": divide(
            2 * n["matched"], n["gold"] + n["matched"] + n["unmarked_events"]
        ),
    }


def dev_figures(outputs: Outputs) -> Iterator[tuple[str, float]]:
    for source, title in (("zh-news", "Dev news"), ("zh-written", "Dev written texts")):
        own = [
            Checked(doc, project(x, doc)) for x, doc in outputs if read_meta(x)["source"] == source
        ]
        yield from ((f"{title}: {name}", x) for name, x in fact_figures(own, partial=False).items())


def main(
    model: Annotated[str, typer.Argument()] = "zh",
    corpus: Annotated[Path, typer.Option(help="The converted corpora.")] = Path("corpus"),
    split: Annotated[str, typer.Option(help="dev or test.")] = "test",
    paper: Annotated[Path | None, typer.Option(help="Where lu2016-zh left its pipelines.")] = None,
) -> None:
    """Print a Markdown table. For test, UMR is taken whole, since one split has so few links."""
    nlp = spacy_eventcoref.load(model)

    def read(name: str, *splits: str) -> list[Doc]:
        return [doc for x in splits for doc in read_docs(corpus / f"{name}-{x}.spacy", nlp.vocab)]

    ours: Figures = {}
    theirs: Figures = {}
    umr = read("umr", *(("train", "dev", "test") if split == "test" else (split,)))
    for name, references, measure in (
        ("cec", read("cec", split), cec_figures),
        ("umr", umr, umr_figures),
    ):
        ours |= measure(predicted(nlp, references))
        theirs |= measure(cross_validated(paper / f"lu2016-{name}", references)) if paper else {}
    ours |= fewfc_figures(predicted(nlp, read("fewfc", split)))
    ours.update(dev_figures(predicted(nlp, read("zh", "dev"))))
    typer.echo(f"| | {model} | lu2016-zh |\n|---|---:|---:|")
    for title, figure in ours.items():
        other = f"{100 * theirs[title]:.1f}" if title in theirs else ""
        typer.echo(f"| {title} | {100 * figure:.1f} | {other} |")


if __name__ == "__main__":
    run(main)
