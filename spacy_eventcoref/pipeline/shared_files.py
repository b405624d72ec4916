"""Large parts of a state that several components hold, and a pipeline's folder holds once.

Such a part is a dict with `shared_file`, a name that follows from its `content`. Every component
can so be saved alone, or be taken into another pipeline.
"""

from pathlib import Path
from typing import Any

from ..errors import ModelError


def set_aside(state: Any, folder: Path) -> Any:
    """The state without those contents, which are written unless a neighbour has them."""
    if not isinstance(state, dict):
        return state
    if "shared_file" not in state:
        return {key: set_aside(value, folder) for key, value in state.items()}
    name = state["shared_file"]
    path = _find(name, folder.resolve()) or folder / name
    if not path.is_file() or path.read_bytes() != state["content"]:
        (folder / name).write_bytes(state["content"])
    return {"shared_file": name}


def take_back(state: Any, folder: Path) -> Any:
    """The state with each content's path, so that only the first component need read it."""
    if not isinstance(state, dict):
        return state
    if "shared_file" not in state:
        return {key: take_back(value, folder) for key, value in state.items()}
    name = state["shared_file"]
    if (path := _find(name, folder)) is None:
        raise ModelError(
            f"{folder} needs the file {name}, which another component of its pipeline saved. "
            "Copy the pipeline's whole folder."
        )
    return {"shared_file": name, "content": path}


def _find(name: str, folder: Path) -> Path | None:
    places = (place / Path(name).name for place in (folder, *sorted(folder.parent.iterdir())))
    return next((path for path in places if path.is_file()), None)
