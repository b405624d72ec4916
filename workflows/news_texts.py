"""The whole articles that assets/labels/news describes, from Wikinews and NTREX."""

import csv
import hashlib
import html
import re
from collections.abc import Iterator
from pathlib import Path

_OLDER_ARTICLE = re.compile(
    r'^filename:<doc id="(\d+)".*? title="(.*)"><paragraph:([\d_]*)>:SNT_LIST\n'
    r"((?s:.*?))\nEDGE_LIST",
    flags=re.M,
)
_TREEBANK = {"-LRB- ": "(", " -RRB-": ")", "-LSB- ": "[", " -RSB-": "]", "`` ": '"', " ''": '"'}
_TREEBANK |= {"` ": "'", "$ ": "$", "can not": "cannot"}
_CLOSING = re.compile(r" (?=(?:[,.;:!?%']|'(?:s|re|ve|ll|d|m)|n't)(?!\w))")


def news_texts(wikinews: Path, ntrex: Path) -> dict[str, str]:
    """Texts by id: the headline, a blank line, then the body."""
    texts = {}
    for year in (2019, 2020):
        with next(wikinews.rglob(f"wikinews_{year}.csv")).open(
            encoding="utf-8", newline=""
        ) as file:
            for number, row in enumerate(csv.DictReader(file), start=1):
                texts[f"wikinews-{year}-{number:03}"] = f"{row['title']}\n\n{row['text']}"
    for name, (headline, *body) in ntrex_sentences(ntrex, "src.eng").items():
        texts[f"ntrex-{name}"] = f"{headline}\n\n{' '.join(body)}"
    return texts | dict(_older_articles(next(wikinews.glob("tdg*"))))


def ntrex_sentences(folder: Path, side: str) -> dict[str, list[str]]:
    """Each article's sentences in one language. The first is its headline."""
    ids = (folder / "DOCUMENT_IDS.tsv").read_text(encoding="utf-8").split()
    lines = (folder / f"NTREX-128/newstest2019-{side}.txt").read_text(encoding="utf-8")
    sentences: dict[str, list[str]] = {}
    for name, line in zip(ids, lines.rstrip("\n").split("\n"), strict=True):
        sentences.setdefault(name, []).append(line)
    return sentences


def _older_articles(folder: Path) -> Iterator[tuple[str, str]]:
    """These files have one tokenised sentence a line, and number those that start a paragraph."""
    for split in ("train", "dev", "test"):
        listing = (folder / f"{split}.txt").read_text(encoding="utf-8")
        for page, title, openings, body in _OLDER_ARTICLE.findall(listing):
            text = html.unescape(title)
            for number, sentence in enumerate(body.split("\n")):
                opens = number == 0 or str(number) in openings.split("_")
                text += ("\n\n" if opens else " ") + _as_written(sentence)
            yield f"wikinews-page-{page}", text


def _as_written(tokenised: str) -> str:
    for token, written in _TREEBANK.items():
        tokenised = tokenised.replace(token, written)
    return _CLOSING.sub("", tokenised)


def text_sha1(text: str) -> str:
    return hashlib.sha1(text.encode()).hexdigest()[:12]
