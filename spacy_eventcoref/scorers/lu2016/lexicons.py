"""The Chinese word lists, predicate list and synonym dictionary: a user's files, or induced."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from spacy.tokens import Token

from ...doc.gold import TrainingDoc
from ...errors import InputError
from ...formats.files import read_text

_DOMESTIC_SUFFIXES = tuple("省市县区镇乡村州")
_COMPANY_SUFFIXES = ("公司", "集团", "银行", "厂")
_LONGEST_AFFIX = 3


class _Induction(NamedTuple):
    labels: tuple[str, ...]
    """How the entity types begin whose head words are read."""
    entry: Callable[[str], str]
    """A head word's entry; empty for none."""


def _if_ending(suffixes: tuple[str, ...], wanted: bool) -> Callable[[str], str]:
    return lambda word: word if word.endswith(suffixes) == wanted else ""


_FROM_ENTITIES: Final = {
    "surnames": _Induction(("per",), lambda word: word[0] if len(word) in (2, 3) else ""),
    "chinese_gpes": _Induction(("gpe",), _if_ending(_DOMESTIC_SUFFIXES, True)),
    "foreign_gpes": _Induction(("gpe",), _if_ending(_DOMESTIC_SUFFIXES, False)),
    "locations": _Induction(("loc", "place"), str),
    "location_suffixes": _Induction(("loc", "place"), lambda word: word[-1]),
    "gpe_suffixes": _Induction(("gpe",), lambda word: word[-1]),
    "organizations": _Induction(("org",), _if_ending(_COMPANY_SUFFIXES, False)),
    "companies": _Induction(("org",), _if_ending(_COMPANY_SUFFIXES, True)),
    "persons": _Induction(("per",), str),
}
ENTITY_LISTS: Final = (*_FROM_ENTITIES, "pronouns")
FILES: Final = (*ENTITY_LISTS, "predicates", "synonyms")


def word_list(name: str, folder: str | None, train: Sequence[TrainingDoc]) -> set[str]:
    """The words in FOLDER/NAME.txt; without that file, those that the corpus suggests."""
    file = _file(name, folder)
    if file is not None:
        return set(_text(file).split())
    return _recurring(_entries(name, item) for item in train)


def is_listed(word: str, name: str, entries: set[str]) -> bool:
    """A surname may begin the word and a suffix may end it. Other entries are whole words."""
    sizes = range(1, _LONGEST_AFFIX + 1)
    if name == "surnames":
        return any(word[:size] in entries for size in sizes)
    if name.endswith("_suffixes"):
        return any(word[-size:] in entries for size in sizes)
    return word in entries


def synonym_entries(folder: str | None, train: Sequence[TrainingDoc]) -> dict[str, str]:
    """Each word's first entry in FOLDER/synonyms.txt, whose lines are an entry number and words.

    Without that file, the triggers that mostly have the same subtype share an entry.
    """
    file = _file("synonyms", folder)
    if file is None:
        return _triggers_by_subtype(train)
    entries: dict[str, str] = {}
    for number, line in enumerate(_text(file).splitlines(), start=1):
        fields = line.split()
        if fields and not (fields[1:] and fields[0].isascii()):
            raise InputError(
                f"{file}, line {number}: expected an entry number and its words, as in "
                "'Hb03A01= 攻击 袭击'."
            )
        for word in fields[1:]:
            entries.setdefault(word, fields[0])
    return entries


def _file(name: str, folder: str | None) -> Path | None:
    if not folder:
        return None
    files = {path.stem: path for path in Path(folder).glob("*.txt")}
    if not files or files.keys() - set(FILES):
        found = min(files.keys() - set(FILES), default=None)
        problem = f"{files[found]} is no known word list" if found else f"{folder} holds no list"
        raise InputError(f"{problem}. Name each file NAME.txt, with NAME from {', '.join(FILES)}.")
    return files.get(name)


def _text(file: Path) -> str:
    try:
        return read_text(file, "utf-8")
    except InputError:
        # The usual encoding of the synonym dictionary.
        return read_text(file, "gb18030")


def _entries(name: str, item: TrainingDoc) -> Iterable[str]:
    if name in ("pronouns", "predicates"):
        part_of_speech = "PRON" if name == "pronouns" else "VERB"
        return (token.text for token in item.doc if token.pos_ == part_of_speech)
    labels, entry = _FROM_ENTITIES[name]
    heads: list[Token] = [item.doc[head] for head in item.gold_heads("entity_mentions").tolist()]
    return (
        entry(head.text)
        for head, mention in zip(heads, item.gold.entities, strict=True)
        if mention.label.lower().startswith(labels) and head.pos_ == "PROPN"
    )


def _triggers_by_subtype(train: Sequence[TrainingDoc]) -> dict[str, str]:
    found = [
        [(item.doc[m.start : m.end].text, m.label) for m in item.gold.triggers] for item in train
    ]
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, label in (pair for pairs in found for pair in pairs):
        labels[word][label] += 1
    words = _recurring((word for word, _ in pairs) for pairs in found)
    return {word: labels[word].most_common(1)[0][0] for word in sorted(words)}


def _recurring(documents: Iterable[Iterable[str]]) -> set[str]:
    """An entry from one document alone would match only the text that it came from."""
    counts = Counter(entry for entries in documents for entry in set(entries))
    return {entry for entry, count in counts.items() if entry and count > 1}
