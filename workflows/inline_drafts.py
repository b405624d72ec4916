"""Write a model's findings into an article, as a draft to correct; see assets/GUIDELINES.md."""

import re

from spacy.tokens import Doc, Span

from spacy_eventcoref.doc.heads import span_head
from spacy_eventcoref.doc.views import Argument, EventMention

from .inline_labels import ENTITY_TYPES, LONGEST_REACH, plain

_TYPE_TAGS = {name: tag for tag, name in ENTITY_TYPES.items()}
_SURE = 0.9


def doubtfulness(doc: Doc) -> float:
    """The share of the Doc's facts that the model is unsure of. There it errs the most."""
    scores = [a.score or 0 for event in doc._.eventcoref.events for a in event.arguments]
    return sum(1 - _SURE < score < _SURE for score in scores) / (len(scores) + 10)


def as_inline(doc: Doc) -> str:
    marks: list[tuple[Span, str, str]] = []
    for number, entity in enumerate(doc._.eventcoref.entities):
        chain = f":{_word(entity.main)}{number}" if entity.mentions[1:] else ""
        kinds = [_TYPE_TAGS[entity.label], *[""] * (len(entity.mentions) - 1)]
        marks += [
            (m, "{", f"|{kind}{chain}}}") for m, kind in zip(entity.mentions, kinds, strict=True)
        ]
    for number, event in enumerate(doc._.eventcoref.events):
        chain = f"#{_word(event.mentions[0].trigger)}{number}" if event.mentions[1:] else ""
        marks += [(m.trigger, "<", f"|{_tag(m, chain)}>") for m in event.mentions]
    before, after = [""] * len(doc), [""] * len(doc)
    open_ends: list[int] = []
    for span, opener, closer in sorted(marks, key=lambda mark: (mark[0].start, -mark[0].end)):
        open_ends = [end for end in open_ends if end > span.start]
        # Brackets cannot cross, so a span that would is cut to fit.
        open_ends.append(min([span.end, *open_ends]))
        before[span.start] += opener
        after[open_ends[-1] - 1] = closer + after[open_ends[-1] - 1]
    return plain("".join(f"{before[t.i]}{t.text}{after[t.i]}{t.whitespace_}" for t in doc))


def _word(span: Span) -> str:
    return re.sub(r"\W", "", span.doc[span_head(span.doc, span.start, span.end)].lower_)


def _tag(mention: EventMention, chain: str) -> str:
    realis = "neg" if mention.negated else "" if mention.realis == "actual" else mention.realis
    arguments = (_argument(mention.trigger, argument) for argument in mention.arguments)
    return " ".join(filter(None, [mention.subtype.rpartition(".")[2], chain, realis, *arguments]))


def _argument(trigger: Span, argument: Argument) -> str:
    doc = trigger.doc
    head = doc[span_head(doc, argument.span.start, argument.span.end)]
    low, high = sorted((head.idx, trigger.start_char))
    places = [m.start() for m in re.finditer(rf"(?<!\w){re.escape(head.text)}(?!\w)", doc.text)]
    count = sum(low <= place <= high and place != trigger.start_char for place in places)
    if not count or high - low > LONGEST_REACH:
        return ""
    return f"{argument.role}{('-' if head.i < trigger.start else '+') * count}{plain(head.text)}"
