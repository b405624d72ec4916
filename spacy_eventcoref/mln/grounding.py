"""Ground a formula by joining the tables of its predicates."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Final

import numpy as np

from ..arrays import Bools, Floats, Ints
from .formulas import COMPARISONS, Constant, Formula, Literal
from .indexing import matches, positions
from .network import FALSE, TRUE

NONE: Final = 0
_BITS = 21


class Symbols:
    """Numbers for strings. None is NONE."""

    def __init__(self) -> None:
        self._numbers: dict[str | None, int] = {None: NONE}
        self._names: list[str | None] = [None]

    def number(self, name: str | None) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self._names)
            self._names.append(name)
        return self._numbers[name]

    def numbers(self, names: Iterable[str | None]) -> Ints:
        return np.array([self.number(name) for name in names], dtype=np.int64)

    def name(self, number: int) -> str | None:
        return self._names[number]


class Relation:
    """The rows for which a predicate can hold. It is false for all others.

    It has at most three columns. Evidence has no `literals`: its rows are true, and their
    `strengths` scale a formula's weight. A variable never takes NONE from a `labelled` relation's
    last column; a formula must name it.
    """

    def __init__(
        self,
        columns: Sequence[Ints],
        *,
        literals: Ints | None = None,
        strengths: Floats | None = None,
        labelled: bool = False,
    ) -> None:
        self.columns = [np.asarray(column, dtype=np.int64) for column in columns]
        self.literals = literals
        self.strengths = strengths
        self.labelled = labelled

    def lookup(self, columns: Sequence[Ints]) -> tuple[Ints, Floats | None]:
        """The literal for each of these tuples, and its strength if the relation has any."""
        keys, order = self._index
        rows = order[positions(keys, _keys(columns))]
        strengths = None if self.strengths is None else np.append(self.strengths, 0)[rows]
        return self._literals[rows], strengths

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        keys = _keys(self.columns)
        order = keys.argsort(kind="stable")
        return keys[order], np.append(order, -1)

    @cached_property
    def _literals(self) -> Ints:
        literals = np.full(len(self.columns[0]), TRUE) if self.literals is None else self.literals
        return np.append(literals, FALSE)


class Partition(Relation):
    """Evidence that two things are in one block. Its pairs are listed only if a join needs them."""

    def __init__(self, blocks: Ints, *, reflexive: bool) -> None:
        self._blocks = blocks
        self._reflexive = reflexive
        self.literals, self.strengths, self.labelled = None, None, False

    @cached_property
    def columns(self) -> list[Ints]:  # type: ignore[override]
        first, second = matches(self._blocks, self._blocks)
        listed = self._reflexive | (first != second)
        return [first[listed], second[listed]]

    def lookup(self, columns: Sequence[Ints]) -> tuple[Ints, None]:
        first, second = columns
        together = self._blocks[first] == self._blocks[second]
        return np.where(together & (self._reflexive | (first != second)), TRUE, FALSE), None


class Tested(Relation):
    """Evidence on pairs, from a function of two columns. Only a join makes it list them."""

    def __init__(self, test: Callable[[Ints, Ints], Floats | Bools], things: Ints) -> None:
        self._test, self._things = test, things
        self.literals, self.labelled = None, False

    @cached_property
    def columns(self) -> list[Ints]:  # type: ignore[override]
        things = self._things
        found = [things[self._test(np.full(len(things), x), things) != 0] for x in things]
        return [things.repeat([len(x) for x in found]), np.concatenate([things[:0], *found])]

    @cached_property
    def strengths(self) -> Floats:  # type: ignore[override]
        return self.lookup(self.columns)[1]

    def lookup(self, columns: Sequence[Ints]) -> tuple[Ints, Floats]:
        strengths = self._test(*columns).astype(np.float64)
        return np.where(strengths != 0, TRUE, FALSE), strengths


class Computed(Relation):
    """Evidence from a function, called once a tuple. It gives a truth value or a strength."""

    def __init__(self, function: Callable[..., float]) -> None:
        self._function = cache(function)
        self.literals = None

    def lookup(self, columns: Sequence[Ints]) -> tuple[Ints, Floats]:
        rows = zip(*(column.tolist() for column in columns), strict=True)
        strengths = np.array([float(self._function(*row)) for row in rows])
        return np.where(strengths != 0, TRUE, FALSE), strengths


@dataclass(slots=True)
class Groundings:
    """A formula's ground instances that the evidence does not settle."""

    bindings: dict[str, Ints]
    literals: list[Ints]
    """An array for each of the formula's literals that is not evidence."""
    strengths: Floats

    def __len__(self) -> int:
        return len(self.strengths)

    def select(self, rows: Ints | Bools) -> "Groundings":
        return Groundings(
            {name: values[rows] for name, values in self.bindings.items()},
            [column[rows] for column in self.literals],
            self.strengths[rows],
        )

    def terms(self, width: int) -> Ints:
        terms = np.full((len(self), width), TRUE)
        for place, column in enumerate(self.literals):
            terms[:, place] = column
        return terms

    def values(self, literal: Literal, symbols: Symbols) -> list[Ints]:
        """The literal's arguments in each instance."""
        return [
            np.full(len(self), symbols.number(argument.value))
            if isinstance(argument, Constant)
            else self.bindings[argument]
            for argument in literal.arguments
        ]


def ground(
    formula: Formula, relations: Callable[[Literal], Relation], symbols: Symbols
) -> Groundings:
    found = Groundings({}, [], np.ones(1))
    for literal, is_joined in formula.plan:
        if is_joined:
            found = _join(found, literal, relations(literal), symbols)
        else:
            found = _test(found, literal, relations, symbols)
        if not len(found):
            empty = np.zeros(0, dtype=np.int64)
            names = {name for literal in formula.literals for name in literal.variables}
            return Groundings(dict.fromkeys(sorted(names), empty), [], found.strengths)
    return found


def _test(
    found: Groundings, literal: Literal, relations: Callable[[Literal], Relation], symbols: Symbols
) -> Groundings:
    values = found.values(literal, symbols)
    if literal.predicate in COMPARISONS:
        holds = values[0] < values[1] if literal.predicate == "<" else values[0] != values[1]
        return found.select(holds != literal.negated)
    relation = relations(literal)
    literals, strengths = relation.lookup(values)
    literals = literals ^ literal.negated
    possible = literals != FALSE
    if relation.literals is not None:
        found.literals.append(literals)
    elif strengths is not None and not literal.negated:
        found.strengths = found.strengths * strengths
    return found if possible.all() else found.select(possible)


def _join(found: Groundings, literal: Literal, relation: Relation, symbols: Symbols) -> Groundings:
    usable = np.ones(len(relation.columns[0]), dtype=bool)
    columns: dict[str, Ints] = {}
    for argument, column in zip(literal.arguments, relation.columns, strict=True):
        if isinstance(argument, Constant):
            usable &= column == symbols.number(argument.value)
        elif columns.setdefault(argument, column) is not column:
            usable &= column == columns[argument]
    if relation.labelled and isinstance(literal.arguments[-1], str):
        usable &= relation.columns[-1] != NONE
    rows = np.flatnonzero(usable)
    if shared := [name for name in columns if name in found.bindings]:
        left, right = matches(
            _keys([found.bindings[name] for name in shared]),
            _keys([columns[name][rows] for name in shared]),
        )
        found, rows = found.select(left), rows[right]
    elif not found.bindings and not found.literals:
        found = Groundings({}, [], found.strengths.repeat(len(rows)))
    else:
        found, rows = (
            found.select(np.arange(len(found)).repeat(len(rows))),
            np.tile(rows, len(found)),
        )
    found.bindings.update({name: column[rows] for name, column in columns.items()})
    if relation.literals is not None:
        found.literals.append(relation.literals[rows])
    if relation.strengths is not None:
        found.strengths = found.strengths * relation.strengths[rows]
    return found


def _keys(columns: Sequence[Ints]) -> Ints:
    keys = columns[0]
    for column in columns[1:]:
        keys = (keys << _BITS) + column
    return keys
