"""Active learning: the sentences whose labels would teach a taught model most."""

import heapq
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import log1p, sqrt
from typing import Any, Final, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...doc.cleaning import clean
from ...doc.plain import Plain
from ...doc.reading import Reading
from ...doc.record_parsing import record_doc
from ...doc.views import Event, EventMention
from ...errors import ModelError
from ...pipeline.component import working
from ...pipeline.finding import layer_components, model_of
from ...scorers.taught.course import Course
from ...scorers.taught.scorer import TaughtScorer
from .material import Reader

_DOUBT_POWER: Final = 0.6
_ANY_EVENT: Final = 0.05
"""The worth of a built-in trigger, which may be a taught one in words never seen."""
_FADING_OF_A_WORD: Final = 0.5
_FADING_OF_A_TEXT: Final = 0.8
_SHORTLIST: Final = 100
_LONGEST_SENTENCE: Final = 80
"""A longer one is mostly a table or a list, and would win by its length."""


class _Sentence(NamedTuple):
    text: str
    document: str
    start: int
    words: list[tuple[int, float]]
    """The lemma of each candidate, and how much the model doubts it."""


@dataclass
class _Tally:
    """A common word is worth more, and so is one that has seldom been labelled."""

    in_texts: Counter[int] = field(default_factory=Counter)
    labelled: Counter[int] = field(default_factory=Counter)
    chosen_from: Counter[str] = field(default_factory=Counter)

    def doubt(self, sentence: _Sentence) -> float:
        return sum(doubt * self._novelty(lemma) for lemma, doubt in sentence.words)

    def worth(self, sentence: _Sentence) -> float:
        words = (log1p(self.in_texts[x]) * doubt * self._novelty(x) for x, doubt in sentence.words)
        return sum(words) * _FADING_OF_A_TEXT ** min(self.chosen_from[sentence.document], 20)

    def _novelty(self, lemma: int) -> float:
        return 1 / sqrt(1 + _FADING_OF_A_WORD * self.labelled[lemma])


def suggest(nlp: Language, texts: Iterable[tuple[str, str]], count: int) -> list[Doc]:
    """From texts, each after its id: sentences with the model's taught events, the best first."""
    nlp = model_of(nlp)
    scorer = getattr(layer_components(nlp).get("event_triggers"), "scorer", None)
    if not (isinstance(scorer, TaughtScorer) and any(x.subtypes for x in scorer.courses)):
        raise ModelError(
            "The model was taught no subtype, so there is nothing to suggest. Run `eventcoref "
            "teach` on a few examples first, and give its output as --model."
        )
    courses = [course for course in scorer.courses if course.subtypes]
    reader, tally = Reader(nlp, scorer, scorer.general), _Tally()
    taught = [[json.loads(record)["text"] for record in course.examples] for course in courses]
    with working():
        for text in {text for own in taught for text in own}:
            for sentence in _sentences(reader, courses, "", text):
                tally.labelled.update(lemma for lemma, _ in sentence.words)
        sentences = (x for name, text in texts for x in _sentences(reader, courses, name, text))
        unseen = _unseen(sentences, taught, tally)
        shortlist = heapq.nlargest(_SHORTLIST * count, unseen, key=tally.doubt)
    return [_labelled(nlp, courses, x) for x in islice(_by_worth(shortlist, tally), count)]


def _unseen(
    sentences: Iterable[_Sentence], taught: list[list[str]], tally: _Tally
) -> Iterator[_Sentence]:
    """Neither a repeat, nor one that every course has had."""
    examples = ["\n".join(map(_bare, texts)) for texts in taught]
    seen: set[int] = set()
    for sentence in sentences:
        words = _bare(sentence.text)
        if hash(words) not in seen and not all(words in own for own in examples):
            seen.add(hash(words))
            tally.in_texts.update(lemma for lemma, _ in sentence.words)
            yield sentence


def _sentences(reader: Reader, courses: list[Course], name: str, text: str) -> list[_Sentence]:
    with reader.nlp.memory_zone():
        plain = Plain.of(reader.parse(reader.nlp.make_doc(text), entities=False))
        parsed, doubts = reader.text(Reading(plain.original)), np.zeros(len(plain.doc))
        for course in courses:
            words, chances = course.trigger_chances(parsed)
            doubts[words] += (chances[:, 0] * (1 - chances[:, 0])) ** _DOUBT_POWER
        words = np.flatnonzero(doubts)
        doubts[words] += _ANY_EVENT * (1 - parsed.built_in_chances(words)[:, 0])
        lemmas, found = parsed.reading.tokens.lemma, []
        for sentence in plain.doc.sents if len(words) else ():
            own = words[slice(*words.searchsorted([sentence.start, sentence.end]))]
            if len(own) and len(sentence) <= _LONGEST_SENTENCE:
                span = plain.original[
                    plain.sources[sentence.start] : plain.sources[sentence.end - 1] + 1
                ]
                pairs = list(zip(lemmas[own].tolist(), doubts[own].tolist(), strict=True))
                found.append(_Sentence(span.text.rstrip(), name, span.start_char, pairs))
    return found


def _by_worth(sentences: list[_Sentence], tally: _Tally) -> Iterator[_Sentence]:
    """Worth only falls, so a sentence is weighed again only when it comes to the top."""
    queue = sorted((-tally.worth(sentence), number) for number, sentence in enumerate(sentences))
    while queue:
        _, number = heapq.heappop(queue)
        sentence = sentences[number]
        if queue and (worth := tally.worth(sentence)) < -queue[0][0]:
            heapq.heappush(queue, (-worth, number))
        else:
            tally.labelled.update(lemma for lemma, _ in sentence.words)
            tally.chosen_from[sentence.document] += 1
            yield sentence


def _labelled(nlp: Language, courses: list[Course], sentence: _Sentence) -> Doc:
    """With only what was taught: a generic role left in an example would become a taught one."""
    subtypes = [subtype for course in courses for subtype in course.subtypes]
    roles = {subtype: own for course in courses for subtype, own in course.subtype_roles.items()}

    def mention(found: EventMention) -> dict[str, Any]:
        arguments = [
            {"role": a.role, "start": a.span.start_char, "end": a.span.end_char}
            for a in found.arguments
            if a.role in roles.get(found.subtype, ())
        ]
        place = {"start": found.trigger.start_char, "end": found.trigger.end_char}
        return {**place, "text": found.trigger.text, "arguments": arguments}

    events: list[Event] = nlp(sentence.text)._.eventcoref.events
    layers = ["event_triggers", *["event_arguments"] * bool(roles.keys() & subtypes)]
    record = {
        "id": f"{sentence.document}@{sentence.start}",
        "text": sentence.text,
        "meta": {"layers": layers, "subtypes": subtypes},
        "events": [
            {"subtype": event.subtype, "mentions": list(map(mention, event.mentions))}
            for event in events
            if event.subtype in subtypes
        ],
    }
    return record_doc(nlp.vocab, record)


def _bare(text: str) -> str:
    return " ".join(clean(text).text.split())
