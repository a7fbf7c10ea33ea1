"""Each part of the package imports only from those beneath it."""

import ast
from pathlib import Path

import pytest

import dancing

PACKAGE = Path(dancing.__file__).parent
LAYERS = [
    "version",
    "model",
    "runtime",
    "formats",
    "kernels",
    "search",
    "api",
    "__init__",
    "puzzles",
    "cli",
]
SOURCES = [path for path in sorted(PACKAGE.rglob("*.py")) if path.name != "__main__.py"]


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def layers_used(path):
    ours = [[*parts, ""][1] for parts in imports(path) if parts[0] == "dancing"]
    return {name if name in LAYERS else "__init__" for name in ours}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_beneath_it(layer):
    sources = [path for path in SOURCES if layer_of(path) == layer]
    assert sources
    for path in sources:
        assert layers_used(path) <= set(LAYERS[: LAYERS.index(layer) + 1]), path


def test_puzzles_reach_the_engine_through_the_public_api():
    for path in SOURCES:
        if layer_of(path) == "puzzles":
            assert not layers_used(path) & {"kernels", "search", "api"}, path


@pytest.mark.parametrize(
    ("libraries", "layer"), [({"typer", "rich"}, "cli"), ({"numba", "llvmlite"}, "runtime")]
)
def test_one_layer_alone_imports_these_libraries(libraries, layer):
    users = {layer_of(path) for path in SOURCES for parts in imports(path) if parts[0] in libraries}
    assert users == {layer}
