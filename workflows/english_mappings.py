"""Other corpora's labels as ours. "A|B" allows either, and an empty label any."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, cast

from spacy.tokens import Doc

from spacy_eventcoref.doc.drafts import Draft, DraftArgument
from spacy_eventcoref.doc.groups import read_annotation
from spacy_eventcoref.doc.state import Meta, read_meta

from .english_labels import ASSETS, drafted, extent

Mapping = Callable[[str], tuple[str, dict[str, str]]]
"""From a trigger's label to our subtype, and our name for each of its roles."""

_SPLIT_OFF = {
    "Other": (
        *("Disaster.Natural", "Disaster.Accident", "Disaster.Outbreak", "Justice.Investigate"),
        *("Business.Recall", "Business.Layoff", "Conflict.Cyberattack"),
    ),
    "Conflict.Attack": ("Conflict.Cyberattack",),
    "Personnel.End-Position": ("Business.Layoff",),
}


def ontology(name: str) -> dict[str, Any]:
    return dict(json.loads((ASSETS / "ontology" / f"{name}.json").read_bytes()))


def widened(drafts: Iterable[Draft]) -> Iterator[Draft]:
    """Labels with KBP's subtypes and roles leave ours open."""
    for draft in drafts:
        for trigger in draft.triggers:
            trigger.label = "|".join([trigger.label, *_SPLIT_OFF.get(trigger.label, ())])
        draft.meta["fields"] = {"unmarked_roles": ["Cause", "Money"]}
        yield draft


def mapped(docs: Iterable[Doc], mapping: Mapping) -> Iterator[Draft]:
    """The triggers and arguments. Those of the roles that we lack are left out."""
    for doc in docs:
        gold, meta = read_annotation(doc), cast(Meta, dict(read_meta(doc)))
        meta["layers"] = ["event_triggers", "event_arguments"]
        meta["partial_layers"] = [*meta.get("partial_layers", ()), "event_arguments"]
        draft, roles = Draft(meta["id"], doc.text, meta), {}
        for trigger in gold.triggers:
            label, roles[trigger.id] = mapping(trigger.label)
            draft.triggers.append(replace(drafted(doc, trigger), label=label))
        for argument in gold.arguments:
            if (role := roles[argument.trigger_id].get(argument.role)) is not None:
                span = extent(doc, argument.start, argument.end)
                draft.arguments.append(DraftArgument(argument.trigger_id, role, span))
        yield draft


def wikievents_mapping() -> Mapping:
    """The training release has only the first two levels of each type."""
    types = ontology("wikievents")["types"]

    def mapping(label: str) -> tuple[str, dict[str, str]]:
        entries = [entry for name, entry in types.items() if name.startswith(f"{label}.")]
        subtypes = {subtype for entry in entries for subtype in entry["subtypes"]}
        roles = {role: "|".join(ours) for entry in entries for role, ours in entry["roles"].items()}
        return "|".join(sorted(subtypes)), roles

    return mapping


def untyped_mapping(participant: str, **roles: str) -> Mapping:
    """For corpora with no subtypes. A `participant` fills some role other than time and place."""
    ours = {role for own in ontology("news")["roles"].values() for role in own}
    roles[participant] = "|".join(sorted(ours - {"Time", "Place", "Cause"}))
    return lambda label: ("", roles)
