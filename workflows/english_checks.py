"""Measures for the corpora that mark only some events, under labels that are not ours."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.heads import head_of, span_head
from spacy_eventcoref.doc.layers import Annotation, Mention, with_singletons
from spacy_eventcoref.doc.projection import project
from spacy_eventcoref.doc.state import read_meta
from spacy_eventcoref.doc.unannotated import input_doc
from spacy_eventcoref.evaluation.facts import FactKey, Verdict, judge_facts, judge_names
from spacy_eventcoref.formats.files import read_docs
from spacy_eventcoref.metrics.coreference import count_coreference
from spacy_eventcoref.metrics.counts import FactCounts, count_matches, divide

from .english_mappings import ontology

SURE = 0.8


@dataclass(frozen=True)
class Checked:
    doc: Doc
    gold: Annotation
    """In the tokens of `doc`."""


def dev_news(nlp: Language, corpus: Path) -> list[Doc]:
    """The held-out articles, which are model-labelled with every event."""
    docs = read_docs(corpus / "en-dev.spacy", nlp.vocab)
    return [doc for doc in docs if read_meta(doc)["source"] == "news"]


def annotate(
    nlp: Language, references: list[Doc], mapping: str = ""
) -> Iterator[tuple[str, list[Checked]]]:
    """The pipeline's output, then joint inference's on the same Docs."""
    docs = nlp.pipe((input_doc(nlp, x) for x in references), disable=["joint_mln"])
    checked = [Checked(doc, project(x, doc)) for x, doc in zip(references, docs, strict=True)]
    if mapping:
        checked = [Checked(x.doc, _in_our_labels(x.gold, mapping)) for x in checked]
    yield "pipeline", checked
    yield "joint", [Checked(nlp.get_pipe("joint_mln")(x.doc), x.gold) for x in checked]


def _in_our_labels(gold: Annotation, mapping: str) -> Annotation:
    """Only the types and roles with a counterpart count."""
    types = ontology(mapping)["types"]
    entries = {t.id: types[t.label] for t in gold.triggers if t.label in types}
    triggers = [
        replace(t, label="|".join(entries[t.id]["subtypes"]))
        for t in gold.triggers
        if t.id in entries
    ]
    arguments = [
        replace(a, role="|".join(roles))
        for a in gold.arguments
        if a.trigger_id in entries and (roles := entries[a.trigger_id]["roles"].get(a.role))
    ]
    return replace(gold, triggers=triggers, arguments=arguments)


def _share(flags: list[bool]) -> float:
    return divide(sum(flags), len(flags))


def _overlapping(mentions: list[Mention], gold: Mention) -> Iterator[Mention]:
    return (m for m in mentions if m.start < gold.end and gold.start < m.end)


def fact_verdicts(checked: list[Checked], *, partial: bool) -> tuple[list[Verdict], list[bool]]:
    judged = [judge_facts(x.doc, x.gold, partial=partial) for x in checked]
    return [v for verdicts, _ in judged for v in verdicts], [
        f for _, found in judged for f in found
    ]


def fact_figures(checked: list[Checked], *, partial: bool = True) -> dict[str, float]:
    verdicts, found = fact_verdicts(checked, partial=partial)
    sure = [v.is_true for v in verdicts if (v.argument.score or 0) >= SURE]
    return {
        "facts right": _share([verdict.is_true for verdict in verdicts]),
        "facts found": _share(found),
        f"facts with a score of {SURE} or more": divide(len(sure), len(verdicts)),
        "those right": _share(sure),
        "names right": _share([name for x in checked for name in judge_names(x.doc, x.gold)]),
    }


def fact_scores(checked: list[Checked], *, partial: bool) -> dict[str, float]:
    counts = (
        FactKey(x.doc, x.gold, partial=partial).count(x.doc._.eventcoref.events) for x in checked
    )
    scores = sum(counts, FactCounts()).scores()
    return {"facts right": scores["p"], "facts found": scores["r"], "fact F1": scores["f"]}


def mention_figures(checked: list[Checked], mapping: str) -> dict[str, float]:
    """Arguments go by head, on the marked triggers, in the roles that the corpus has there."""
    roles_of = {
        subtype: {role for ours in entry["roles"].values() for role in ours}
        for entry in ontology(mapping)["types"].values()
        for subtype in entry["subtypes"]
    }
    triggers, counts = [], count_matches(correct=0, predicted=0, gold=0)
    for x in checked:
        found = read_annotation(x.doc)
        for trigger in x.gold.triggers:
            subtypes = trigger.label.split("|")
            twins = {m.id: m for m in _overlapping(found.triggers, trigger) if m.label in subtypes}
            given = {
                (a.role, span_head(x.doc, a.start, a.end))
                for a in found.arguments
                if a.trigger_id in twins and a.role in roles_of[twins[a.trigger_id].label]
            }
            wanted = [a for a in x.gold.arguments if a.trigger_id == trigger.id]
            correct = sum(
                any(role in a.role.split("|") and a.start <= head < a.end for role, head in given)
                for a in wanted
            )
            triggers.append(bool(twins))
            counts += count_matches(correct=correct, predicted=len(given), gold=len(wanted))
    return {"triggers found, typed": _share(triggers), "argument F1": counts.scores()["f"]}


def chain_figures(checked: list[Checked]) -> dict[str, float]:
    """Both sides keep only the gold mentions that the model found."""
    counts = []
    for x in checked:
        found = read_annotation(x.doc)
        gold_at = {word: m.id for m in x.gold.triggers for word in range(m.start, m.end)}
        twin_of = {gold_at.get(head_of(x.doc, m)): m.id for m in found.triggers}
        twin_of.pop(None, None)
        key = with_singletons(x.gold.triggers, x.gold.event_chains)
        response = with_singletons(found.triggers, found.event_chains)
        counts.append(
            count_coreference(
                [{twin_of[m.id] for m in chain if m.id in twin_of} for chain in key],
                [{m.id for m in chain} & {*twin_of.values()} for chain in response],
            )
        )
    return {"event CoNLL on the gold mentions found": sum(counts[1:], counts[0]).scores()["conll"]}
