"""The manual's examples run, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[1]
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```", re.M | re.S
)
LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]+)")


def program(page):
    """The page's python blocks as one script, with each line at its number in the page."""
    text = page.read_text(encoding="utf-8")
    lines = []
    for block in BLOCK.finditer(text):
        if block["language"] == "python":
            lines += [""] * (text.count("\n", 0, block.start("code")) - len(lines))
            lines += [line.removeprefix(block["indent"]) for line in block["code"].splitlines()]
    return "\n".join(lines)


def test_only_python_blocks_are_taken(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```py\nno\n```\n```python\na = 1\n```\n- item\n  ```python\n  b = a\n  ```\n")
    assert program(page).split("\n") == ["", "", "", "", "a = 1", "", "", "", "b = a"]


@pytest.mark.parametrize("page", [page for page in PAGES if program(page)], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path):
    for folder in ("examples", "configs"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    # A process of its own: an example may register functions or set extensions.
    script = tmp_path / f"examples_of_{page.stem}.py"
    script.write_text(program(page), encoding="utf-8")
    finished = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = LINK.findall(re.sub(r"`[^`\n]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []
