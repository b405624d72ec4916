"""The manual's examples print what it says that they print, and its links lead somewhere."""

import csv
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[1]
PAGES = [
    REPOSITORY / "README.md",
    *sorted((REPOSITORY / "docs").rglob("*.md")),
    *sorted((REPOSITORY / "assets").glob("*.md")),
]
BLOCK = re.compile(
    r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```", re.M | re.S
)
OUTPUT = re.compile(r"\s*```text\n(.*?)^```", re.M | re.S)
LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]+)")
DECIMAL = re.compile(r"\d+\.\d+")
END_OF_BLOCK = "<end of block>\n"


def examples(page):
    """The python blocks as one script, with lines numbered as in the page; and what each prints.

    A block's output is the text block right after it. Without one, it must print nothing.
    """
    text = page.read_text(encoding="utf-8")
    lines, outputs = [], []
    for block in BLOCK.finditer(text):
        if block["language"] == "python":
            lines += [""] * (text.count("\n", 0, block.start("code")) - len(lines))
            lines += [line.removeprefix(block["indent"]) for line in block["code"].splitlines()]
            lines.append(f"print({END_OF_BLOCK!r}, end='')")
            shown = OUTPUT.match(text, block.end())
            outputs.append(shown[1].rstrip() if shown else "")
    return "\n".join(lines), outputs


def check(page, folder):
    script, shown = examples(page)
    # A process of its own: an example may register functions or set extensions.
    path = folder / f"examples_of_{page.stem}.py"
    path.write_text(script, encoding="utf-8")
    command = [sys.executable, "-X", "utf8", path]
    finished = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert finished.returncode == 0, finished.stderr
    printed = [output.rstrip() for output in finished.stdout.split(END_OF_BLOCK)[:-1]]
    assert [DECIMAL.sub("#", x) for x in printed] == [DECIMAL.sub("#", x) for x in shown]
    # The int8 encoder's scores differ a little between processors.
    assert decimals(printed) == pytest.approx(decimals(shown), abs=0.02)


def decimals(outputs):
    return [float(number) for output in outputs for number in DECIMAL.findall(output)]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("2 0.5", "3 0.5"), ("2 0.5", "2 0.6"), ("```text\n2 0.5\n```", ""), ("b = a", "b = c")],
)
def test_a_wrong_example_is_caught(tmp_path, right, wrong):
    page = tmp_path / "page.md"
    text = (
        "```py\nnot run\n```\n```python\na = 1\n```\n- item\n  ```python\n  b = a\n  ```\n"
        "```python\nprint(a + b, a / 2)\n```\n\n```text\n2 0.5\n```\n"
    )
    page.write_text(text)
    check(page, tmp_path)
    page.write_text(text.replace(right, wrong))
    with pytest.raises(AssertionError):
        check(page, tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)[1]], ids=lambda page: page.name)
def test_the_examples_print_what_is_shown(page, tmp_path):
    for folder in ("examples", "configs"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    check(page, tmp_path)


def test_the_readme_s_commands_give_its_table_of_incidents(tmp_path):
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")
    lines = PAGES[0].read_text(encoding="utf-8").split("## From articles")[1].split("\n## ")[0]
    for command in re.findall(r"^eventcoref (.*)", lines, re.M):
        program = [sys.executable, "-m", "spacy_eventcoref"]
        subprocess.run([*program, *command.split()], cwd=tmp_path, check=True)
    rows = re.findall(r"^\| (.*)\|$", lines, re.M)
    header, *shown = ([cell.strip() for cell in row.split("|")] for row in rows)
    with (tmp_path / "incidents.csv").open(encoding="utf-8", newline="") as file:
        written = [[row[name] for name in header] for row in csv.DictReader(file)]
    assert sorted(written) == sorted(shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = LINK.findall(re.sub(r"`[^`\n]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []
