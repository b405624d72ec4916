"""The chains of a CoNLL-2012 or CorefUD file, as its scorer needs them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..formats.conll_syntax import parse_conll


@dataclass(frozen=True)
class Chained:
    """One document. A mention is whatever names its tokens."""

    name: str
    line: int
    tokens: int
    chains: Sequence[Sequence[Hashable]]
    overlap_lines: Sequence[int] = ()

    def distinct_chains(self, path: Path, warnings: list[str]) -> list[set[Hashable]]:
        """A repeated span stays in the first of its chains."""
        seen: set[Hashable] = set()
        chains = []
        for chain in self.chains:
            chains.append(set(chain) - seen)
            seen.update(chain)
        repeats = sum(map(len, self.chains)) - len(seen)
        if repeats:
            warnings.append(
                f"{path}:{self.line}: document {self.name!r} repeats {repeats} span(s). "
                "Each counts once, in the first of its chains."
            )
        warnings.extend(
            f"{path}:{line}: one mention ends and another of its chain starts on this word, and so "
            "they are scored. The official scorer reads a one-word mention inside a long one."
            for line in self.overlap_lines
        )
        return chains


def conll_documents(text: str, path: Path) -> dict[str, Chained]:
    return {
        f"{d.name} part {d.part}": Chained(
            d.name, d.line, sum(map(len, d.sentences)), d.chains, d.overlap_lines
        )
        for d in parse_conll(text, str(path))
    }


def corefud_documents(text: str, path: Path) -> dict[str, Chained]:
    # These import spaCy, which the other formats need not wait for.
    from ..formats.conllu import parse_conllu
    from ..formats.corefud import chains_by_position

    documents: dict[str, Chained] = {}
    for number, document in enumerate(parse_conllu(path, text.split("\n")), start=1):
        name = document.comments[0].get("newdoc id") or f"number {number}"
        nodes = [node for sentence in document.sentences for node in sentence]
        if name in documents:
            raise InputError(
                f"{path}:{nodes[0].line}: document {name!r} occurs twice. Give each its own id."
            )
        words = sum(bool(node.word) for node in nodes)
        documents[name] = Chained(name, nodes[0].line, words, chains_by_position(path, document))
    return documents
