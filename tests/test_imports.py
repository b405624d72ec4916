"""Imports point one way: between packages, and between modules."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from spacy_eventcoref.registered import HOMES

PACKAGE = "spacy_eventcoref"
ROOT = Path(__file__).parents[1] / PACKAGE

# A part may import only from the rows above its own.
ROWS = [
    {"arrays", "chinese", "errors", "lazy"},
    {"cache", "values"},
    {"doc", "hub", "metrics", "mln"},
    {"formats"},
    {"evaluation", "scorers"},
    {"pipeline"},
    {"joint"},
    {"incidents", "training"},
    {"registered"},
    {"factories"},
    {"loading"},
    {"guest"},
    {"hosting", "viewer"},
    {"annotate"},
    {"cli"},
    {"__init__", "__main__"},
]
SCORER_ROWS = [
    {"protocols", "onnx_encoder", "shared_part"},
    {"classic"},
    {"li2012", "listening", "lu2016", "network"},
    {"taught"},
    {"__init__"},
]


def import_graph(root):
    """What each module imports: at the top, in functions, or for type checking."""
    files = {
        ".".join(path.relative_to(root.parent).with_suffix("").parts): path
        for path in root.rglob("*.py")
    }

    def module_of(name):
        known = [module for module in (name, f"{name}.__init__") if module in files]
        if known:
            return known[0]
        is_ours = name.startswith(f"{root.name}.")
        return module_of(name.rpartition(".")[0]) if is_ours else name.partition(".")[0]

    def names(module):
        for node in ast.walk(ast.parse(files[module].read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                relative = "." * node.level + (node.module or "")
                source = resolve_name(relative, module.rpartition(".")[0])
                yield from (f"{source}.{alias.name}" for alias in node.names)

    return {module: set(map(module_of, names(module))) for module in files}


def cycle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return set(error.args[1])
    return None


def part_of(module, package):
    inside = module.startswith(f"{package}.")
    return module.removeprefix(f"{package}.").partition(".")[0] if inside else None


def wrong_way(graph, package, rows):
    """The imports between the package's parts that do not point to a higher row."""
    row_of = {part: number for number, row in enumerate(rows) for part in row}
    return sorted(
        (module, imported)
        for module, imports in graph.items()
        for imported in imports
        if (source := part_of(module, package)) and (target := part_of(imported, package))
        if source != target and row_of[target] >= row_of[source]
    )


@pytest.fixture(scope="module")
def graph():
    found = import_graph(ROOT)
    # These are imported by name, when a config asks for them.
    homes = (home.partition(":")[0] for kind in HOMES.values() for home in kind.values())
    found[f"{PACKAGE}.registered"] |= {f"{PACKAGE}.{home}" for home in homes}
    return found


@pytest.mark.parametrize(
    ("package", "rows"), [(PACKAGE, ROWS), (f"{PACKAGE}.scorers", SCORER_ROWS)], ids=["all", "seam"]
)
def test_every_part_has_a_row_and_imports_only_from_above(graph, package, rows):
    assert {part_of(module, package) for module in graph} - {None} == set().union(*rows)
    assert wrong_way(graph, package, rows) == []


def test_modules_form_no_cycle(graph):
    assert cycle(graph) is None


@pytest.mark.parametrize(
    "way_back",
    [
        "from ..high import top",
        "from ..high.top import name",
        "import sample.high.top",
        "def later():\n    from ..high.top import name",
        "if TYPE_CHECKING:\n    from sample.high import top",
    ],
)
def test_a_cycle_is_caught(tmp_path, way_back):
    root, rows = tmp_path / "sample", [{"low"}, {"high"}]
    for name, code in [("high/top.py", "from ..low import bottom"), ("low/bottom.py", "")]:
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(code)
    assert (cycle(import_graph(root)), wrong_way(import_graph(root), "sample", rows)) == (None, [])
    (root / "low/bottom.py").write_text(way_back)
    graph = import_graph(root)
    assert cycle(graph) == {"sample.high.top", "sample.low.bottom"}
    assert wrong_way(graph, "sample", rows) == [("sample.low.bottom", "sample.high.top")]


def importers(graph, names):
    return {part_of(module, PACKAGE) for module, imports in graph.items() if imports & names}


def test_the_solver_and_the_metrics_need_no_spacy(graph):
    users = importers(graph, {"spacy", "thinc", "spacy_transformers"})
    assert "doc" in users
    assert users & {"arrays", "errors", "metrics", "mln", "values"} == set()


def test_components_reach_models_only_through_the_seam(graph):
    behind = {m for m in graph if part_of(m, f"{PACKAGE}.scorers") in set().union(*SCORER_ROWS[1:])}
    trainers = {m for m in graph if part_of(m, f"{PACKAGE}.training") in ("network", "teaching")}
    others = {module: imported for module, imported in graph.items() if module not in trainers}
    assert importers(others, behind) <= {"scorers", "registered", "factories"}


def test_the_package_needs_nothing_from_the_repository(graph):
    assert importers(graph, {"workflows", "benchmarks", "tests"}) == set()


def test_the_workflows_form_no_cycle():
    assert cycle(import_graph(ROOT.parent / "workflows")) is None
