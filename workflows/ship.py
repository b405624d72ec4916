"""Move a trained pipeline into the package, or write the shipped one out whole."""

import shutil
from pathlib import Path

import srsly
import typer
from thinc.api import Config

import spacy_eventcoref
from spacy_eventcoref import loading
from spacy_eventcoref.doc.layers import LAYERS

ASSETS = Path(__file__).parents[1] / "assets"
LANGUAGES = {
    "en": ("English", "en_core_web_md", "credits.json"),
    "zh": ("Chinese", "zh_core_web_sm", "credits-zh.json"),
}
WITH_WEIGHTS = ("eventcoref_encoder", *LAYERS, "joint_mln")
WITHOUT_WEIGHTS = ("eventcoref_sentences",)

app = typer.Typer(add_completion=False)


@app.command()
def install(pipeline: Path, base: str | None = None, name: str = "en") -> None:
    """Replace the weights of a shipped model with those of PIPELINE."""
    shipped = loading.SHIPPED / name
    config = Config().from_disk(pipeline / "config.cfg")
    lang = config["nlp"]["lang"]
    language, usual_base, credits = LANGUAGES[lang]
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
        "base": base or usual_base,
        "batch_size": config["nlp"]["batch_size"],
        "meta": {
            "name": "eventcoref" + name.removeprefix(lang),
            "version": "0.1.0",
            "description": f"Events, their participants and event coreference in {language} news.",
            "author": "The spacy-eventcoref authors",
            "email": "",
            "url": "",
            "performance": {},
            "sources": srsly.read_json(ASSETS / credits),
        },
        "components": {part: config["components"][part] for part in ours},
    }
    srsly.write_json(shipped / loading.MANIFEST, manifest)


@app.command()
def export(folder: Path) -> None:
    """Save the shipped model as an ordinary pipeline, which a config can name as a `source`."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    spacy_eventcoref.load("en").to_disk(folder)


@app.command("base")
def export_base(name: str, folder: Path) -> None:
    """Save one of spaCy's pipelines as the shipped models run it, for a config's `paths.base`."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    loading.load_base(name, exclude=["ner"]).to_disk(folder)


if __name__ == "__main__":
    app()
