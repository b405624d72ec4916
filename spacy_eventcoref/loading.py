"""Load a shipped model, or a pipeline of your own."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final, TypeAlias

import spacy
import srsly
from spacy.language import Language
from spacy.util import dict_to_dot, dot_to_dict
from spacy.vocab import Vocab
from thinc.api import Config

from . import factories  # noqa: F401  (a source checkout has no entry points)
from .errors import EventCorefError, ModelError, check_version
from .hub import base_pipeline
from .pipeline.encoder import NetworkEncoder, TokenEncoder

SHIPPED_FORMAT_VERSION: Final = 1
SHIPPED: Final = Path(__file__).parent / "models"
SHIPPED_NAMES: Final = ("en", "en_trf", "zh")
MANIFEST: Final = "manifest.json"

_SPACY_OPTIONS = ("vocab", "disable", "enable", "exclude", "config")
_READING_PLAIN_TEXT: Final[dict[str, Any]] = {
    "nlp.tokenizer": {"@tokenizers": "eventcoref.Tokenizer.v1"},
    "components.tok2vec.factory": "eventcoref_tok2vec",
    "components.parser.factory": "eventcoref_parser",
}
_Names: TypeAlias = str | Iterable[str]


def load(name: str | Path = "en", *, offline: bool = False, **options: Any) -> Language:
    """Load "en", "en_trf" or "zh", a saved pipeline's folder, or an installed pipeline package.

    A shipped model's base pipeline and encoder are downloaded once if they are not at hand.
    With `offline`, an error names the command to run instead. `options` are those of `spacy.load`,
    which calls this function for the name "spacy_eventcoref".
    """
    for option in sorted(options.keys() - _SPACY_OPTIONS):
        raise TypeError(f"load() got an unexpected keyword argument {option!r}")
    if name in (*SHIPPED_NAMES, __package__):
        return _load_shipped(SHIPPED / ("en" if name == __package__ else name), offline, **options)
    if not (Path(name, "config.cfg").is_file() or spacy.util.is_package(str(name))):
        raise ModelError(
            f"There is no model {str(name)!r}. Give 'en', 'en_trf', 'zh', the name of an "
            "installed pipeline, or a folder that holds config.cfg."
        )
    return _load_saved(Path(name) if Path(name).is_dir() else str(name), **options)


def load_base(
    name: str,
    config: Mapping[str, Any] | None = None,
    *,
    offline: bool = False,
    vocab: Vocab | bool = True,
    exclude: Iterable[str] = (),
) -> Language:
    """One of spaCy's pipelines, which tokenizes and parses the plain text."""
    if name.startswith("zh_") and find_spec("spacy_pkuseg") is None:
        raise ModelError(
            "The Chinese model needs its word segmenter. Run: pip install 'spacy-eventcoref[zh]'"
        )
    overrides = _READING_PLAIN_TEXT | dict_to_dot(dict(config or {}), for_overrides=True)
    folder = base_pipeline(name, offline=offline)
    return _load_saved(
        folder, vocab=vocab, exclude=["senter", *exclude], config=dot_to_dict(overrides)
    )


def _load_saved(name: str | Path, **options: Any) -> Language:
    try:
        return spacy.load(name, **options)
    except EventCorefError:
        raise
    except Exception as error:  # Each of spaCy's file readers fails in its own way.
        reason = " ".join(str(error).split())[:300] or type(error).__name__
        raise ModelError(
            f"The model {name} is damaged, or needs a newer release or an extra that is not "
            f"installed: {reason}"
        ) from error


def _load_shipped(
    folder: Path,
    offline: bool,
    *,
    vocab: Vocab | bool = True,
    disable: _Names = (),
    enable: _Names = (),
    exclude: _Names = (),
    config: Mapping[str, Any] | None = None,
) -> Language:
    """The package holds only our own components; they are added to the base pipeline."""
    manifest = srsly.read_json(folder / MANIFEST)
    check_version(manifest.get("format_version"), SHIPPED_FORMAT_VERSION, str(folder / MANIFEST))
    disabled, enabled, excluded = (
        [x] if isinstance(x, str) else [*x] for x in (disable, enable, exclude)
    )
    overrides = dot_to_dict(dict_to_dot(dict(config or {}), for_overrides=True))
    ours = {name: overrides.get("components", {}).pop(name, {}) for name in manifest["components"]}
    nlp = load_base(manifest["base"], overrides, offline=offline, vocab=vocab, exclude=excluded)
    for name, saved in manifest["components"].items():
        if name not in excluded:
            _add(nlp, name, Config(saved).merge(ours[name]), folder / name, offline)
    for name in nlp.pipe_names:
        if name in disabled or (name not in enabled if enabled else name == "ner"):
            nlp.disable_pipe(name)
    sources = [*manifest["meta"]["sources"], *nlp.meta.get("sources", ())]
    nlp.meta.update(manifest["meta"], sources=sources)
    nlp.batch_size = overrides.get("nlp", {}).get("batch_size", manifest["batch_size"])
    return nlp


def _add(nlp: Language, name: str, config: Config, folder: Path, offline: bool) -> None:
    factory = config.pop("factory")
    first = True if factory == "eventcoref_sentences" else None
    component: Any = nlp.add_pipe(factory, name, config=config, first=first)
    if hasattr(component, "from_disk") and not isinstance(component, TokenEncoder):
        component.from_disk(folder)
    if isinstance(component, TokenEncoder | NetworkEncoder):
        component.fetch(offline=offline)
