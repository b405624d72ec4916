"""Show news articles for labelling, and save the labels; see assets/GUIDELINES.md."""

import argparse
import json
import os
import re
import sys
from pathlib import Path

from .chinese_texts import chinese_texts, english_side
from .inline_labels import LabelError, doubts, plain, stand_off, unmarked
from .news_texts import news_texts
from .sources import CHINESE_TEXTS

WRITTEN = "written-"
"""Starts the id of a text that its labeller wrote. Its record holds the text."""


def save(texts: dict[str, str], inline: Path, labels: Path) -> bool:
    """Add or replace the records of the articles in `inline`. False if some cannot be read."""
    lines = labels.read_text(encoding="utf-8").splitlines() if labels.exists() else []
    records = {record["id"]: record for record in map(json.loads, lines)}
    _, *parts = re.split(r"^=== *(\S+) *$", inline.read_text(encoding="utf-8"), flags=re.M)
    all_read = bool(parts)
    for name, marked in zip(parts[::2], parts[1::2], strict=True):
        try:
            if name.startswith(WRITTEN):
                text = unmarked(marked)
                records[name] = stand_off(name, text, marked) | {"text": text}
            elif text := texts.get(name, ""):
                records[name] = stand_off(name, text, marked)
            else:
                raise LabelError("no article has this id")
        except LabelError as error:
            print(f"{inline}, {name}: NOT SAVED: {error}")
            all_read = False
            continue
        for doubt in doubts(text, records[name]):
            print(f"{name}: check: {doubt}")
    lines = [json.dumps(records[name], separators=(",", ":")) + "\n" for name in sorted(records)]
    labels.write_text("".join(lines), encoding="utf-8")
    print(f"{labels} has {len(records)} articles")
    return all_read


def show_drafts(texts: dict[str, str], model: str, count: int) -> None:
    """The `count` articles that the model is least sure of, with its labels."""
    import spacy_eventcoref

    from .inline_drafts import as_inline, doubtfulness

    docs = dict(zip(texts, spacy_eventcoref.load(model).pipe(texts.values()), strict=True))
    for name in sorted(docs, key=lambda name: -doubtfulness(docs[name]))[:count]:
        print(f"=== {name}\n{as_inline(docs[name])}\n")


def show_english_side(texts: dict[str, str], names: list[str]) -> None:
    """The events of the articles that these translate, but for those of the subtype Other."""
    from .english_labels import read_labels

    labels = read_labels("news") | read_labels("corrected")
    for name in names:
        print(f"=== {name}")
        text = texts.get(english_side(name), "")
        for event in labels.get(english_side(name), {}).get("events", ()):
            words = [
                event["subtype"].rpartition(".")[2],
                *[f"#{event.get('chain')}"] * ("chain" in event),
            ]
            words += [f"{role}={text[start:end]}" for role, start, end in event["arguments"]]
            if event["subtype"] != "Other":
                print(f"{text[event['start'] : event['end']]}: {' '.join(words)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("EVENTCOREF_DATA", "downloads"))
    parser.add_argument("--texts", type=Path, help="JSONL with id and text, in place of the news.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("show").add_argument("ids", nargs="+")
    commands.add_parser("english").add_argument("ids", nargs="+")
    drafting = commands.add_parser("draft")
    drafting.add_argument("ids", nargs="+")
    drafting.add_argument("--model", default="en_trf")
    drafting.add_argument("--count", type=int, default=sys.maxsize)
    saving = commands.add_parser("save")
    saving.add_argument("inline", type=Path)
    saving.add_argument("labels", type=Path)
    arguments = parser.parse_args()
    if arguments.texts:
        records = map(json.loads, arguments.texts.read_bytes().splitlines())
        texts = {record["id"]: record["text"] for record in records}
    else:
        texts = news_texts(arguments.data / "wikinews", arguments.data / "ntrex")
        if all((arguments.data / source.folder).is_dir() for source in CHINESE_TEXTS):
            texts |= chinese_texts(lambda name: arguments.data / name)
    if arguments.command == "save":
        sys.exit(not save(texts, arguments.inline, arguments.labels))
    for name in sorted({*arguments.ids} - texts.keys()):
        sys.exit(f"No article has the id {name}.")
    if arguments.command == "draft":
        show_drafts({name: texts[name] for name in arguments.ids}, arguments.model, arguments.count)
    elif arguments.command == "english":
        show_english_side(texts, arguments.ids)
    else:
        for name in arguments.ids:
            print(f"=== {name}\n{plain(texts[name])}\n")


if __name__ == "__main__":
    main()
