"""Data flows one way through the package, and so do imports."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = "spacy_eventcoref"
ROOT = Path(__file__).parents[1] / PACKAGE
BASICS = {"arrays", "errors", "lazy", "parts"}
SPACY = {"spacy", "thinc", "spacy_transformers"}

# Of the package's other parts, these may import only the basics and what is listed.
MAY_IMPORT = {
    "arrays": set(),
    "errors": set(),
    "metrics": set(),
    "mln": set(),
    "learners": set(),
    "annotations": set(),
    "formats": {"annotations", "metrics"},
    "features": {"annotations", "formats", "learners", "models", "training"},
}


def imports(path):
    """The modules that a file imports anywhere, in functions too."""
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def importers(part):
    """Our parts and the libraries that a part imports, each with a file that does."""
    files = sorted((ROOT / part).rglob("*.py")) or [ROOT / f"{part}.py"]
    return {
        name.removeprefix(f"{PACKAGE}.").partition(".")[0]: path.name
        for path in files
        for name in imports(path)
    }


PARTS = sorted(
    path.stem for path in ROOT.iterdir() if path.suffix == ".py" or any(path.glob("*.py"))
)


def forbidden(part, names):
    return {name: file for name, file in importers(part).items() if name in names and name != part}


def test_relative_and_deferred_imports_are_seen():
    assert {"evaluation", "models", "typer"} <= importers("cli").keys()


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_lower_parts_know_nothing_of_higher_ones(part):
    assert forbidden(part, set(PARTS) - BASICS - MAY_IMPORT[part]) == {}


@pytest.mark.parametrize("part", ["metrics", "mln", "arrays", "errors"])
def test_the_solver_and_the_metrics_need_no_spacy(part):
    assert forbidden(part, SPACY) == {}


@pytest.mark.parametrize("part", sorted(set(PARTS) - {"__main__"}))
def test_nothing_depends_on_the_command_line_or_the_repository(part):
    assert forbidden(part, {"cli", "workflows", "benchmarks", "tests"}) == {}
