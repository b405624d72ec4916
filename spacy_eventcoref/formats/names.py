"""The formats that can be read. Each has a module with a `read` function."""

from typing import Final, Literal, NamedTuple, TypeAlias

ExampleFormat: TypeAlias = Literal["jsonl", "brat", "labelstudio", "doccano"]
"""Those that can be written too."""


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
    "doccano": Format(),
    "ecbplus": Format(),
    "ere": Format(),
    "fewfc": Format(lang="zh"),
    "gap": Format(),
    "geneva": Format(),
    "gum": Format(),
    "gvc": Format(),
    "gvc-train": Format(module="gvc_train"),
    "hieve": Format(has_splits=False),
    "jsonl": Format(),
    "kbp": Format(module="ere"),
    "labelstudio": Format(),
    "m2e2": Format(has_splits=False),
    "maven-ere": Format(module="maven"),
    "meantime": Format(),
    "ontogum": Format(),
    "openboek": Format(lang="nl"),
    "qanom": Format(),
    "tbf": Format(has_splits=False),
    "timeset": Format(),
    "umr": Format(lang="zh"),
    "wikievents": Format(),
    "wikievents-train": Format(module="wikievents_train"),
}
