"""`eventcoref package`."""

from pathlib import Path
from typing import Annotated

import typer

from .reporting import tell


def package(
    pipeline: Annotated[
        Path, typer.Argument(help="A taught or trained pipeline's folder.", exists=True)
    ],
    name: Annotated[str, typer.Option(help="The model is named LANG_NAME.")] = "eventcoref",
    version: Annotated[str | None, typer.Option(help="By default, the library's.")] = None,
    extra: Annotated[
        list[str] | None, typer.Option(help="An extra that the model needs, such as wordnet.")
    ] = None,
    output: Annotated[Path, typer.Option(help="Where the wheels go.")] = Path("packages"),
    check: Annotated[
        bool, typer.Option(help="Install and load the wheels in a clean environment.")
    ] = True,
    credits: Annotated[
        Path | None, typer.Option(help="A JSON list of the data's sources, for meta.", exists=True)
    ] = None,
) -> None:
    """Build two wheels that install with `pip install --find-links OUTPUT LANG_NAME`."""
    from ..formats.files import parse_json, read_text
    from ..training.packaging import Packager, package_meta

    meta = package_meta(pipeline, name, version, extra or [])
    if credits:
        known = meta.get("sources") or []
        listed = parse_json(read_text(credits), str(credits))
        meta["sources"] = [*known, *(source for source in listed if source not in known)]
    packager = Packager(output, tell)
    packager.build_library()
    typer.echo(packager.build_model(pipeline, meta))
    if check:
        packager.check_install(f"{meta['lang']}_{meta['name']}", meta["version"])
