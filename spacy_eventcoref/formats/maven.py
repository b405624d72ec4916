"""MAVEN-ERE: typed triggers and their chains."""

from collections.abc import Iterator
from itertools import starmap

from ..doc.drafts import Draft, DraftMention
from ..doc.validation import JsonObject
from ..errors import InputError
from .layout import first_words, guess_spaces, lay_out
from .quotes import MISMATCH, same_words
from .source import Source, split_in_name


class _Mention(JsonObject):
    id: str
    trigger_word: str
    sent_id: int
    offset: tuple[int, int]


class _Event(JsonObject):
    type: str
    mention: list[_Mention] = []


class _Article(JsonObject, coerce_numbers_to_str=True):
    id: str
    tokens: list[list[str]] = []
    sentences: list[str] = []
    events: list[_Event] | None = None


def read(source: Source) -> Iterator[Draft]:
    for path in source.files("*.jsonl"):
        if source.wants(split_in_name(path)):
            yield from starmap(_draft, source.json_lines(path, _Article))


def _draft(origin: str, record: _Article) -> Draft:
    tokens, sentences = record.tokens, record.sentences
    if record.events is None:
        raise InputError(
            f'{origin}: no "events": the test set is unlabelled. Use --split train or dev.'
        )
    if len(sentences) != len(tokens):
        raise InputError(f'{origin}: "sentences" and "tokens" differ in their number of sentences.')
    written = [_as_written(*pair) for pair in zip(tokens, sentences, strict=True)]
    layout = lay_out([words for words, _ in written], [spaces for _, spaces in written])
    draft = layout.draft(
        origin,
        {
            "id": record.id,
            "source": "maven-ere",
            "genre": "wikipedia",
            "layers": ["event_triggers", "event_coref"],
        },
    )
    firsts = dict(enumerate(first_words(tokens)))
    for event in record.events:
        draft.event_chains.append([mention.id for mention in event.mention])
        for mention in event.mention:
            quoted, number, (start, end) = mention.trigger_word, mention.sent_id, mention.offset
            words = tokens[number][start:end] if number in firsts else []
            if same_words(" ".join(words).lower(), quoted.lower()):
                extent = layout.extent(firsts[number] + start, firsts[number] + end)
                draft.triggers.append(DraftMention(mention.id, [extent], event.type))
            else:
                draft.note("not aligned", MISMATCH, f"{mention.id} quotes {quoted!r}, not {words}")
    return draft


def _as_written(words: list[str], sentence: str) -> tuple[list[str], list[bool]]:
    """The words with the case and spacing of the sentence; some token lists are in lower case."""
    written, spaces, rest = [], [], sentence.lstrip()
    for word in words:
        length = 1 if word in ("``", "''") and rest.startswith('"') else len(word)
        if rest[:length].lower() not in (word.lower(), '"'):
            return words, guess_spaces(words)
        written.append(rest[:length])
        spaces.append(rest[length : length + 1].isspace())
        rest = rest[length:].lstrip()
    return written, spaces
