"""Find or download public corpora, and convert those that changed."""

import json
from pathlib import Path
from typing import Annotated, Final

import typer
from spacy.tokens import DocBin

import spacy_eventcoref
from spacy_eventcoref.cache import checksums
from spacy_eventcoref.cli.reporting import tell
from spacy_eventcoref.formats import ReadReport, read_corpus
from spacy_eventcoref.formats.names import FORMATS

from .script import run
from .sources import CORPORA, locate

MANIFEST_VERSION: Final = 1

_PACKAGE = Path(spacy_eventcoref.__file__).parent


def main(
    names: Annotated[list[str], typer.Argument(help=f"Any of: {', '.join(CORPORA)}.")],
    output: Annotated[Path, typer.Option(help="Where the .spacy files go.")] = Path("corpus"),
    downloads: Annotated[Path, typer.Option(help="Where downloads go.")] = Path("downloads"),
) -> None:
    """Write OUTPUT/NAME-SPLIT.spacy for each corpus, from EVENTCOREF_DATA or its public source."""
    if unknown := [name for name in names if name not in CORPORA]:
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(CORPORA)}.")
    output.mkdir(parents=True, exist_ok=True)
    for name in names:
        _prepare(name, locate(CORPORA[name], downloads), output)


def _prepare(name: str, source: Path, output: Path) -> None:
    targets = {split: output / f"{name}-{split}.spacy" for split in CORPORA[name].splits}
    readers = [*_PACKAGE.glob("formats/*.py"), *_PACKAGE.glob("doc/*.py")]
    inputs = {
        "format_version": MANIFEST_VERSION,
        "sources": checksums(source.rglob("*"), source),
        "readers": checksums(readers, _PACKAGE),
    }

    def manifest() -> bytes:
        outputs = checksums(targets.values(), output)
        return json.dumps({**inputs, "outputs": outputs}, indent=1).encode()

    manifest_path = output / f"{name}.manifest.json"
    if manifest_path.is_file() and manifest_path.read_bytes() == manifest():
        tell(f"{name}: up to date.")
        return
    for split, target in targets.items():
        report = ReadReport()
        part = split if FORMATS[name].has_splits else None
        docs = read_corpus(name, source, split=part, skip_misaligned=True, report=report)
        DocBin(docs=docs).to_disk(target)
        tell("\n".join([f"{target}: {report.sizes()}", *report.lines()]))
    # Written last: after an interruption the checksums differ, and the corpus is converted again.
    manifest_path.write_bytes(manifest())


if __name__ == "__main__":
    run(main)
