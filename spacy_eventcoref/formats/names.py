"""The formats that can be read. Each has a module with a `read` function."""

from typing import Final, NamedTuple


class Format(NamedTuple):
    has_splits: bool = True
    lang: str = "en"
    module: str = ""
    """Empty where the module has the format's name."""


FORMATS: Final = {
    "ace": Format(),
    "brat": Format(),
    "casie": Format(),
    "cec": Format(lang="zh"),
    "conll2012": Format(module="conll"),
    "corefud": Format(),
    "ecbplus": Format(),
    "ere": Format(),
    "geneva": Format(),
    "gum": Format(),
    "gvc": Format(),
    "jsonl": Format(),
    "kbp": Format(module="ere"),
    "maven-ere": Format(module="maven"),
    "meantime": Format(),
    "ontogum": Format(),
    "openboek": Format(lang="nl"),
    "tbf": Format(has_splits=False),
    "umr": Format(lang="zh"),
    "wikievents": Format(),
}
