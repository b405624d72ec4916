"""Fit a whole pipeline from a config, with `spacy assemble`."""

import subprocess
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Final

from spacy.util import load_config
from thinc.api import Config

from ..doc.layers import LAYERS, NEEDS, Layer
from ..errors import InputError
from ..hub import base_pipeline

DEFAULT_CONFIG: Final = Path(__file__).with_name("custom.cfg")


def default_config(layers: Collection[Layer]) -> Config:
    """With a component for each of the layers that a corpus annotates and can support."""
    config = load_config(DEFAULT_CONFIG)
    wanted = [x for x in LAYERS if x in layers and set(NEEDS.get(x, ())) <= set(layers)]
    if not wanted:
        raise InputError("The corpus annotates no triggers or entities. See `eventcoref check`.")
    before = [x for x in config["nlp"]["pipeline"] if x not in (*LAYERS, "joint_mln")]
    config["nlp"]["pipeline"] = [*before, *wanted, *["joint_mln"] * ("event_coref" in wanted)]
    return config


def assemble(
    config: Path,
    output: Path,
    train: str,
    dev: str,
    *,
    cache: Path | None = None,
    seed: int = 0,
    network: Path | None = None,
) -> int:
    """The exit code. The base pipeline is fetched if need be."""
    paths = load_config(config).get("paths", {})
    if missing := [name for name in ("base", "train", "dev", "cache") if name not in paths]:
        raise InputError(
            f"{config} has no paths.{missing[0]}. Start from `eventcoref train --print-config`."
        )
    overrides = {
        "paths.base": base if Path(base := paths["base"]).is_dir() else base_pipeline(base),
        "paths.train": train,
        "paths.dev": dev,
        "paths.cache": cache or "null",
        "system.seed": seed,
    }
    if network:
        overrides["paths.network"] = network
    options = [f"--{name}={value}" for name, value in overrides.items()]
    command = [sys.executable, "-m", "spacy", "assemble", str(config), str(output), "--verbose"]
    return subprocess.run([*command, *options], check=False).returncode
