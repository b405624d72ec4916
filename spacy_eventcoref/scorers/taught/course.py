"""What was taught together: subtypes whose examples speak for and against each other."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Final

import numpy as np
import srsly
from scipy.special import logit

from ...arrays import Bools, Floats, Hashes, Ints
from ...doc.scores import LinkScores, MentionScores
from ...doc.tokens import TokenTable
from ...errors import check_version
from ..shared_part import SharedPart
from .classifier import Classifier, corrected, with_support
from .features import Text

COURSES_FORMAT_VERSION: Final = 1
ACCEPTED: Final = 0.3
"""The probability from which joint inference keeps a taught trigger, other things being equal."""


@dataclass(frozen=True)
class Course:
    subtypes: list[str]
    """The new ones."""
    lemmas: Hashes
    """Of their triggers' heads."""
    triggers: Classifier | None
    phrases: dict[str, list[list[str]]]
    """By head word, its triggers of several words."""
    subtype_roles: dict[str, list[str]]
    """The taught roles, of built-in subtypes too."""
    arguments: Classifier | None
    links: Floats | None
    """The weights of `link_features`, if the examples had chains."""
    examples: list[str]
    """Their records, as JSON. Teaching again starts from them."""

    @property
    def roles(self) -> list[str]:
        return role_columns(self.subtype_roles)

    def trigger_chances(self, text: Text) -> tuple[Ints, Floats]:
        """The candidate words, and each one's probabilities."""
        assert self.triggers is not None
        words = text.candidate_words(self.lemmas)
        scores = np.vstack([self.triggers.scores(rows) for rows in text.word_rows(words)])
        return words, corrected(with_support(scores), self.triggers.correction)

    def phrase_at(self, text: Text, head: int) -> tuple[int, int]:
        """The longest taught phrase that stands around the word, else the word."""
        doc = text.reading.doc
        for words in sorted(self.phrases.get(doc[head].lower_, ()), key=len, reverse=True):
            start = head - words.index(doc[head].lower_)
            if start >= 0 and [word.lower_ for word in doc[start : start + len(words)]] == words:
                return start, start + len(words)
        return head, head + 1

    def get_state(self) -> dict[str, Any]:
        return _plain(self) | {name: _plain(x) for name, x in self._classifiers().items()}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Course":
        values = dict(state)
        for name in ("triggers", "arguments"):
            values[name] = state[name] and Classifier(**state[name])
        return cls(**values)

    def _classifiers(self) -> dict[str, Classifier]:
        both = {"triggers": self.triggers, "arguments": self.arguments}
        return {name: classifier for name, classifier in both.items() if classifier}


class Courses(SharedPart):
    kind = "taught"

    @classmethod
    def of(cls, courses: list[Course]) -> "Courses":
        states = [course.get_state() for course in courses]
        saved = {"format_version": COURSES_FORMAT_VERSION, "courses": states}
        return cls.from_state(cls(srsly.msgpack_dumps(saved)).get_state())

    def read(self) -> list[Course]:
        return self._courses

    @cached_property
    def _courses(self) -> list[Course]:
        saved = srsly.msgpack_loads(self.content)
        check_version(saved.get("format_version"), COURSES_FORMAT_VERSION, self.name)
        return [Course.from_state(state) for state in saved["courses"]]


def role_columns(subtype_roles: Mapping[str, list[str]]) -> list[str]:
    """All the roles, in the order of the classifier's columns."""
    return sorted({role for own in subtype_roles.values() for role in own})


def offered_roles(subtype_roles: Mapping[str, list[str]], subtypes: list[str]) -> Bools:
    """For each of the subtypes, which of all the roles, in their order, it takes."""
    roles = role_columns(subtype_roles)
    offered = [[role in subtype_roles[subtype] for role in roles] for subtype in subtypes]
    return np.array(offered, dtype=bool).reshape(len(subtypes), len(roles))


def link_features(table: TokenTable, triggers: MentionScores, links: LinkScores) -> Floats:
    """The network's log odds, and what users' ideas of "the same event" differ in."""
    first, second = triggers.heads[links.first], triggers.heads[links.second]
    return np.column_stack(
        [
            logit(links.probabilities.clip(1e-4, 1 - 1e-4)),
            np.ones(len(first)),
            table.lemma[first] == table.lemma[second],
            np.log1p(np.abs(table.sentence[second] - table.sentence[first])),
        ]
    )


def _plain(values: Any) -> dict[str, Any]:
    return {field.name: getattr(values, field.name) for field in fields(values)}
