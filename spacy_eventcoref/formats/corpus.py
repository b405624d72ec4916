"""Read a corpus in any format into Docs."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

import spacy
from spacy.tokens import Doc

from ..doc.building import build_doc
from ..doc.drafts import Draft
from ..doc.findings import register_extensions
from ..errors import EventCorefError, InputError
from .names import FORMATS
from .report import ReadReport
from .source import SPLITS, Source


def read_corpus(
    format: str,
    source: Path | str,
    *,
    split: str | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    skip_misaligned: bool = False,
    report: ReadReport | None = None,
    **options: object,
) -> list[Doc]:
    """Read the file or folder `source`. `options` are those of the format.

    A span whose offsets miss its text is an error unless `skip_misaligned` is set. Pass a `report`
    to learn what was repaired or left out; without one, anything left out gives a warning.
    """
    reader = _reader(format, split, options)
    if not Path(source).exists():
        raise InputError(f"{source} does not exist. Check the path.")
    lang = lang or FORMATS[format].lang
    try:
        vocab = spacy.vocab.create_vocab(lang, spacy.util.get_lang_class(lang).Defaults)
    except ImportError:
        raise EventCorefError(f"spaCy has no language {lang!r}. Use a code such as en.") from None
    register_extensions()
    tally = ReadReport() if report is None else report
    docs: list[Doc] = []
    origins: dict[str, str] = {}
    for draft in reader(Source(Path(source), split, lang, encoding), **options):
        docs.append(build_doc(vocab, draft))
        _check(draft, origins, skip_misaligned)
        tally.add(docs[-1], draft.notes)
    if not docs:
        which = f"no {split} document" if split else "no document"
        raise InputError(f"{source} holds {which} in the format {format}. Check the path.")
    if report is None and (losses := tally.lines(outcomes=("left out", "not aligned"))):
        warnings.warn("\n".join([f"While reading {source}:", *losses]), stacklevel=2)
    return docs


def _reader(
    format: str, split: str | None, options: dict[str, object]
) -> Callable[..., Iterator[Draft]]:
    if format not in FORMATS:
        raise EventCorefError(f"Unknown format {format!r}. Use one of {', '.join(FORMATS)}.")
    if split not in (None, *SPLITS):
        raise EventCorefError(f"Unknown split {split!r}. Use one of {', '.join(SPLITS)}.")
    if split and not FORMATS[format].has_splits:
        raise EventCorefError(f"The format {format} has no splits. Convert each part by itself.")
    module = import_module(f".{FORMATS[format].module or format}", __package__)
    reader: Callable[..., Iterator[Draft]] = module.read
    for name in sorted(options.keys() - list(inspect.signature(reader).parameters)[1:]):
        raise EventCorefError(f"The format {format} has no option {name!r}. Leave it out.")
    return reader


def _check(draft: Draft, origins: dict[str, str], skip_misaligned: bool) -> None:
    doc_id = draft.meta["id"]
    if doc_id in origins:
        raise InputError(
            f"The document id {doc_id!r} occurs in {origins[doc_id]} and again in {draft.origin}. "
            "Remove or rename one of them."
        )
    origins[doc_id] = draft.origin
    misaligned = [note for note in draft.notes if note.outcome == "not aligned"]
    if misaligned and not skip_misaligned:
        others = f" ({len(misaligned) - 1} more in this document)" if misaligned[1:] else ""
        raise InputError(
            f"{misaligned[0].place}: {misaligned[0].reason}{others}. Correct the offsets, or "
            "leave such spans out with --skip-misaligned."
        )
