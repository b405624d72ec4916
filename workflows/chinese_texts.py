"""The Chinese texts that assets/labels/zh describes, from NTREX, GCDT, FewFC and UNER."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from .news_texts import ntrex_sentences

NTREX_SIDES = ("zho-CN", "zho-TW")
"""Two translations of the same articles, in simplified and in traditional characters."""

_OPEN_ENDED = re.compile(r"[\w)）]$")
_UNER_SENTENCE = re.compile(r"^# sent_id = batch-(.*)\n# text = (.*)\n((?:\d.*\n)+)", flags=re.M)


def chinese_texts(folder_of: Callable[[str], Path]) -> dict[str, str]:
    """Texts by id. No test sentence is among them."""
    return {
        **dict(_ntrex(folder_of("ntrex"))),
        **dict(_gcdt(folder_of("gcdt-news"))),
        **dict(_fewfc(folder_of("fewfc"))),
        **{name: text for name, text, _ in uner_sentences(folder_of("uner-chinese"))},
    }


def english_side(name: str) -> str:
    """The id of the article that an NTREX text translates. Any other id stays as it is."""
    return re.sub(r"^ntrex-zho-[A-Z]+-", "ntrex-", name)


def _ntrex(folder: Path) -> Iterator[tuple[str, str]]:
    for side in NTREX_SIDES:
        for name, (headline, *body) in ntrex_sentences(folder, f"ref.{side}").items():
            # A caption or a subheading has no full stop to end it.
            text = "".join(_OPEN_ENDED.sub("\\g<0>\n\n", line.strip()) for line in body)
            yield f"ntrex-{side}-{name}", f"{headline.strip()}\n\n{text.strip()}"


def _gcdt(folder: Path) -> Iterator[tuple[str, str]]:
    """These files have one sentence a line, between the tags of one element."""
    for path in sorted(folder.rglob("gcdt_news_*.xml")):
        body = re.sub(r"<[^<>]+>", "", path.read_text(encoding="utf-8"))
        paragraphs = ("".join(part.split("\n")) for part in re.split(r"\n\s*\n", body.strip()))
        yield f"gcdt-{path.stem.rpartition('_')[2]}", "\n\n".join(paragraphs)


def _fewfc(folder: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(folder.rglob("train_*.json")):
        for record in map(json.loads, path.read_bytes().splitlines()):
            yield f"fewfc-{record['id'][:10]}", record["content"]


def uner_sentences(folder: Path) -> Iterator[tuple[str, str, list[tuple[tuple[int, int], str]]]]:
    """Each training sentence's id and text, and its names with their types."""
    listing = next(folder.glob("*-train.iob2")).read_text(encoding="utf-8")
    for name, text, rows in _UNER_SENTENCE.findall(listing):
        names: list[tuple[tuple[int, int], str]] = []
        end = 0
        for _, word, tag, *_ in (row.split("\t") for row in rows.splitlines()):
            start = text.index(word, end)
            end = start + len(word)
            if tag.startswith("I-"):
                (start, _), _ = names.pop()
            if tag != "O":
                names.append(((start, end), tag[2:]))
        yield f"uner-{name}", text, names
