"""Learn one course from its examples, and measure it."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any, Final, TypeAlias

import numpy as np
from tqdm import tqdm

from ...arrays import Bools, Floats, Hashes
from ...scorers.taught.classifier import Classifier
from ...scorers.taught.course import ACCEPTED, Course, link_features
from ...scorers.taught.scorer import link_among
from .material import Marked, Reader, role_choices, trigger_choices
from .regression import ALWAYS_TRAINING, Choices, Recipe, cross_validated, fit_near

Report: TypeAlias = dict[str, dict[str, Any]]
"""By subtype, its "triggers" and its "arguments": each a count, a precision and a recall."""

_TRIGGERS: Final = Recipe(penalty=0.2, usual=(1.0, 0.9), balanced=True)
_ROLES: Final = Recipe(penalty=0.3, usual=(0.95, 0.4))
_ROLE_ACCEPTED: Final = 0.42
"""Where joint inference begins to keep an argument."""
_FEWEST_LINKS: Final = 5


def learn_course(
    records: list[str], built_in: dict[str, list[str]], reader: Reader
) -> tuple[Course, Report]:
    """`built_in` has the network's subtypes, each with its roles."""
    examples = list(map(reader.example, tqdm(records, unit=" texts", leave=False, disable=None)))
    examples = [example for example in examples if len(example.item.doc)]
    new = [
        (x, row, m) for x in examples for row, m in enumerate(x.mentions) if m.label not in built_in
    ]
    counts = Counter(trigger.label for *_, trigger in new)
    subtypes = sorted(counts)
    heads = [x.text.reading.tokens.lemma[x.triggers.heads[row]] for x, row, _ in new]
    lemmas = np.unique(np.array(heads, dtype=np.uint64))
    phrases: dict[str, list[list[str]]] = {}
    for example, row, _ in new:
        head, words = example.phrase(row)
        if words[1:] and words not in phrases.get(head, ()):
            phrases.setdefault(head, []).append(words)
    report: Report = {}
    triggers = _learn_triggers(examples, counts, lemmas, reader, report) if subtypes else None
    subtype_roles, arguments = _learn_roles(examples, built_in, report)
    links = _learn_links(examples, subtypes, reader)
    course = Course(subtypes, lemmas, triggers, phrases, subtype_roles, arguments, links, records)
    return course, report


def _learn_triggers(
    examples: Sequence[Marked], counts: Counter[str], lemmas: Hashes, reader: Reader, report: Report
) -> Classifier:
    subtypes = sorted(counts)
    choices, texts = trigger_choices(examples, subtypes, lemmas, reader)
    classifier, chances = cross_validated(choices, _TRIGGERS, texts)
    best = 1 + chances[:, 1:].argmax(axis=1)
    is_found = (1 - chances[:, 0] > ACCEPTED) & (choices.folds != ALWAYS_TRAINING)
    for number, subtype in enumerate(subtypes, start=1):
        scores = _scores(choices, chances, is_found & (best == number), counts[subtype])
        report[subtype] = {"triggers": scores}
    return classifier


def _learn_roles(
    examples: Sequence[Marked], built_in: dict[str, list[str]], report: Report
) -> tuple[dict[str, list[str]], Classifier | None]:
    marked = [(x.mentions[row].label, a.role) for x in examples for row, a in x.arguments]
    marked = [(subtype, role) for subtype, role in marked if role not in built_in.get(subtype, ())]
    counts = Counter(subtype for subtype, _ in marked)
    subtype_roles = {own: sorted({r for s, r in marked if s == own}) for own in sorted(counts)}
    found = role_choices(examples, subtype_roles)
    if found is None:
        if marked:
            warnings.warn(
                "No role was learned: an argument must stand in its trigger's sentence.",
                stacklevel=4,
            )
        return {}, None
    choices, subtypes = found
    classifier, chances = cross_validated(choices, _ROLES)
    is_found = 1 - chances[:, 0] > _ROLE_ACCEPTED
    for subtype, count in counts.items():
        scores = _scores(choices, chances, is_found & (np.array(subtypes) == subtype), count)
        report.setdefault(subtype, {})["arguments"] = scores
    return subtype_roles, classifier


def _scores(choices: Choices, chances: Floats, is_found: Bools, count: int) -> dict[str, Any]:
    is_right = is_found & (1 + chances[:, 1:].argmax(axis=1) == choices.answers)
    right, found = int(is_right.sum()), float(choices.weights @ is_found)
    precision = round(right / found, 4) if found else None
    return {"count": count, "precision": precision, "recall": round(right / count, 4)}


def _learn_links(examples: Sequence[Marked], subtypes: list[str], reader: Reader) -> Floats | None:
    """Most people mark triggers without linking them, so only an example with a chain counts."""
    features, answers = [], []
    for example in examples:
        reading, chains = example.text.reading, example.item.gold.event_chains
        chain_of = {member: chain[0] for chain in chains for member in chain}
        if "event_coref" not in example.item.layers or chain_of.keys().isdisjoint(
            reading.triggers.ids
        ):
            continue
        (reading.arguments,) = reader.network.score_arguments([reading])
        for subtype in subtypes:
            rows = np.flatnonzero(np.array(reading.triggers.best_labels()) == subtype)
            links = link_among(reader.network, reading, rows)
            events = np.array([chain_of.get(own, own) for own in links.ids])
            features.append(link_features(reading.tokens, reading.triggers.take(rows), links))
            answers.append(events[links.first] == events[links.second])
    if sum(own.sum() for own in answers) < _FEWEST_LINKS:
        return None
    return fit_near(np.vstack(features), np.concatenate(answers), np.array([1.0, 0, 0, 0]))
