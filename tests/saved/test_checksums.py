"""A saved file proves something only as long as it is the one that its release wrote."""

import hashlib
from pathlib import Path

SAVED = Path(__file__).parent


def test_no_saved_file_has_changed():
    listed = (SAVED / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
    found = {
        path.relative_to(SAVED).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in SAVED.glob("*/**/*")
        if path.is_file() and path.parent.name != "__pycache__"
    }
    expected = {name: checksum for checksum, name in map(str.split, listed)}
    assert found == expected, "Never regenerate a saved file. Give a new release its own folder."
