"""Formulas as text: `EventCoref(t1,t2) & Trigger(t1,p) => Trigger(t2,p)`."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Final

from ..errors import InputError

COMPARISONS: Final = ("<", "!=")

_ARGUMENT = r"""\s*(?:[a-z]\w*|None|"[^"]*"|'[^']*')\s*"""
_ATOM = re.compile(rf"\s*(!?)\s*([A-Z]\w*|@[\w.-]+)\(({_ARGUMENT}(?:,{_ARGUMENT})*)\)\s*")
_COMPARISON = re.compile(rf"({_ARGUMENT})(<|!=)({_ARGUMENT})")
_CONNECTIVE = re.compile(r"=>|&|\||$")


@dataclass(frozen=True, slots=True)
class Constant:
    value: str | None


@dataclass(frozen=True, slots=True)
class Literal:
    predicate: str
    arguments: tuple[str | Constant, ...]
    """A plain string is a variable."""
    negated: bool = False

    @property
    def variables(self) -> set[str]:
        return {argument for argument in self.arguments if isinstance(argument, str)}

    @property
    def binds(self) -> bool:
        """Whether its rows can supply values for its variables."""
        return not (self.negated or self.is_function or self.predicate in COMPARISONS)

    @property
    def is_function(self) -> bool:
        """`@name(x, y)` is computed for values that other literals have supplied."""
        return self.predicate.startswith("@")


@dataclass(frozen=True)
class Formula:
    """A conjunction: the formula itself or, for an implication, what violates it."""

    text: str
    literals: tuple[Literal, ...]
    premise_count: int
    """The literals after these are the conclusions, negated."""

    @property
    def is_implication(self) -> bool:
        return self.premise_count < len(self.literals)

    @cached_property
    def plan(self) -> tuple[tuple[Literal, bool], ...]:
        """The literals in the order of grounding, each with whether it is joined or only tested.

        They are joined in the order written, but tested as soon as their variables have values.
        """
        waiting, premises = list(self.literals), self.literals[: self.premise_count]
        bound: set[str] = set()
        steps = []
        while waiting:
            ready = [literal for literal in waiting if literal.variables <= bound]
            sources = [literal for literal in waiting if literal.binds]
            sources = [literal for literal in sources if literal in premises] or sources
            literal = (ready or [x for x in sources if x.variables & bound] or sources)[0]
            steps.append((literal, not ready))
            bound |= literal.variables
            waiting.remove(literal)
        return tuple(steps)


@lru_cache(maxsize=256)
def parse_formula(text: str) -> Formula:
    """Read `A & !B`, or `A & !B => C | !D`. Variables are lower case; constants are quoted."""
    literals = []
    position, premise_count, concluding = 0, 0, False
    while True:
        literal, position = _read_literal(text, position)
        negated = literal.negated != concluding
        literals.append(Literal(literal.predicate, literal.arguments, negated))
        premise_count += not concluding
        connective = _CONNECTIVE.match(text, position)
        allowed = ("|", "") if concluding else ("&", "=>", "")
        if connective is None or connective[0] not in allowed:
            raise _error(text, position, " or ".join(repr(x) if x else "the end" for x in allowed))
        if not connective[0]:
            break
        position, concluding = connective.end(), concluding or connective[0] == "=>"
    bound = set().union(*(literal.variables for literal in literals if literal.binds))
    if unbound := sorted(set().union(*(literal.variables for literal in literals)) - bound):
        raise InputError(
            f"In the formula {text!r}, nothing says what {unbound[0]!r} ranges over. Use it in an "
            "atom that is not negated, before any '=>'. If it is a constant, put it in quotes."
        )
    return Formula(text, tuple(literals), premise_count)


def _read_literal(text: str, position: int) -> tuple[Literal, int]:
    if atom := _ATOM.match(text, position):
        return Literal(atom[2], _arguments(atom[3]), bool(atom[1])), atom.end()
    if comparison := _COMPARISON.match(text, position):
        arguments = _arguments(f"{comparison[1]},{comparison[3]}")
        return Literal(comparison[2], arguments), comparison.end()
    raise _error(
        text, position, "an atom such as Trigger(t,p) or Trigger(t,'Life.Die'), or t1 < t2"
    )


def _arguments(text: str) -> tuple[str | Constant, ...]:
    words = [word.strip() for word in re.findall(_ARGUMENT, text)]
    return tuple(
        word if word[0].islower() else Constant(None if word == "None" else word[1:-1])
        for word in words
    )


def _error(text: str, position: int, expected: str) -> InputError:
    return InputError(f"Cannot read the formula {text!r} at character {position}: put {expected}.")
