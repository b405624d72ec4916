"""The Gun Violence Corpus, as dataset.conll with event_mentions.json beside it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from pydantic import RootModel

from ..doc.drafts import Draft, DraftMention
from ..doc.validation import JsonObject
from ..errors import InputError
from .files import split_lines
from .layout import detokenize
from .source import Source, under

_PARAGRAPH_END = "//n"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_HEADLINE = 1
# The repository that GVC comes from holds other corpora under the same file names.
_OWN_FOLDER = "GVC-prep"
_USUAL = f"{_OWN_FOLDER}/output_data/val"

_Sentences = dict[int, dict[int, str]]


class _Mention(JsonObject):
    conll_doc_key: str
    mention_id: str
    coref_chain: str
    sent_id: int
    tokens_number: list[int] = []


def read(source: Source, *, all_documents: bool = False) -> Iterator[Draft]:
    return read_part(source, None if all_documents else _USUAL, _split_of)


def _split_of(incident: int) -> str:
    return "test" if incident % 4 == 0 else "dev" if incident % 8 == 1 else "train"


def read_part(source: Source, usual: str | None, split_of: Callable[[int], str]) -> Iterator[Draft]:
    """The articles in the folder `usual`, split by the positions of their incidents."""
    paths = under(_OWN_FOLDER, source.files("dataset.conll"))
    if usual:
        paths = source.selected(paths, [path for path in paths if path.parent.match(usual)])
    articles: dict[str, tuple[Path, _Sentences]] = {}
    for path in paths:
        articles.update({key: (path, found) for key, found in _articles(source, path).items()})
    mentions: dict[str, list[_Mention]] = {key: [] for key in articles}
    companions = under(_OWN_FOLDER, source.companions("event_mentions.json"))
    folders = {path.parent for path in paths}
    for path in [found for found in companions if found.parent in folders] or companions:
        for mention in source.json(path, RootModel[list[_Mention]]).root:
            key = mention.conll_doc_key
            if key not in mentions:
                raise InputError(f"{path}: dataset.conll lacks {key}. Use files of one release.")
            mentions[key].append(mention)
    # Articles on one incident repeat each other, so they stay in one split.
    incidents = sorted({_incident(key) for key in articles}, key=lambda name: (len(name), name))
    for key, (path, sentences) in articles.items():
        if source.wants(split_of(incidents.index(_incident(key)))):
            yield _draft(f"{path}, {key}", key, sentences, mentions[key])


def _incident(key: str) -> str:
    return key.split("/")[1]


def _articles(source: Source, path: Path) -> dict[str, _Sentences]:
    articles: dict[str, _Sentences] = {}
    for number, line in enumerate(split_lines(source.text(path)), start=1):
        if line.strip() and not line.startswith("#"):
            row = re.match(r"(\S+/\S+/\S+)\t(\d+)\t(\d+)\t([^\t]*)\t", line)
            if not row:
                raise InputError(
                    f"{path}, line {number}: expected topic/incident/article, sentence number, "
                    "word number, word and chain, separated by tabs."
                )
            articles.setdefault(row[1], {}).setdefault(int(row[2]), {})[int(row[3])] = row[4]
    return articles


def _draft(origin: str, key: str, sentences: _Sentences, mentions: list[_Mention]) -> Draft:
    date = "".join(sentences.get(0, {}).values())
    if is_dated := bool(_DATE.fullmatch(date)):
        del sentences[0]
    words = [list(sentence.values()) for sentence in sentences.values()]
    layout = detokenize(
        [["" if word == _PARAGRAPH_END else word for word in sentence] for sentence in words],
        {1} | {n for n, sentence in enumerate(words, start=1) if _PARAGRAPH_END in sentence},
    )
    draft = layout.draft(
        origin,
        {
            "id": key.rpartition("/")[2],
            "source": "gvc",
            "genre": "news",
            "layers": ["event_triggers", "event_coref"],
            "partial_layers": ["event_triggers"],
        },
    )
    if is_dated:
        draft.meta["date"] = date
    if next(iter(sentences), None) == _HEADLINE:
        draft.meta["headline"] = list(layout.sentences[0])
    places = [(number, word) for number, sentence in sentences.items() for word in sentence]
    index = {place: position for position, place in enumerate(places)}
    chains: dict[str, list[str]] = {}
    for mention in mentions:
        mention_id, sentence_id = mention.mention_id, mention.sent_id
        indices = [index.get((sentence_id, n), -1) for n in mention.tokens_number]
        draft.triggers.append(DraftMention(mention_id, layout.parts(indices), "GunViolence"))
        chains.setdefault(mention.coref_chain, []).append(mention_id)
    draft.event_chains = list(chains.values())
    draft.meta["incidents"] = {mention.mention_id: mention.coref_chain for mention in mentions}
    return draft
