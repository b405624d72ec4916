"""ACE 2005 in English, Chinese and Arabic: ID.apf.xml with ID.sgm beside it."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..doc.drafts import Draft, DraftArgument, DraftMention, Range
from ..doc.layers import LAYERS
from ..errors import EventCorefError, InputError
from .ace_text import AceText, without_tags
from .kbp_labels import subtype_label
from .quotes import best_version, locate
from .source import Source, beside, plain_name, shuffled
from .xml_files import attribute, describe, number, read_xml

_FOLDS = 5
_SUFFIX = ".apf.xml"
_FINAL_STAGES = ("timex2norm", "adj")
_GENRES = ("bc", "bn", "cts", "nw", "un", "wl")


def read(
    source: Source, *, heads: bool = False, body_only: bool = False, fold: int = 0
) -> Iterator[Draft]:
    """Of five random parts, part `fold` is test, the next is dev, and the others are train.

    `heads` reduces entity mentions to their heads. `body_only` leaves out what precedes <TEXT>.
    """
    if not 0 <= fold < _FOLDS:
        raise EventCorefError(f"There is no fold {fold}. Use 0 to {_FOLDS - 1}.")
    documents: dict[str, Path] = {}
    for path in sorted(source.in_language(source.files(f"*{_SUFFIX}")), key=_stage):
        documents.setdefault(plain_name(path).removesuffix(_SUFFIX), path)
    parts = {doc_id: (n - fold) % _FOLDS for n, doc_id in enumerate(shuffled(documents))}
    for doc_id, path in sorted(documents.items()):
        if source.wants({0: "test", 1: "dev"}.get(parts[doc_id], "train")):
            yield _Document(source, path, doc_id, body_only).draft(heads)


def _stage(path: Path) -> int:
    """A document occurs once for each stage of annotation; the last stage sorts first."""
    name = path.parent.name
    return _FINAL_STAGES.index(name) if name in _FINAL_STAGES else len(_FINAL_STAGES)


class _Document:
    def __init__(self, source: Source, path: Path, doc_id: str, body_only: bool) -> None:
        self._root = read_xml(source, path)
        if self._root.find("document") is None:
            raise InputError(f"{path} has no <document>. Is it an ACE annotation file?")
        sgm = source.text(beside(path, f"{doc_id}.sgm"))
        quotes = [(_extent(seq, path), seq.text or "") for seq in self._root.iter("charseq")]
        self._text = AceText(best_version([sgm], quotes, without_tags), source.lang)
        self._draft = Draft(
            str(path),
            self._text.text,
            {"id": doc_id, "source": "ace", "layers": list(LAYERS), **self._text.describe()},
        )
        if genre := next((name for name in reversed(path.parts) if name in _GENRES), None):
            self._draft.meta["genre"] = genre
        self._start = self._text.body_start() if body_only else 0
        if self._start:
            self._draft.meta["sentences"] = [[self._start, len(self._text.text)]]

    def draft(self, heads: bool) -> Draft:
        for kind in ("entity", "value", "timex2"):
            for entity in self._root.iterfind(f"document/{kind}"):
                label = "TIME" if kind == "timex2" else entity.get("TYPE", "")
                mentions = [self._entity(m, label, heads) for m in entity.iter(f"{kind}_mention")]
                self._draft.entities += mentions
                self._draft.entity_chains.append([mention.id for mention in mentions])
        for event in self._root.iterfind("document/event"):
            triggers = [self._trigger(event, m) for m in event.iterfind("event_mention")]
            self._draft.triggers += triggers
            self._draft.event_chains.append([trigger.id for trigger in triggers])
        return self._draft

    def _parts(self, mention: Element, child: str) -> list[Range]:
        draft, sequence = self._draft, mention.find(f"{child}/charseq")
        if sequence is None:
            raise InputError(f"{draft.origin}: {describe(mention)} has no <{child}>. Add it.")
        what = f"{child} of {mention.get('ID')}"
        extent = _extent(sequence, draft.origin)
        found = locate(draft, self._text.counted, extent, sequence.text, what)
        if found is None:
            return []
        if self._text.extent(*found)[0] < self._start:
            draft.note("left out", "mention before the body", what)
            return []
        return [self._text.extent(*found)]

    def _entity(self, mention: Element, label: str, heads: bool) -> DraftMention:
        has_head = mention.find("head") is not None
        parts = self._parts(mention, "head" if heads and has_head else "extent")
        head = parts and has_head and (parts if heads else self._parts(mention, "head"))
        mention_id = attribute(mention, "ID", self._draft.origin)
        return DraftMention(mention_id, parts, label, head[0] if head else None)

    def _trigger(self, event: Element, mention: Element) -> DraftMention:
        origin = self._draft.origin
        mention_id = attribute(mention, "ID", origin)
        for argument in mention.iterfind("event_mention_argument"):
            role, filler = attribute(argument, "ROLE", origin), attribute(argument, "REFID", origin)
            self._draft.arguments.append(DraftArgument(mention_id, role, entity_id=filler))
        return DraftMention(
            mention_id,
            self._parts(mention, "anchor"),
            subtype_label(event.get("TYPE", ""), event.get("SUBTYPE", "")),
            realis=_realis(event),
            negated={"Negative": True, "Positive": False}.get(event.get("POLARITY", "")),
        )


def _extent(sequence: Element, origin: object) -> Range:
    return number(sequence, "START", origin), number(sequence, "END", origin) + 1


def _realis(event: Element) -> str | None:
    if event.get("GENERICITY") == "Generic":
        return "generic"
    if "MODALITY" not in event.attrib:
        return None
    is_fact = event.get("MODALITY") == "Asserted" and event.get("POLARITY") != "Negative"
    return "actual" if is_fact and event.get("TENSE") != "Future" else "other"
