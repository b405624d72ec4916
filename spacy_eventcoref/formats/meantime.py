"""NewsReader MEANTIME: all five layers on the first six sentences of each article."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ..doc.drafts import Draft, DraftArgument, DraftMention, Range
from ..doc.layers import LAYERS
from .cat import CatFile
from .source import Source, stem

_SPLITS = {"airbus": "train", "apple": "train", "gm": "dev", "stock": "test"}
_ANNOTATED_SENTENCES = list(range(6))


def read(source: Source) -> Iterator[Draft]:
    paths = source.files("*.xml")
    # The release has each article twice; the other copy adds cross-document links.
    for path in [path for path in paths if "intra-doc_annotation" in path.parts] or paths:
        topic = path.parent.name.removeprefix("corpus_").partition("_")[0]
        if source.wants(_SPLITS.get(topic)):
            yield _draft(CatFile(source, path), topic)


def _draft(file: CatFile, topic: str) -> Draft:
    draft = file.layout.draft(
        str(file.path),
        {
            "id": stem(file.path),
            "source": "meantime",
            "genre": topic,
            "layers": list(LAYERS),
            "sentences": file.stretches(_ANNOTATED_SENTENCES),
        },
    )
    if 0 in file.sentences:
        draft.meta["headline"] = list(file.sentences[0])
    chains: dict[str, list[str]] = {}
    labels: dict[str, str] = {}
    for _, sources, target in file.relations("REFERS_TO"):
        chains.setdefault(target, []).extend(sources)
        if (instance := file.markables.get(target)) is not None:
            for mention_id in sources:
                labels.setdefault(mention_id, instance.get("ent_type") or instance.get("class", ""))
    draft.entity_chains = draft.event_chains = list(chains.values())
    for markable_id, markable in file.markables.items():
        if markable.get("functionInDocument") == "CREATION_TIME":
            draft.meta["date"] = markable.get("value", "")
        if parts := file.parts(markable):
            _add(draft, markable, DraftMention(markable_id, parts, labels.get(markable_id, "")))
        elif markable.tag.endswith("_MENTION"):
            draft.note("left out", "mention without words", markable_id)
    for relation, sources, target in file.relations("HAS_PARTICIPANT"):
        role = relation.get("sem_role", "")
        draft.arguments += [DraftArgument(trigger, role, entity_id=target) for trigger in sources]
    return draft


def _add(draft: Draft, markable: Element, mention: DraftMention) -> None:
    if markable.tag == "EVENT_MENTION":
        mention.realis = _realis(markable)
        mention.negated = {"NEG": True, "POS": False}.get(markable.get("polarity", ""))
        draft.triggers.append(mention)
    elif markable.tag == "ENTITY_MENTION":
        mention.head = _head(draft.text, mention.extent, markable.get("head", "").strip())
        draft.entities.append(mention)
    elif markable.tag in ("TIMEX3", "VALUE"):
        mention.label = "TIME" if markable.tag == "TIMEX3" else "VALUE"
        draft.entities.append(mention)
        if markable.tag == "TIMEX3":
            start, end = mention.extent
            time = {"start": start, "end": end, "value": markable.get("value", "")}
            draft.meta.setdefault("times", []).append(time)


def _realis(markable: Element) -> str | None:
    facts = [markable.get(name) for name in ("certainty", "time", "polarity", "special_cases")]
    if not any(facts):
        return None
    if facts[-1] == "GEN":
        return "generic"
    return "actual" if facts == ["CERTAIN", "NON_FUTURE", "POS", "NONE"] else "other"


def _head(text: str, extent: Range, head: str) -> Range | None:
    start = text.find(head, *extent) if head else -1
    return (start, start + len(head)) if start >= 0 else None
