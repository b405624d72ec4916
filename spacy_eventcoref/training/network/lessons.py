"""A lesson is all that one document teaches, as arrays that no encoder has yet seen."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import srsly

from ...arrays import Bools, Floats
from ...scorers.network.head import Question
from ...scorers.network.words import Words


@dataclass(frozen=True)
class Exercise:
    """A question and its answers, which have the shape of `question.offered`."""

    question: Question
    known: Bools
    """The options that the labels say something of."""
    correct: Bools
    """Among those. Several are true where the labels leave the choice open."""
    taught: Floats | None = None
    """A teacher's probabilities."""

    @property
    def is_labelled(self) -> bool:
        return bool((self.known != self.correct).any())


@dataclass(frozen=True)
class Lesson:
    source: str
    words: Words
    exercises: dict[str, Exercise]
    """By head."""
    vectors: Floats | None = None
    """A teacher's, for each word."""

    def save(self, path: Path) -> None:
        exercises = {name: _compact(exercise) for name, exercise in self.exercises.items()}
        partial = path.with_suffix(".partial")
        srsly.write_msgpack(partial, asdict(replace(self, exercises=exercises)))
        partial.replace(path)


def read_lessons(folder: Path) -> Iterator[Lesson]:
    for path in sorted(folder.glob("*.msgpack")):
        saved = srsly.read_msgpack(path)
        exercises = {
            name: Exercise(**fields | {"question": Question(**fields["question"])})
            for name, fields in saved["exercises"].items()
        }
        yield Lesson(saved["source"], Words(**saved["words"]), exercises, saved.get("vectors"))


def _compact(exercise: Exercise) -> Exercise:
    question, taught = exercise.question, exercise.taught
    dense, pointers = question.dense.astype(np.float16), question.pointers.astype(np.int32)
    question = replace(question, dense=dense, pointers=pointers)
    return replace(
        exercise, question=question, taught=None if taught is None else taught.astype("f2")
    )
