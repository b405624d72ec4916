"""Load the shipped English model, or a pipeline of your own."""

from pathlib import Path
from typing import Any, Final

import spacy
import srsly
from spacy.language import Language

from . import factories  # noqa: F401  (a source checkout has no entry points)
from .errors import EventCorefError, ModelError, check_version
from .hub import base_pipeline
from .pipeline.encoder import TokenEncoder

SHIPPED_FORMAT_VERSION: Final = 1
SHIPPED: Final = Path(__file__).parent / "models"
MANIFEST: Final = "manifest.json"


def load(name: str | Path = "en", *, offline: bool = False) -> Language:
    """Load "en", the folder of a saved pipeline, or an installed pipeline package.

    The English model's base pipeline and encoder are downloaded once if they are not at hand.
    With `offline`, an error names the command to run instead.
    """
    if name == "en":
        return _load_shipped(SHIPPED / "en", offline)
    if not (Path(name, "config.cfg").is_file() or spacy.util.is_package(str(name))):
        raise ModelError(
            f"There is no model {str(name)!r}. Give 'en', the name of an installed pipeline, or a "
            "folder that holds config.cfg."
        )
    try:
        return spacy.load(Path(name) if Path(name).is_dir() else str(name))
    except EventCorefError:
        raise
    except Exception as error:  # Each of spaCy's file readers fails in its own way.
        reason = " ".join(str(error).split())[:300] or type(error).__name__
        raise ModelError(
            f"The model {name} is damaged, or needs a newer release or an extra that is not "
            f"installed: {reason}"
        ) from error


def _load_shipped(folder: Path, offline: bool) -> Language:
    """The package holds only our own components; they are added to the base pipeline."""
    manifest = srsly.read_json(folder / MANIFEST)
    check_version(manifest.get("format_version"), SHIPPED_FORMAT_VERSION, str(folder / MANIFEST))
    base = base_pipeline(manifest["base"], offline=offline)
    nlp = spacy.load(base, exclude=["senter"], disable=["ner"])
    for name, config in manifest["components"].items():
        settings = {key: value for key, value in config.items() if key != "factory"}
        first = True if config["factory"] == "eventcoref_sentences" else None
        component: Any = nlp.add_pipe(config["factory"], name, config=settings, first=first)
        if isinstance(component, TokenEncoder):
            component.fetch(offline=offline)
        elif hasattr(component, "from_disk"):
            component.from_disk(folder / name)
    nlp.meta.update(manifest["meta"])
    nlp.batch_size = manifest["batch_size"]
    return nlp
