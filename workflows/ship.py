"""Move a trained English pipeline into the package, or write the shipped one out whole."""

import shutil
from pathlib import Path

import srsly
import typer
from thinc.api import Config

import spacy_eventcoref
from spacy_eventcoref import loading
from spacy_eventcoref.doc.layers import LAYERS

CREDITS = Path(__file__).parents[1] / "assets" / "credits.json"
WITH_WEIGHTS = ("eventcoref_encoder", *LAYERS, "joint_mln")
WITHOUT_WEIGHTS = ("eventcoref_sentences",)

app = typer.Typer(add_completion=False)


@app.command()
def install(pipeline: Path, base: str = "en_core_web_md", name: str = "en") -> None:
    """Replace the weights of a shipped model with those of PIPELINE."""
    shipped = loading.SHIPPED / name
    config = Config().from_disk(pipeline / "config.cfg")
    ours = [part for part in config["nlp"]["pipeline"] if part in WITH_WEIGHTS + WITHOUT_WEIGHTS]
    shutil.rmtree(shipped, ignore_errors=True)
    for part in set(ours) & set(WITH_WEIGHTS):
        shutil.copytree(pipeline / part, shipped / part)
    # A folder that was trained into twice still holds the earlier encoder.
    states = b"".join(path.read_bytes() for path in shipped.glob("*/model.msgpack"))
    for encoder in shipped.glob("*/encoder-*.msgpack"):
        if encoder.name.encode() not in states:
            encoder.unlink()
    manifest = {
        "format_version": loading.SHIPPED_FORMAT_VERSION,
        "base": base,
        "batch_size": config["nlp"]["batch_size"],
        "meta": {
            "name": "eventcoref" + name.removeprefix("en"),
            "version": "0.1.0",
            "description": "Events, their participants and event coreference in English news.",
            "author": "The spacy-eventcoref authors",
            "email": "",
            "url": "",
            "performance": {},
            "sources": srsly.read_json(CREDITS),
        },
        "components": {part: config["components"][part] for part in ours},
    }
    srsly.write_json(shipped / loading.MANIFEST, manifest)


@app.command()
def export(folder: Path) -> None:
    """Save the shipped model as an ordinary pipeline, which a config can name as a `source`."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    spacy_eventcoref.load("en").to_disk(folder)


if __name__ == "__main__":
    app()
