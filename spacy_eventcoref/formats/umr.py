"""Uniform Meaning Representation: the events and coreference links that are aligned to words."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..doc.drafts import Draft, DraftMention, Range
from ..errors import InputError
from .chains import chains_of
from .files import split_lines
from .layout import Layout, first_words, lay_out, spaces_for
from .source import LANGUAGES, Source, stem

_VARIABLE = r"s\d+\w+"
_ALIGNMENT = re.compile(rf"({_VARIABLE})\s*:\s*(\d+-\d+(?:\s*,\s*\d+-\d+)*)")
_PREDICATE = re.compile(rf"\(\s*({_VARIABLE})\s*/\s*[^\s()]+-[0-8]\d(?!\d)")
_SHORTEST_SHARED_SENTENCE = 20
# The 31 of its 49 that the reported figures come from. A file's split depends on the selection.
_USUAL_CHINESE = {f"chinese_umr-{n:04}" for n in (*range(1, 25), 26, 27, *range(31, 36))}


def read(source: Source, *, all_documents: bool = False) -> Iterator[Draft]:
    paths = source.files("*.umr")
    if source.path.is_dir() and not all_documents:
        paths = source.selected(paths, _usual(paths, source.lang))
    drafts = [_draft(source, path) for path in paths]
    first_copy = {}
    for copies in chains_of(_shared_text(drafts)):
        first_copy.update(dict.fromkeys(copies, copies[0]))
    positions = {draft.meta["id"]: position for position, draft in enumerate(drafts, start=1)}
    for draft in drafts:
        position = positions[first_copy.get(draft.meta["id"], draft.meta["id"])]
        if source.wants({3: "test", 0: "dev"}.get(position % 4, "train")):
            yield draft


def _usual(paths: list[Path], lang: str) -> list[Path]:
    """UMR's repository holds several languages, each in files such as chinese_umr-0001."""
    prefixes = tuple(f"{name}_umr-" for name, code in LANGUAGES.items() if code == lang)
    own = [path for path in paths if stem(path).startswith(prefixes)]
    return [path for path in own if lang != "zh" or stem(path) in _USUAL_CHINESE]


def _shared_text(drafts: list[Draft]) -> Iterator[tuple[str, str]]:
    first_with: dict[str, str] = {}
    for draft in drafts:
        for start, end in draft.sentences or ():
            if end - start >= _SHORTEST_SHARED_SENTENCE:
                name = draft.meta["id"]
                yield first_with.setdefault(draft.text[start:end], name), name


def _draft(source: Source, path: Path) -> Draft:
    text = source.text(path)
    sentences: list[list[str]] = []
    alignments: dict[str, tuple[int, list[Range]]] = {}
    for line in map(str.strip, split_lines(text)):
        if line.startswith("Words:"):
            sentences.append(line.split()[1:])
        elif sentences and (found := _ALIGNMENT.fullmatch(line)):
            spans = [(int(a), int(b)) for a, b in re.findall(r"(\d+)-(\d+)", found[2])]
            alignments[found[1]] = len(sentences) - 1, [span for span in spans if span[0]]
    if not sentences:
        raise InputError(f"{path} has no line that starts with 'Words:'. Is it a UMR file?")
    layout = lay_out(sentences, [spaces_for(s, source.lang) for s in sentences], None)
    draft = layout.draft(
        str(path),
        {
            "id": stem(path),
            "source": "umr",
            "layers": ["entity_mentions", "entity_coref", "event_triggers", "event_coref"],
            "partial_layers": ["entity_mentions", "event_triggers"],
        },
    )
    draft.event_chains = chains_of(_links(text, "same-event"))
    draft.entity_chains = chains_of(_links(text, "same-entity"))
    # Linked variables come first: where two share their words, the first is kept.
    events = [v for chain in draft.event_chains for v in chain] + _PREDICATE.findall(text)
    entities = [variable for chain in draft.entity_chains for variable in chain]
    words = _Words(draft, layout, sentences, alignments)
    draft.triggers, draft.entities = words.mentions(events, "Event"), words.mentions(entities, "")
    return draft


def _links(text: str, relation: str) -> list[tuple[str, str]]:
    return re.findall(rf"\(\s*({_VARIABLE})\s+:{relation}\s+({_VARIABLE})\s*\)", text)


class _Words:
    """Finds the words of graph variables. Alignments count from 1 and include their end."""

    def __init__(
        self,
        draft: Draft,
        layout: Layout,
        sentences: list[list[str]],
        alignments: dict[str, tuple[int, list[Range]]],
    ) -> None:
        self._draft = draft
        self._parts: dict[str, list[Range]] = {}
        firsts = first_words(sentences)
        for variable, (number, spans) in alignments.items():
            first, length = firsts[number], len(sentences[number])
            inside = [(start, end) for start, end in spans if start <= end <= length]
            self._parts[variable] = [layout.extent(first + s - 1, first + e) for s, e in inside]

    def mentions(self, variables: list[str], label: str) -> list[DraftMention]:
        found: dict[tuple[Range, ...], DraftMention] = {}
        for variable in dict.fromkeys(variables):
            parts = self._parts.get(variable)
            if not parts:
                self._draft.note("left out", "variable aligned to no word", variable)
            elif tuple(parts) in found:
                self._draft.note("left out", "second variable on the same words", variable)
            else:
                found[tuple(parts)] = DraftMention(variable, parts, label)
        return list(found.values())
