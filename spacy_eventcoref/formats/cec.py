"""The Chinese Emergency Corpus: triggers and arguments as inline XML."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..doc.drafts import Draft, DraftArgument, DraftMention, Range
from ..errors import InputError
from .layout import keeps_space
from .source import Source, shuffled, stem
from .xml_files import read_xml

# The attribute that lists an element's events also tells its role.
_ROLES = {"sid": "Subject", "oid": "Object", "tid": "Time", "lid": "Location", "mid": "Means"}
_HELD_OUT_SHARE = 0.15


def read(source: Source) -> Iterator[Draft]:
    drafts = [_draft(source, path) for path in source.files("*.xml")]
    # A few articles occur twice under different titles; the copies stay together.
    first_with_body: dict[str, str] = {}
    keys = [first_with_body.setdefault(_body(draft), draft.meta["id"]) for draft in drafts]
    order = shuffled(set(keys))
    size = round(len(order) * _HELD_OUT_SHARE)
    held_out = dict.fromkeys(order[:size], "test") | dict.fromkeys(order[size : 2 * size], "dev")
    for key, draft in zip(keys, drafts, strict=True):
        if source.wants(held_out.get(key, "train")):
            yield draft


def _body(draft: Draft) -> str:
    return draft.text[draft.meta["sentences"][0][0] :]


class _Text:
    """The text without the white space of pretty-printing, and where each element stands in it."""

    def __init__(self) -> None:
        self.text = ""
        self.extents: dict[Element, Range] = {}

    def add(self, element: Element) -> None:
        if element.tag in ("Content", "Paragraph") and self.text[-1:] not in ("", "\n"):
            self.text += "\n\n"
        start = len(self.text)
        self._add_words(element.text)
        for child in element:
            self.add(child)
            self._add_words(child.tail)
        self.extents[element] = start, len(self.text)

    def _add_words(self, text: str | None) -> None:
        for number, word in enumerate((text or "").split()):
            self.text += f" {word}" if number and keeps_space(self.text, word) else word


def _draft(source: Source, path: Path) -> Draft:
    root = read_xml(source, path)
    title, content = root.find("Title"), root.find("Content")
    if title is None or content is None:
        raise InputError(f"{path} lacks <Title> or <Content>. Is it a file of this corpus?")
    text = _Text()
    text.add(title)
    text.add(content)
    draft = Draft(
        str(path),
        text.text,
        {
            "id": stem(path),
            "source": "cec",
            "genre": path.parent.name,
            "layers": ["entity_mentions", "event_triggers", "event_arguments"],
            "partial_layers": ["entity_mentions"],
            "sentences": [list(text.extents[content])],
        },
        sentences=[text.extents[element] for element in [title, *content.iter("Sentence")]],
    )
    if text.extents[title][1]:
        draft.meta["headline"] = list(text.extents[title])
    _add_events(draft, list(content.iter("Event")), text.extents)
    return draft


def _add_events(draft: Draft, events: list[Element], extents: dict[Element, Range]) -> None:
    # Event ids repeat in some files, so triggers are numbered afresh.
    ids = {event: f"e{number}" for number, event in enumerate(events, start=1)}
    by_number = {n: ids[event] for event in events for n in _numbers(event.get("eid", ""))}
    labels: dict[Range, str] = {}
    for event in events:
        for child in event:
            if child.tag == "Denoter" and extents[child][0] == extents[child][1]:
                draft.note("left out", "trigger without text", ids[event])
            elif child.tag == "Denoter":
                label = child.get("type", "")
                draft.triggers.append(DraftMention(ids[event], [extents[child]], label))
            elif roles := _roles(child, event, ids[event], by_number):
                labels[extents[child]] = "Time" if "tid" in child.attrib else child.tag.title()
                draft.arguments += [DraftArgument(t, role, extents[child]) for t, role in roles]
            elif child.tag not in ("Event", "Paragraph"):
                draft.note("left out", "argument without a role", f"<{child.tag}> in {ids[event]}")
    draft.add_fillers_as_entities(labels)


def _roles(
    filler: Element, event: Element, trigger_id: str, by_number: dict[str, str]
) -> list[tuple[str, str]]:
    """The filler's role in its own event, and in the others that its ids list."""
    listed = [(n, role) for key, role in _ROLES.items() for n in _numbers(filler.get(key, ""))]
    own = _numbers(event.get("eid", ""))
    if not any(number in own for number, _ in listed):
        roles = [role for key, role in _ROLES.items() if key in filler.attrib]
        roles += [filler.tag] if filler.tag in ("Time", "Location") else []
        return [(trigger_id, role) for role in roles[:1]]
    found = [(trigger_id if n in own else by_number.get(n, ""), role) for n, role in listed]
    return list(dict.fromkeys(pair for pair in found if pair[0]))


def _numbers(ids: str) -> list[str]:
    return re.findall(r"\d+", ids)
