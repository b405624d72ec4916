"""Find the constants in a rule that nothing can ever match."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Final

from ..doc.layers import REALIS_VALUES
from ..doc.roles import is_circumstance, is_time
from ..errors import InputError
from ..mln.formulas import COMPARISONS, Constant, Literal
from .aligned import JointInputs
from .evidence import POLARITIES
from .rules import Rule

KINDS: Final = {
    **dict.fromkeys(("Trigger", "SubtypeScore", "SubtypeSupport", "TriggerMargin"), ("subtype",)),
    **dict.fromkeys(("Argument", "ArgumentScore", "ArgumentMargin"), ("role",)),
    **dict.fromkeys(("Filler", "SharedFiller", "RepeatedFiller"), ("role",)),
    **dict.fromkeys(("RoleDoubt", "ArgumentDoubt"), ("role",)),
    "Opposed": ("role", "role"),
    **dict.fromkeys(("Word", "Lemma", "EntityLemma"), ("word",)),
    "Quantity": ("quantity",),
    "Realis": ("realis",),
    "Polarity": ("polarity",),
    "EntityType": ("entity type",),
    "Permits": ("subtype", "role"),
    "Identifying": ("identifying role",),
    "Circumstance": ("time or place role",),
    "Temporal": ("time role",),
}
"""What the last arguments of each predicate name."""

_FIXED = {"realis": REALIS_VALUES, "polarity": POLARITIES}


def model_values(inputs: JointInputs, identifying: Sequence[str] | None) -> dict[str, list[str]]:
    """The labels of the scored layers. Those of the caller's own spans differ from Doc to Doc."""
    values = {}
    if not inputs.triggers_given:
        triggers = inputs.triggers
        values["subtype"] = triggers.labels
        if len(triggers):
            predicted = {"realis": triggers.realis, "polarity": triggers.negated}
            values |= {kind: [] for kind, column in predicted.items() if column is None}
    if not inputs.reading.is_given("entity_mentions"):
        values["entity type"] = inputs.entities.labels
    if not inputs.arguments_given:
        values["role"] = roles = inputs.arguments.roles
        values["time or place role"] = [role for role in roles if is_circumstance(role)]
        values["time role"] = [role for role in roles if is_time(role)]
        others = [role for role in roles if not is_circumstance(role)]
        values["identifying role"] = others if identifying is None else list(identifying)
    return values


def dead_constants(
    rule: Rule, values: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, InputError]]:
    """The predicate and the error of each. A kind that `values` lacks may have any label."""
    for place, kind, value in _constants(rule.formula.literals):
        if value is None and place.startswith(("Trigger", "Argument")):
            continue
        problem = _problem(kind, value, _FIXED.get(kind)) or _problem(kind, value, values.get(kind))
        if problem:
            yield place, rule.error(problem)


def warn_of_phrases(rule: Rule) -> None:
    """No error, since a pipeline that merges tokens can have a space in one."""
    for _, kind, value in _constants(rule.formula.literals):
        if kind == "word" and value and len(value.split()) > 1:
            problem = f"{value!r} matches only if it is one token. Write its head word alone"
            warnings.warn(str(rule.error(problem)), stacklevel=2)


def _constants(literals: Sequence[Literal]) -> Iterator[tuple[str, str, str | None]]:
    named = [
        (literal.predicate, kind, argument)
        for literal in literals
        if (kinds := KINDS.get(literal.predicate))
        for kind, argument in zip(kinds, literal.arguments[-len(kinds) :], strict=True)
    ]
    yield from ((place, kind, x.value) for place, kind, x in named if isinstance(x, Constant))
    for literal in literals:
        for constant in literal.arguments if literal.predicate in COMPARISONS else ():
            if isinstance(constant, Constant) and constant.value is not None:
                compared = [k for _, k, x in named if isinstance(x, str) and x in literal.arguments]
                yield from ((literal.predicate, kind, constant.value) for kind in compared)


def _problem(kind: str, value: str | None, known: Sequence[str] | None) -> str | None:
    if value is None:
        return f"no {kind} is ever None here. Give a value, in quotes"
    if kind in ("word", "quantity"):
        plain = " ".join(value.lower().split())
        if not plain:
            return f"no {kind} is empty"
        if value == plain:
            return None
        return f"{value!r} never matches, since words are compared in lower case. Write {plain!r}"
    if known is None or value in known:
        return None
    if not known:
        return f"{value!r} never matches, since the model predicts no {kind}"
    return (
        f"the model has no {value!r}. Did you mean {_nearest(value, known)!r}? "
        f"It has {', '.join(known)}"
    )


def _nearest(value: str, known: Sequence[str]) -> str:
    """Regardless of case, and of a missing type: Conflict.Attack for "attack"."""
    forms = {name.rpartition(".")[2].lower(): name for name in known}
    forms |= {name.lower(): name for name in known}
    return forms[get_close_matches(value.lower(), forms, n=1, cutoff=0)[0]]
