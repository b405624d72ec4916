"""Score a CoNLL-2012, CorefUD or TBF response against its key."""

import re
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from ..errors import InputError
from ..formats import conll_syntax, tbf_syntax
from ..formats.files import read_text, split_lines
from ..formats.tbf_syntax import TbfDocument
from ..metrics import kbp
from ..metrics.coreference import CoreferenceCounts, count_coreference
from .chained import Chained, conll_documents, corefud_documents

_MARKERS = {
    "conll": conll_syntax.BEGIN_MARKER,
    "tbf": tbf_syntax.BEGIN_MARKER,
    "corefud": r"\d+(\t[^\t\n]+){9}\s*$",
}
_FORMAT_NAMES = {"conll": "CoNLL-2012", "tbf": "TBF", "corefud": "CorefUD"}
_NAMES_SHOWN = 3
_LONGEST_MENTION = 100_000

_Document = TypeVar("_Document", Chained, TbfDocument)


def score_files(
    key: Path,
    response: Path,
    *,
    offsets: str = "auto",
    attributes: str = "type",
    min_overlap: float = 1.0,
) -> dict[str, Any]:
    """The coreference scores, with `format`, `documents`, `warnings` and, for TBF, `nuggets`."""
    key_text, response_text = ("\n".join(split_lines(read_text(x))) for x in (key, response))
    kind = _format_of(key_text, key)
    if response_text.strip() and (response_kind := _format_of(response_text, response)) != kind:
        raise InputError(
            f"{key} is {_FORMAT_NAMES[kind]}, but {response} is {_FORMAT_NAMES[response_kind]}. "
            "Give two files of the same format."
        )
    files = _Files(key, response)
    if kind == "tbf":
        scores = _score_tbf(key_text, response_text, files, offsets, attributes, min_overlap)
    else:
        parse = conll_documents if kind == "conll" else corefud_documents
        scores = _score_chains(parse(key_text, key), parse(response_text, response), files)
    return {**scores, "format": kind, "warnings": files.warnings}


class _Files:
    """The two files, and what the user should know about them."""

    def __init__(self, key: Path, response: Path) -> None:
        self.key = key
        self.response = response
        self.warnings: list[str] = []

    def pair(
        self, key: Mapping[str, _Document], response: Mapping[str, _Document]
    ) -> list[tuple[_Document, _Document | None]]:
        """Each key document with its response. As in the official scorers, the key decides."""
        missing = [name for name in key if name not in response]
        extra = [name for name in response if name not in key]
        if extra and len(missing) == len(key):
            raise InputError(
                f"{self.response} and {self.key} have no document in common: one has "
                f"{_some(extra)}, the other {_some(missing)}. Use the same document ids."
            )
        if missing:
            self.warnings.append(f"{self.response} lacks {_some(missing)}: scored as empty.")
        if extra:
            self.warnings.append(f"{self.key} lacks {_some(extra)}: not scored.")
        return [(document, response.get(name)) for name, document in key.items()]


def _some(names: list[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(map(repr, names[:_NAMES_SHOWN])) + (f" and {rest} more" if rest > 0 else "")


def _format_of(text: str, path: Path) -> str:
    for kind, marker in _MARKERS.items():
        if re.search(f"^[ \t]*{marker}", text, re.MULTILINE):
            return kind
    raise InputError(
        f"{path} is neither CoNLL-2012 nor TBF nor CorefUD. Start each document with "
        f"'{_MARKERS['conll']} (NAME); part 000' or '{_MARKERS['tbf']} ID', or give the ten "
        "columns of CoNLL-U."
    )


def _score_chains(
    key: Mapping[str, Chained], response: Mapping[str, Chained], files: _Files
) -> dict[str, Any]:
    total = CoreferenceCounts()
    for gold, found in files.pair(key, response):
        found_chains = []
        if found is not None:
            if found.tokens != gold.tokens:
                files.warnings.append(
                    f"{files.response}:{found.line}: document {found.name!r} has {found.tokens} "
                    f"tokens, but {gold.tokens} in the key. Mentions are compared by position, so "
                    "check the tokenisation."
                )
            found_chains = found.distinct_chains(files.response, files.warnings)
        total += count_coreference(gold.distinct_chains(files.key, files.warnings), found_chains)
    if not any(document.chains for document in key.values()):
        files.warnings.append(f"{files.key} marks no mention. Is it the key?")
    return {**total.scores(), "documents": len(key)}


def _score_tbf(
    key_text: str,
    response_text: str,
    files: _Files,
    offsets: str,
    attributes: str,
    min_overlap: float,
) -> dict[str, Any]:
    key, response = (
        {document.id: document for document in tbf_syntax.parse_tbf(text, str(path))}
        for text, path in ((key_text, files.key), (response_text, files.response))
    )
    if offsets == "auto":
        offsets = _guess_offsets(key, response, files)
    pairs = [
        (_nuggets(gold, offsets, files.key), _nuggets(found, offsets, files.response))
        for gold, found in files.pair(key, response)
    ]
    skipped = sum(len(found) for gold, found in pairs if not gold)
    if skipped:
        files.warnings.append(
            f"{skipped} mention(s) of {files.response} are in documents with no gold mention. "
            "As in the official scorer, they count against coreference but not nugget scores."
        )
    counts = (kbp.count_nugget_coreference(*pair, attributes, min_overlap) for pair in pairs)
    nuggets = {
        name: kbp.nugget_scores(kbp.count_nuggets(*pair, name) for pair in pairs)
        for name in kbp.ATTRIBUTES
    }
    scores = sum(counts, CoreferenceCounts()).scores()
    return {**scores, "nuggets": nuggets, "offsets": offsets, "documents": len(key)}


def _guess_offsets(
    key: Mapping[str, TbfDocument], response: Mapping[str, TbfDocument], files: _Files
) -> str:
    """Bare token numbers can look like a range, but in a file of them most spans do not."""
    in_key, in_response = (
        [m.character_ranges() is not None for document in side.values() for m in document.mentions]
        for side in (key, response)
    )
    if in_key and in_response and all(in_response) and not any(in_key) and _has_named_tokens(key):
        raise InputError(
            f"{files.key} has token ids, but {files.response} has character offsets. "
            "Write both in the same way."
        )
    deciding = in_key or in_response
    return "characters" if 2 * sum(deciding) >= len(deciding) else "tokens"


def _has_named_tokens(documents: Mapping[str, TbfDocument]) -> bool:
    return any(m.span[0].isalpha() for document in documents.values() for m in document.mentions)


def _nuggets(document: TbfDocument | None, offsets: str, path: Path) -> list[kbp.Nugget]:
    if document is None:
        return []
    chain_of = {member: number for number, chain in enumerate(document.chains) for member in chain}
    return [
        kbp.Nugget(_positions(m, offsets, path), m.type, m.realis, chain_of.get(m.id, m.id))
        for m in document.mentions
    ]


def _positions(mention: tbf_syntax.TbfMention, offsets: str, path: Path) -> frozenset[Hashable]:
    if offsets == "tokens":
        return frozenset(mention.token_ids())
    ranges = mention.character_ranges()
    if ranges is None or sum(end - start for start, end in ranges) > _LONGEST_MENTION:
        raise InputError(
            f"{path}:{mention.line}: {mention.span!r} is not the character offsets of a mention. "
            "Write 'start,end' with the end exclusive, or use --offsets tokens for token ids."
        )
    return frozenset(position for start, end in ranges for position in range(start, end))
