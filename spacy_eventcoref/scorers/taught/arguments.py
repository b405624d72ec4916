"""Put taught roles among a network's."""

from collections.abc import Collection, Iterator
from typing import Final, TypeAlias

import numpy as np

from ...arrays import Floats, Ints
from ...doc.roles import is_place, is_time
from ...doc.scores import ArgumentScores
from ...doc.tokens import TokenTable, is_among
from ..network.fillers import short_phrases
from .course import Course, offered_roles
from .features import OTHER, Text

_Pair: TypeAlias = tuple[int, ...]
"""A trigger's row, then an entity mention's row or else a start and an end."""

_FLOOR: Final = 0.05
_LONGEST_CLAUSE: Final = 12


def generic_roles(
    courses: list[Course], subtype_roles: dict[str, list[str]]
) -> dict[str, list[str]]:
    """The roles that the network fills. A subtype with its own needs only when and where."""
    generic = dict(subtype_roles)
    for course in courses:
        missing = [test for test in (is_time, is_place) if not any(map(test, course.roles))]
        for subtype in course.subtypes:
            generic[subtype] = [
                role
                for role in subtype_roles[OTHER]
                if subtype not in course.subtype_roles or any(test(role) for test in missing)
            ]
    return generic


def with_taught_roles(
    text: Text, built_in: ArgumentScores, courses: list[Course], roles: list[str]
) -> ArgumentScores:
    """On a built-in subtype, taught roles share what the network leaves; else the reverse."""
    subtypes = text.reading.triggers.best_labels()
    subtype_roles = generic_roles(courses, built_in.subtype_roles)
    new = {subtype for course in courses for subtype in course.subtypes}
    found: dict[_Pair, Floats] = {}
    for pair, chances in _pairs(built_in):
        found[pair] = np.pad(chances[1:], (0, len(roles) - len(built_in.roles)))
        if (subtype := subtypes[pair[0]]) in new:
            found[pair] *= np.isin(roles, subtype_roles[subtype])
    for course in courses:
        for pair, taught in _taught_pairs(text, course, subtypes, roles):
            generic = found.get(pair, np.zeros_like(taught))
            first, second = (taught, generic) if subtypes[pair[0]] in new else (generic, taught)
            found[pair] = first + (1 - first.sum()) * second
        for subtype, own in course.subtype_roles.items():
            subtype_roles[subtype] = list(dict.fromkeys([*own, *subtype_roles[subtype]]))
    (pairs, chances), (others, other_chances) = (_arrays(found, n, roles) for n in (2, 3))
    return ArgumentScores(
        built_in.trigger_ids,
        built_in.entity_ids,
        pairs[:, 0].copy(),
        pairs[:, 1].copy(),
        roles,
        chances,
        subtype_roles,
        other_fillers=others,
        other_probabilities=other_chances,
    )


def _pairs(table: ArgumentScores) -> Iterator[tuple[_Pair, Floats]]:
    assert table.other_fillers is not None and table.other_probabilities is not None
    pairs = zip(table.triggers.tolist(), table.entities.tolist(), strict=True)
    yield from zip(pairs, table.probabilities, strict=True)
    yield from zip(map(tuple, table.other_fillers.tolist()), table.other_probabilities, strict=True)


def _taught_pairs(
    text: Text, course: Course, subtypes: list[str], roles: list[str]
) -> Iterator[tuple[_Pair, Floats]]:
    reading = text.reading
    own = np.flatnonzero([subtype in course.subtype_roles for subtype in subtypes])
    triggers = reading.triggers.take(own)
    rows, words = text.fillers(triggers.heads)
    if course.arguments is None or not len(rows):
        return
    offered = offered_roles(course.subtype_roles, triggers.best_labels())[rows]
    chances = course.arguments(text.role_rows(triggers, rows, words), offered)
    entity_at = dict(
        zip(reading.entities.heads.tolist(), range(len(reading.entities)), strict=True)
    )
    columns, phrases = [roles.index(role) for role in course.roles], _phrases(reading.tokens, words)
    for row in np.flatnonzero(1 - chances[:, 0] > _FLOOR).tolist():
        taught = np.zeros(len(roles), dtype=np.float32)
        taught[columns] = chances[row, 1:]
        filler = [entity_at[words[row]]] if words[row] in entity_at else phrases[row].tolist()
        yield (int(own[rows[row]]), *filler), taught


def _phrases(table: TokenTable, words: Ints) -> Ints:
    """A verb takes its object: "steal passwords"."""
    spans, objects = short_phrases(table, words), table.child(words, "dobj")
    takes = is_among(table.pos[words], "VERB") & (objects > words)
    takes &= objects - words < _LONGEST_CLAUSE
    spans[takes, 1] = objects[takes] + 1
    return spans


def _arrays(found: dict[_Pair, Floats], size: int, roles: Collection[str]) -> tuple[Ints, Floats]:
    pairs = [pair for pair, chances in found.items() if len(pair) == size and chances.any()]
    pairs.sort(key=lambda pair: pair[0])
    chances = np.array([found[pair] for pair in pairs], np.float32).reshape(-1, len(roles))
    none = (1 - chances.sum(axis=1)).clip(min=1e-6)
    return np.array(pairs, dtype=np.int32).reshape(-1, size), np.column_stack([none, chances])
