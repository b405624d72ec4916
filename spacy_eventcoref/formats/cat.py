"""The XML of the CAT annotation tool, which ECB+ and MEANTIME share."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..doc.drafts import Range
from ..errors import InputError
from .layout import detokenize
from .source import Source
from .xml_files import attribute, describe, number, read_xml


class CatFile:
    """One document: its text, its markables by id, and the relations between them."""

    def __init__(self, source: Source, path: Path) -> None:
        self.path = path
        self._root = read_xml(source, path)
        if self._root.find("Markables") is None:
            raise InputError(f"{path} has no <Markables>. Is it a file of this corpus?")
        self._tokens = self._root.findall("token")
        self._index = {attribute(t, "t_id", path): i for i, t in enumerate(self._tokens)}
        sentences: dict[int, list[str]] = {}
        for token in self._tokens:
            sentences.setdefault(number(token, "sentence", path), []).append(token.text or "")
        self.layout = detokenize(list(sentences.values()))
        self.sentences = dict(zip(sentences, self.layout.sentences, strict=True))
        self.markables = {attribute(m, "m_id", path): m for m in self._root.iterfind("Markables/*")}

    def anchors(self, markable: Element) -> list[int]:
        """The markable's words. One without any is an instance, which mentions refer to."""
        ids = [attribute(anchor, "t_id", self.path) for anchor in markable.iterfind("token_anchor")]
        for missing in set(ids) - self._index.keys():
            raise InputError(
                f"{self.path}: {describe(markable)} points at token {missing}, which does not "
                "exist. Correct its token_anchor."
            )
        return sorted(self._index[token_id] for token_id in ids)

    def sentence_of(self, word: int) -> int:
        return number(self._tokens[word], "sentence", self.path)

    def stretches(self, numbers: list[int]) -> list[list[int]]:
        return [list(self.sentences[n]) for n in sorted(set(numbers) & self.sentences.keys())]

    def parts(self, markable: Element) -> list[Range]:
        return self.layout.parts(self.anchors(markable))

    def relations(self, tag: str) -> Iterator[tuple[Element, list[str], str]]:
        """Each relation with the ids of its sources and of its target."""
        for relation in self._root.iterfind(f"Relations/{tag}"):
            sources = [attribute(s, "m_id", self.path) for s in relation.iterfind("source")]
            target = relation.find("target")
            yield relation, sources, "" if target is None else target.get("m_id", "")
