"""A named, weighted formula, checked against the predicates that a Doc offers."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Final, TypeAlias

from ..errors import InputError
from ..mln.formulas import COMPARISONS, Constant, Formula, parse_formula
from .evidence import SIGNATURES, Sort

HARD: Final = "hard"
Weight: TypeAlias = float | str
"""A number, or "hard"."""


@dataclass(frozen=True)
class Rule:
    name: str
    text: str
    reason: str
    """What the report says when this rule overrules the classifiers."""
    from_margins: bool = False
    """Whether a ground formula weighs the sum of its atoms' scores, as in Lu et al. (2016)."""
    signed: bool = False
    """Whether a built-in formula is a bias, which learning may make negative."""
    is_users: bool = False
    clash: str = ""
    """What a violation is in a user's words, with the formula's variables in braces."""

    @cached_property
    def formula(self) -> Formula:
        return parse_formula(self.text)

    @cached_property
    def sorts(self) -> dict[str, Sort]:
        """What each variable stands for."""
        sorts: dict[str, Sort] = {}
        for literal in self.formula.literals:
            if literal.is_function or literal.predicate in COMPARISONS:
                continue
            signature = SIGNATURES.get(literal.predicate)
            if signature is None:
                known = ", ".join(sorted(SIGNATURES))
                raise self.error(f"there is no predicate {literal.predicate}. Use one of {known}")
            usage = f"write {literal.predicate}({', '.join(signature)})"
            if len(signature) != len(literal.arguments):
                raise self.error(f"{literal.predicate} has the wrong number of arguments: {usage}")
            for argument, sort in zip(literal.arguments, signature, strict=True):
                found = (
                    "name" if isinstance(argument, Constant) else sorts.setdefault(argument, sort)
                )
                if found != sort:
                    raise self.error(f"a {found} stands in the place of a {sort}: {usage}")
        for literal in self.formula.literals:
            if literal.predicate in COMPARISONS:
                kinds = {sorts[x] if isinstance(x, str) else "name" for x in literal.arguments}
                if len(kinds) > 1 or (literal.predicate == "<" and kinds == {"name"}):
                    raise self.error("'!=' compares things of one kind, and '<' two mentions")
        return sorts

    def error(self, problem: str) -> InputError:
        return InputError(f"In the rule {self.name!r} ({self.text}), {problem}.")


def check_weight(rule: Rule, weight: object) -> Weight:
    """Also checks the rule's formula, so that a mistake shows when the rule is added."""
    if not rule.sorts:
        raise rule.error("there is no variable")
    if weight == HARD:
        if not rule.formula.is_implication:
            raise rule.error("nothing is concluded. A hard rule needs '=>', as in A & B => !C")
        return HARD
    if isinstance(weight, bool) or not isinstance(weight, int | float) or not math.isfinite(weight):
        raise InputError(f'The weight of {rule.name!r} must be a number or "hard", not {weight!r}.')
    return float(weight)
