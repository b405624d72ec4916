"""MAVEN-ERE: typed triggers and their chains."""

from collections.abc import Iterator

from ..annotations.drafts import Draft, DraftMention
from ..annotations.json_values import JsonObject
from .layout import first_words, guess_spaces, lay_out
from .quotes import MISMATCH, same_words
from .source import Source, split_in_name


def read(source: Source) -> Iterator[Draft]:
    for path in source.files("*.jsonl"):
        if source.wants(split_in_name(path)):
            yield from map(_draft, source.json_lines(path))


def _draft(record: JsonObject) -> Draft:
    if "events" not in record:
        record.fail('there are no "events": the test set is unlabelled. Use --split train or dev.')
    tokens = [[str(word) for word in words] for words in record.list_of("tokens", list)]
    sentences = record.list_of("sentences", str)
    if len(sentences) != len(tokens):
        record.fail('"sentences" and "tokens" differ in their number of sentences.')
    written = [_as_written(*pair) for pair in zip(tokens, sentences, strict=True)]
    layout = lay_out([words for words, _ in written], [spaces for _, spaces in written])
    draft = layout.draft(
        record.origin,
        {
            "id": record.need("id", str),
            "source": "maven-ere",
            "genre": "wikipedia",
            "layers": ["event_triggers", "event_coref"],
        },
    )
    firsts = dict(enumerate(first_words(tokens)))
    for event in record.children("events"):
        mentions = event.children("mention")
        draft.event_chains.append([mention.need("id", str) for mention in mentions])
        for mention in mentions:
            mention_id, quoted = mention.need("id", str), mention.need("trigger_word", str)
            number, (start, end) = mention.need("sent_id", int), mention.pair("offset")
            words = tokens[number][start:end] if number in firsts else []
            if same_words(" ".join(words).lower(), quoted.lower()):
                extent = layout.extent(firsts[number] + start, firsts[number] + end)
                draft.triggers.append(DraftMention(mention_id, [extent], event.need("type", str)))
            else:
                draft.note("not aligned", MISMATCH, f"{mention_id} quotes {quoted!r}, not {words}")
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
