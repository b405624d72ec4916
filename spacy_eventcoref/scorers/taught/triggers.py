"""Put taught triggers among a network's, without displacing one that has a subtype."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from ...arrays import Bools, Floats
from ...doc.scores import MentionScores
from .course import ACCEPTED, Course
from .features import OTHER, Text

_FLOOR: Final = 0.15


class _Candidate(NamedTuple):
    start: int
    end: int
    head: int
    chances: Floats


def with_taught_triggers(
    text: Text, built_in: MentionScores, courses: list[Course], labels: list[str]
) -> MentionScores:
    """A likely one takes the place of an `Other`, and shares the span of any other trigger."""
    is_typed = np.array([label != OTHER for label in built_in.best_labels()], dtype=bool)
    spans = list(zip(built_in.starts.tolist(), built_in.ends.tolist(), strict=True))
    held, untyped = _by_word(spans, is_typed), _by_word(spans, ~is_typed)
    added: list[_Candidate] = []
    replaced: set[int] = set()
    for course in courses:
        own = []
        for start, end, head, chances in _candidates(text, course):
            if held.keys() & range(start, end):
                start, end = held.get(head, (head, head + 1))
            is_likely = 1 - chances[0] > ACCEPTED
            if is_likely or not any(x in held or x in untyped for x in range(start, end)):
                row = np.zeros(1 + len(labels), dtype=np.float32)
                row[[0, *(1 + labels.index(subtype) for subtype in course.subtypes)]] = chances
                own.append(_Candidate(start, end, head, row))
                replaced.update(range(start, end))
        # Two words of one trigger may both have been given its span.
        own = list({(x.start, x.end): x for x in reversed(own)}.values())
        held |= {word: (x.start, x.end) for x in own for word in range(x.start, x.end)}
        added += own
    is_kept = [is_typed[row] or replaced.isdisjoint(range(*x)) for row, x in enumerate(spans)]
    kept = widened(built_in.take(np.flatnonzero(is_kept)), labels)
    return MentionScores.of_spans(
        "event_triggers",
        [*kept.starts, *(x.start for x in added)],
        [*kept.ends, *(x.end for x in added)],
        [*kept.heads, *(x.head for x in added)],
        labels,
        np.vstack([kept.probabilities, *(x.chances for x in added)]),
    )


def widened(table: MentionScores, labels: list[str]) -> MentionScores:
    """With columns of zeros for the labels that follow its own."""
    padding = (0, 0), (0, len(labels) - len(table.labels))
    return replace(table, labels=labels, probabilities=np.pad(table.probabilities, padding))


def _by_word(spans: list[tuple[int, int]], wanted: Bools) -> dict[int, tuple[int, int]]:
    return {word: spans[row] for row in np.flatnonzero(wanted) for word in range(*spans[row])}


def _candidates(text: Text, course: Course) -> Iterator[_Candidate]:
    """The likeliest first. Two words side by side are one trigger, unless their subtypes differ."""
    words, chances = course.trigger_chances(text)
    taken: dict[int, int] = {}
    for row in chances[:, 0].argsort(kind="stable"):
        if 1 - chances[row, 0] <= _FLOOR:
            break
        head, subtype = int(words[row]), int(chances[row, 1:].argmax())
        if head in taken or subtype in (taken.get(head - 1), taken.get(head + 1)):
            continue
        start, end = course.phrase_at(text, head)
        if taken.keys() & range(start, end):
            start, end = head, head + 1
        taken.update(dict.fromkeys(range(start, end), subtype))
        yield _Candidate(start, end, head, chances[row])
