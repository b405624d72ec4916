"""ECB+: the whole text, with the mentions of the validated sentences."""

import re
from collections.abc import Iterator

from ..doc.drafts import Draft, DraftMention
from ..errors import InputError
from .cat import CatFile
from .files import split_lines
from .source import Source, stem

_DEV_TOPICS = {2, 5, 12, 18, 21, 23, 34, 35}
_FIRST_TEST_TOPIC = 36
_ROW = re.compile(r'[" ]*(\d+)[" ]*[,;\t][" ]*(\w+)[" ]*[,;\t][" ]*(\d+)', re.ASCII)


def read(source: Source) -> Iterator[Draft]:
    validated = _validated_sentences(source)
    for path in source.files("[0-9]*_*ecb.xml", "[0-9]*_*ecbplus.xml"):
        if source.wants(_split(stem(path).partition("_")[0])):
            yield _draft(CatFile(source, path), validated.get(stem(path), []))


def _split(topic: str) -> str | None:
    if not topic.isdecimal():
        return None
    if int(topic) >= _FIRST_TEST_TOPIC:
        return "test"
    return "dev" if int(topic) in _DEV_TOPICS else "train"


def _validated_sentences(source: Source) -> dict[str, list[int]]:
    path = source.companions("ECBplus_coreference_sentences.csv")[0]
    sentences: dict[str, list[int]] = {}
    for number, line in enumerate(split_lines(source.text(path)), start=1):
        if row := _ROW.match(line.strip()):
            sentences.setdefault(f"{row[1]}_{row[2]}", []).append(int(row[3]))
        elif line.strip(",; \t") and not line.lower().lstrip('" ').startswith("topic"):
            raise InputError(f"{path}, line {number}: expected topic, file and sentence number.")
    return sentences


def _draft(file: CatFile, validated: list[int]) -> Draft:
    draft = file.layout.draft(
        str(file.path),
        {
            "id": stem(file.path),
            "source": "ecbplus",
            "genre": "news",
            "layers": ["entity_mentions", "entity_coref", "event_triggers", "event_coref"],
            "sentences": file.stretches(validated),
        },
    )
    for markable_id, markable in file.markables.items():
        anchors = file.anchors(markable)
        if not anchors:
            continue
        if file.sentence_of(anchors[0]) not in validated:
            draft.note("left out", "mention outside the validated sentences", markable_id)
        elif "ACTION" in markable.tag:
            # The action classes are no subtypes: they differ within a chain.
            negated = markable.tag.startswith("NEG")
            trigger = DraftMention(markable_id, file.parts(markable), "Event", negated=negated)
            draft.triggers.append(trigger)
        else:
            label = "" if markable.tag.startswith("UNKNOWN") else markable.tag
            draft.entities.append(DraftMention(markable_id, file.parts(markable), label))
    chains: dict[str, list[str]] = {}
    for tag in ("CROSS_DOC_COREF", "INTRA_DOC_COREF"):
        for relation, sources, target in file.relations(tag):
            chains.setdefault(relation.get("note") or target, []).extend(sources)
    draft.entity_chains = draft.event_chains = list(chains.values())
    triggers = {trigger.id for trigger in draft.triggers}
    draft.meta["incidents"] = {
        mention: instance
        for relation, sources, _ in file.relations("CROSS_DOC_COREF")
        if (instance := relation.get("note"))
        for mention in sources
        if mention in triggers
    }
    return draft
