"""The whole articles that assets/labels/news describes, from Wikinews and NTREX."""

import csv
import hashlib
from pathlib import Path


def news_texts(data: Path) -> dict[str, str]:
    """Texts by id: the headline, a blank line, then the body."""
    texts = {}
    for year in (2019, 2020):
        with (data / f"wikinews/wikinews_{year}.csv").open(encoding="utf-8", newline="") as file:
            for number, row in enumerate(csv.DictReader(file), start=1):
                texts[f"wikinews-{year}-{number:03}"] = f"{row['title']}\n\n{row['text']}"
    ids = (data / "ntrex/DOCUMENT_IDS.tsv").read_text(encoding="utf-8").split()
    lines = (data / "ntrex/NTREX-128/newstest2019-src.eng.txt").read_text(encoding="utf-8")
    sentences: dict[str, list[str]] = {}
    for name, line in zip(ids, lines.rstrip("\n").split("\n"), strict=True):
        sentences.setdefault(f"ntrex-{name}", []).append(line)
    for name, (headline, *body) in sentences.items():
        texts[name] = f"{headline}\n\n{' '.join(body)}"
    return texts


def text_sha1(text: str) -> str:
    return hashlib.sha1(text.encode()).hexdigest()[:12]
