"""Imports point one way."""

import ast
import graphlib
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src"
LAYERS = "spec", "files", "microcode", "schemes", "flow", "backends", "device", "ntt", "pki"
LAYERS += "measure", "cli"


def imports(path):
    """The full name of all that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.glob("signet/*/**/*.py")
    if path.stem != "__main__"
}


def test_each_layer_imports_only_those_below_it():
    assert {name.split(".")[1] for name in MODULES} == set(LAYERS)
    for name, path in MODULES.items():
        below = LAYERS[: LAYERS.index(name.split(".")[1]) + 1]
        for package, *inside in (each.split(".") for each in imports(path)):
            assert package not in ("tests", "verification", "tools"), name
            assert package != "signet" or inside[0] in below, f"{name} imports {inside}"
            assert package != "argparse" or below == LAYERS, f"{name} reads the command line"


def test_no_module_imports_itself_by_way_of_others():
    def module_of(name):
        return name if name in MODULES else name.rpartition(".")[0]

    graph = {name: set(map(module_of, imports(path))) for name, path in MODULES.items()}
    graphlib.TopologicalSorter(graph).prepare()


def test_the_long_checks_import_no_test():
    names = {name for path in (ROOT / "verification").rglob("*.py") for name in imports(path)}
    assert "signet.flow.builder" in names
    assert not [name for name in names if name.startswith("tests")]
