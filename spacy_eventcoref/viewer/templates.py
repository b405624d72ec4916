"""The macros, styles and scripts that the pages are made of."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any, Final

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from . import wording

CLOSING: Final = "</main>\n</body>\n</html>\n"


def page_opening(title: str, kind: str) -> str:
    """Up to the start of the content. `kind` names the page's own style and script."""
    style, script = (_asset(f"finder.{x}") + _asset(f"{kind}.{x}") for x in ("css", "js"))
    policy = f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
    return str(macros().opening(title, policy, Markup(style), Markup(script), kind))


@cache
def macros() -> Any:
    templates = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.from_string(_asset("page.html"), {"wording": wording}).module


def _asset(name: str) -> str:
    return files("spacy_eventcoref.viewer").joinpath(name).read_text(encoding="utf-8")


def _hash(content: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}"
