"""OntoGUM's chains, joined with GUM's trees, lemmas and speakers."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from ..doc.drafts import Draft
from ..errors import InputError
from . import gum
from .conll_columns import Columns, Labelled
from .conll_syntax import BEGIN_MARKER, END_MARKER, parse_conll
from .conllu import parse_conllu
from .files import split_lines
from .source import Source

_TREE_PIECE = re.compile(r"\(([^\s()]+)\s+[^\s()][^()]*\)|\(([^\s()]*)|\)")


def read(source: Source, *, all_genres: bool = False) -> Iterator[Draft]:
    """Every genre but Reddit, unless `all_genres` is set and its words have been restored."""
    trees = gum.documents(source, "const", "*.ptb")
    words = gum.documents(source, "dep", "*.conllu")
    chains = gum.documents(source, "ontogum", "*.conll")
    posts = [name for name in chains if gum.genre(name) == "reddit"]
    if posts and not all_genres:
        warnings.warn(
            f"Passed over {len(posts)} Reddit posts, whose words GUM blanks out. If you have "
            "restored them, add --all-genres.",
            stacklevel=2,
        )
    for name, path in chains.items():
        if name in posts and not (all_genres and gum.has_words(source, path)):
            continue
        if name not in trees or name not in words:
            raise InputError(
                f"{path} has no {name}.ptb in const/ or no {name}.conllu in dep/. "
                "Give the whole GUM folder."
            )
        text = source.unix_text(path).replace("# begin document", BEGIN_MARKER)
        for document in parse_conll(text.replace("# end document", END_MARKER), str(path)):
            columns = _words(source, words[name])
            columns.tags, columns.trees = _trees(source.text(trees[name]), trees[name])
            lengths = {len(columns.tags), len(columns.lemmas), sum(map(len, document.sentences))}
            if len(lengths) > 1:
                raise InputError(
                    f"{path}, {trees[name]} and {words[name]} differ in their number of words. "
                    "Take all three from one release."
                )
            yield columns.draft(
                str(path),
                {"id": name, "source": "ontogum", "genre": gum.genre(name)},
                document.chains,
                "entity_coref",
            )


def _words(source: Source, path: Path) -> Columns:
    columns = Columns()
    for document in parse_conllu(path, split_lines(source.text(path))):
        for comments, nodes in zip(document.comments, document.sentences, strict=True):
            words = [node for node in nodes if node.word]
            columns.sentences.append([node.word for node in words])
            columns.spaces.append([node.space for node in words])
            columns.lemmas += [node.lemma for node in words]
            columns.speakers += [comments.get("speaker", "")] * len(words)
    return columns


def _trees(text: str, path: Path) -> tuple[list[str], list[Labelled]]:
    """The tags and constituents of bracketed trees, labelled as in CoNLL-2012."""
    tags: list[str] = []
    spans: list[Labelled] = []
    opened: list[int] = []
    unbalanced = InputError(f"{path}: the brackets do not balance. Copy the file again.")
    for piece in _TREE_PIECE.finditer(text):
        if piece[1]:
            tags.append(piece[1])
        elif piece[2] is not None:
            label = piece[2].partition("-")[0]
            opened.append(len(spans))
            spans.append(("TOP" if label in ("", "ROOT") else label, len(tags), len(tags)))
        elif opened:
            label, start, _ = spans[opened[-1]]
            spans[opened.pop()] = label, start, len(tags)
        else:
            raise unbalanced
    if opened:
        raise unbalanced
    return tags, spans
