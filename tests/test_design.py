"""The floor plan of docs/design.md: imports point down it, and never in a circle."""

import ast
from graphlib import TopologicalSorter

from support import ROOT

PACKAGE = ROOT / "neuralobj"
BOTTOM_UP = """errors limits scheme generator kernel data.__init__ net options data engine
    extras.__init__ extras.progress messages single_layer two_layer extras session matrix
    backprop tables study programs checker grader cli __main__""".split()  # noqa: SIM905


def imports():
    """For each module, the package's modules that it imports anywhere in its text."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("neuralobj"):
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[module] |= {name if name in paths else node.module for name in names}
    del graph["neuralobj"]  # which only hands out the public names
    return {module: used - {"neuralobj"} for module, used in graph.items()}


def test_there_is_no_circle_of_imports():
    graph = imports()
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph) > 50


def test_imports_point_down_the_floor_plan():
    def floor(module):
        top, inner, *_ = *module.split(".")[1:], "__init__"
        return BOTTOM_UP.index(f"{top}.{inner}" if f"{top}.{inner}" in BOTTOM_UP else top)

    assert [(a, b) for a, used in imports().items() for b in used if floor(b) > floor(a)] == []


def test_the_engine_has_one_door():
    outside = {a: used for a, used in imports().items() if not a.startswith("neuralobj.engine")}
    inside = {b for used in outside.values() for b in used if ".engine." in b}
    assert inside == {"neuralobj.engine.threads"}  # which knows nothing of nets
