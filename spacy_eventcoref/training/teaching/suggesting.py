"""Active learning: the sentences whose labels would teach a taught model most."""

import heapq
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Final

import numpy as np
from scipy.special import entr
from spacy.language import Language
from spacy.tokens import Doc

from ...doc.cleaning import clean
from ...doc.reading import Reading
from ...doc.record_parsing import record_doc
from ...doc.views import Event, EventMention
from ...errors import ModelError
from ...pipeline.component import working
from ...pipeline.finding import layer_components, model_of
from ...scorers.taught.course import Course
from ...scorers.taught.scorer import TaughtScorer
from .material import Reader

_FADING: Final = 0.8
"""What is left of a word's worth each time that a chosen sentence has it."""
_SHORTLIST: Final = 20
_NEGLIGIBLE: Final = 0.01
_LONGEST_SENTENCE: Final = 80
"""A longer one is mostly a table or a list, and would win by its length."""


@dataclass(order=True)
class _Sentence:
    doubt: float
    position: int
    """Negative, so that the earlier one wins a tie."""
    text: str = field(compare=False)
    document: str = field(compare=False)
    start: int = field(compare=False)
    doubts: dict[int, float] = field(compare=False)
    """The entropy of its words' decisions, by lemma."""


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
    with working():
        sentences = _unseen(Reader(nlp, scorer, scorer.general), courses, texts)
        shortlist = heapq.nlargest(_SHORTLIST * count, sentences)
    return [_labelled(nlp, courses, sentence) for sentence in _varied(shortlist, count)]


def _unseen(
    reader: Reader, courses: list[Course], texts: Iterable[tuple[str, str]]
) -> Iterator[_Sentence]:
    """Neither a repeat, nor one that every course has had."""
    taught = [
        "\n".join(_bare(json.loads(record)["text"]) for record in course.examples)
        for course in courses
    ]
    seen: set[int] = set()
    for name, text in texts:
        with reader.nlp.memory_zone():
            found = list(_sentences(reader, courses, name, text))
        for sentence in found:
            words = _bare(sentence.text)
            if hash(words) not in seen and not all(words in own for own in taught):
                seen.add(hash(words))
                sentence.position = -len(seen)
                yield sentence


def _sentences(reader: Reader, courses: list[Course], name: str, text: str) -> Iterator[_Sentence]:
    doc = reader.parse(reader.nlp.make_doc(text), entities=False)
    parsed = reader.text(Reading(doc))
    table, doubts = parsed.reading.tokens, np.zeros(len(parsed.reading.doc))
    for course in courses:
        words, chances = course.trigger_chances(parsed)
        doubts[words] += entr(chances).sum(axis=1)
    for span, plain in zip(doc.sents, parsed.reading.doc.sents, strict=False) if len(doc) else ():
        by_lemma: dict[int, float] = {}
        for word in plain.start + np.flatnonzero(doubts[plain.start : plain.end] > _NEGLIGIBLE):
            by_lemma[table.lemma[word]] = max(by_lemma.get(table.lemma[word], 0), doubts[word])
        doubt = float(doubts[plain.start : plain.end].sum())
        if doubt and len(plain) <= _LONGEST_SENTENCE:
            start = span.start_char + len(span.text) - len(span.text.lstrip())
            yield _Sentence(doubt, 0, span.text.strip(), name, start, by_lemma)


def _varied(sentences: list[_Sentence], count: int) -> Iterator[_Sentence]:
    """Worth only falls, so a sentence is weighed again only when it comes to the top."""
    uses: Counter[int] = Counter()
    queue = [(-sentence.doubt, number) for number, sentence in enumerate(sentences)]
    while queue and count:
        _, number = heapq.heappop(queue)
        doubts = sentences[number].doubts
        worth = sum(doubt * _FADING ** uses[lemma] for lemma, doubt in doubts.items())
        if queue and worth < -queue[0][0]:
            heapq.heappush(queue, (-worth, number))
            continue
        uses.update(x for x, doubt in doubts.items() if doubt > 0.1 * max(doubts.values()))
        count -= 1
        yield sentences[number]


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
