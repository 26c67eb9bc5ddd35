"""Imports point down the layers, and only the commands talk to the terminal."""

import ast
from graphlib import TopologicalSorter

import pytest
from helpers import CHECKOUT

LAYERS = ["messages", "streams", "phonology", "dictionaries", "syllables", "factors", "automata"]
LAYERS += ["counts", "tier_search", "grammars", "restating", "stimuli", "learners", "evaluation"]
LAYERS += ["reports", "api", "__init__", "cli"]
PACKAGE = CHECKOUT / "phonotools"


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    "path", sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")), ids=str
)
def test_imports_point_down(path):
    layer = path.parts[0].removesuffix(".py")
    source = (PACKAGE / path).read_text("utf-8")
    imported = [name.split(".") for name in imports(ast.parse(source))]
    own = {name[1] for name in imported if name[0] == "phonotools"} - {"__version__"}
    assert own <= set(LAYERS[: LAYERS.index(layer) + 1])
    if layer != "cli":
        assert "typer" not in {name[0] for name in imported}
        assert "sys.exit" not in source


def test_no_module_imports_itself_by_way_of_others():
    paths = {
        ".".join(path.relative_to(CHECKOUT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    needs = {}
    for module, path in paths.items():
        names = imports(ast.parse(path.read_text("utf-8")))
        sources = {name if name in paths else name.rpartition(".")[0] for name in names}
        needs[module] = sources & paths.keys() - {"phonotools"}  # whose own imports are lazy
    assert "phonotools.messages" in needs["phonotools.phonology.corpus"]
    TopologicalSorter(needs).prepare()  # a CycleError names the modules
