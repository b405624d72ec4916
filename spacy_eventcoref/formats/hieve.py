"""HiEve: news articles with event chains. Its sub-event relations are not kept."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..doc.drafts import Draft, DraftMention
from ..errors import InputError
from .chains import chains_of
from .quotes import locate_parts
from .source import Source, stem
from .xml_files import read_xml


def read(source: Source) -> Iterator[Draft]:
    for path in source.files("*.xml"):
        root = read_xml(source, path)
        text = _value(root, "Text", path)
        draft = Draft(str(path), text, {"id": stem(path), "source": "hieve", "genre": "news"})
        draft.meta["layers"] = ["event_triggers", "event_coref"]
        draft.meta["partial_layers"] = ["event_triggers"]
        for event in root.iter("EventMentionInfo"):
            name, words, start = (_value(event, x, path) for x in ("ID", "AnchorText", "Position"))
            if not start.strip().isdecimal():
                raise InputError(f"{path}: event {name} has the position {start!r}. Give a number.")
            parts = locate_parts(draft, text, [(int(start), int(start) + len(words))], words, name)
            draft.triggers.append(DraftMention(name, parts))
        draft.event_chains = chains_of(
            (_value(relation, "SuperEventID", path), _value(relation, "SubEventID", path))
            for relation in root.iter("HierarchyRelationInfo")
            if relation.findtext("Type") == "Coref"
        )
        yield draft


def _value(element: Element, name: str, path: Path) -> str:
    if (text := element.findtext(name)) is None:
        raise InputError(f"{path}: <{element.tag}> lacks <{name}>. Give HiEve's own files.")
    return text
