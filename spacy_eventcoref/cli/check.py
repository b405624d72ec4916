"""`eventcoref check`: what a corpus holds, and what is inconsistent in it."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..doc.layers import LAYERS

if TYPE_CHECKING:
    from ..formats.checking import CorpusSummary

_LABELS_SHOWN = 40
_PLACES_SHOWN = 3
_LONGEST_SIZE_SHOWN = 10


def check(
    corpora: Annotated[
        list[Path], typer.Argument(help="One .spacy file, or several to look for shared texts too.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON, with every label and place.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if anything is inconsistent.")
    ] = False,
) -> None:
    """Show a corpus's layers, labels, chain sizes and inconsistencies."""
    from spacy.vocab import Vocab

    from ..formats.checking import check_corpus
    from ..formats.files import read_docs

    vocab = Vocab()
    summaries = check_corpus((str(p), read_docs(p, vocab)) for p in dict.fromkeys(corpora))
    if as_json:
        plain = {file: vars(summary) for file, summary in summaries.items()}
        typer.echo(json.dumps(plain, ensure_ascii=False, indent=2))
    else:
        typer.echo("\n\n".join("\n".join(_lines(*item)) for item in summaries.items()))
    if strict and any(summary.inconsistencies for summary in summaries.values()):
        raise typer.Exit(1)


def _lines(file: str, summary: "CorpusSummary") -> Iterator[str]:
    yield f"{file}: {summary.documents:,} documents, {summary.tokens:,} tokens"
    yield "\nLayers (documents that annotate them)"
    for layer in LAYERS:
        partial = summary.partial_layers[layer]
        yield _row(summary.layers[layer], layer + (f" (partial in {partial:,})" if partial else ""))
    for kind, counts in summary.labels.items():
        yield f"\nLabels of {kind} ({counts.total():,})"
        for label, count in counts.most_common(_LABELS_SHOWN):
            yield _row(count, label or "(none)")
        if len(counts) > _LABELS_SHOWN:
            yield f"{'':10}and {len(counts) - _LABELS_SHOWN} rarer labels; --json lists them"
    for name, sizes in summary.chain_sizes.items():
        yield f"\nChains of {name} by their number of mentions"
        capped = Counter(min(size, _LONGEST_SIZE_SHOWN) for size in sizes.elements())
        for size, count in sorted(capped.items()):
            is_open = size == _LONGEST_SIZE_SHOWN < max(sizes)
            yield _row(count, f"of {size} to {max(sizes)}" if is_open else f"of {size}")
    yield "\nInconsistencies" if summary.inconsistencies else "\nNo inconsistencies"
    for kind, places in summary.inconsistencies.items():
        yield _row(len(places), kind)
        yield from (f"{'':14}{place}" for place in places[:_PLACES_SHOWN])


def _row(count: int, text: str) -> str:
    return f"{count:8,}  {text}"
