"""Rich ERE, and the event hopper and nugget files of KBP 2015."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..doc.drafts import Draft, DraftArgument, DraftMention, Range
from ..doc.layers import LAYERS, REALIS_VALUES
from ..errors import EventCorefError, InputError
from .kbp_labels import subtype_label
from .markup import blank_markup, regions
from .quotes import best_version, locate
from .source import Source, plain_name, shuffled
from .source_texts import SourceTexts
from .xml_files import attribute, describe, number, read_xml

# The richest kind of file is read where a document has several.
_LAYERS_OF_KIND: dict[str, list[str]] = {
    "rich_ere": list(LAYERS),
    "event_hoppers": ["event_triggers", "event_coref"],
    "event_nuggets": ["event_triggers"],
}
_NAME = re.compile(rf"(.+?)(_\d+-\d+)?\.({'|'.join(_LAYERS_OF_KIND)})\.xml")


def read(
    source: Source, *, texts: Path | None = None, skip_quotes: bool = False, dev_documents: int = 30
) -> Iterator[Draft]:
    """`dev_documents`, drawn at random, are the dev split; the others are for training."""
    if source.split == "test":
        raise EventCorefError("The test set is a release of its own. Convert it without --split.")
    documents = _annotation_files(source)
    dev = set(shuffled(documents)[:dev_documents])
    sources = SourceTexts(source, texts)
    for doc_id, (kind, paths) in documents.items():
        if not source.wants("dev" if doc_id in dev else "train"):
            continue
        roots = [read_xml(source, path) for path in paths]
        spans = [e for root in roots for e in root.iter() if "offset" in e.attrib]
        raw = best_version(
            map(source.text, sources.texts(doc_id, paths[0])),
            [(_extent(span, paths[0]), _quoted(span) or "") for span in spans],
        )
        layers = list(_LAYERS_OF_KIND[kind])
        draft = Draft("", raw, {"id": doc_id, "source": "ere", "layers": layers})
        blank_markup(draft)
        skipped = [(quote.start, quote.end) for quote in regions(raw, "quote") if skip_quotes]
        if skipped:
            draft.meta["sentences"] = _outside(skipped, len(raw))
        for count, (path, root) in enumerate(zip(paths, roots, strict=True), start=1):
            draft.origin = str(path)
            # Ids are unique only within a file.
            _Annotator(draft, raw, skipped, f"{count}:" if paths[1:] else "").add(root)
        yield draft


def _annotation_files(source: Source) -> dict[str, tuple[str, list[Path]]]:
    found: dict[str, dict[str, dict[str, Path]]] = {}
    for path in source.files(*(f"*.{kind}.xml" for kind in _LAYERS_OF_KIND)):
        name = _NAME.fullmatch(plain_name(path))
        if name is None:
            raise InputError(f"{path} should be named ID.rich_ere.xml or ID.event_hoppers.xml.")
        other = found.setdefault(name[1], {}).setdefault(name[3], {}).setdefault(name[0], path)
        if other != path:
            raise InputError(
                f"{other} and {path} annotate the same document. Give the folder of one version, "
                "and name the folder of its sources with --texts."
            )
    richest = {
        doc_id: min(kinds, key=list(_LAYERS_OF_KIND).index) for doc_id, kinds in found.items()
    }
    return {doc_id: (kind, list(found[doc_id][kind].values())) for doc_id, kind in richest.items()}


def _outside(skipped: list[Range], length: int) -> list[list[int]]:
    stretches, position = [], 0
    for start, end in [*skipped, (length, length)]:
        if position < start:
            stretches.append([position, start])
        position = max(position, end)
    return stretches


def _extent(span: Element, origin: object) -> Range:
    start = number(span, "offset", origin)
    return start, start + number(span, "length", origin)


def _quoted(span: Element) -> str | None:
    return (span.findtext("mention_text") or span.text or "").strip() or None


class _Annotator:
    """Adds one file's annotation to a draft."""

    def __init__(self, draft: Draft, raw: str, skipped: list[Range], prefix: str) -> None:
        self._draft, self._raw, self._skipped, self._prefix = draft, raw, skipped, prefix

    def add(self, root: Element) -> None:
        draft = self._draft
        for entity in root.iter("entity"):
            mentions = entity.findall("entity_mention")
            draft.entity_chains.append([self._id(mention) for mention in mentions])
            for mention in mentions:
                self._add_entity(mention, entity.get("type", ""))
        for filler in root.iter("filler"):
            self._add_entity(filler, filler.get("type", ""))
        for hopper in root.iter("hopper"):
            draft.event_chains.append([self._id(m) for m in hopper.iterfind("event_mention")])
        for mention in root.iter("event_mention"):
            self._add_trigger(mention)

    def _id(self, element: Element, name: str = "id") -> str:
        return self._prefix + attribute(element, name, self._draft.origin)

    def _parts(self, span: Element, what: str) -> list[Range]:
        draft = self._draft
        found = locate(draft, self._raw, _extent(span, draft.origin), _quoted(span), what)
        if found is None:
            return []
        if any(start <= found[0] < end for start, end in self._skipped):
            draft.note("left out", "mention inside a skipped quotation", what)
        elif self._raw[slice(*found)].strip() and not draft.text[slice(*found)].strip():
            draft.note("left out", "mention inside a tag", what)
        else:
            return [found]
        return []

    def _add_entity(self, mention: Element, label: str) -> None:
        mention_id = self._id(mention)
        parts, head = self._parts(mention, mention_id), mention.find("nom_head")
        heads = self._parts(head, f"head of {mention_id}") if parts and head is not None else []
        entity = DraftMention(mention_id, parts, label.upper(), heads[0] if heads else None)
        self._draft.entities.append(entity)

    def _add_trigger(self, mention: Element) -> None:
        draft, mention_id, trigger = self._draft, self._id(mention), mention.find("trigger")
        if trigger is None:
            raise InputError(f"{draft.origin}: {describe(mention)} has no <trigger>. Add it.")
        realis = mention.get("realis", "").lower()
        draft.triggers.append(
            DraftMention(
                mention_id,
                self._parts(trigger, mention_id),
                subtype_label(mention.get("type", ""), mention.get("subtype", "")),
                realis=realis if realis in REALIS_VALUES else None,
            )
        )
        for argument in (
            mention.iterfind("em_arg") if "event_arguments" in draft.meta["layers"] else ()
        ):
            key = "filler_id" if "filler_id" in argument.attrib else "entity_mention_id"
            role, filler = argument.get("role", "").title(), self._id(argument, key)
            draft.arguments.append(DraftArgument(mention_id, role, entity_id=filler))
