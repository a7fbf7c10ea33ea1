"""What may import what. Imports inside functions and under TYPE_CHECKING count like any other."""

import ast
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import dancing

PACKAGE = Path(dancing.__file__).parent
# From the top down. `__init__` gathers the public names, on which puzzles and commands are built.
LAYERS = [
    *(
        "version",
        "tuning",
        "runtime",
        "model",
        "formats",
        "kernels",
        "symmetry",
        "planning",
        "parallel",
    ),
    *("methods", "search", "api", "conflicts", "__init__", "puzzles", "cli", "__main__"),
]
ERRORS = "dancing.model.errors"  # which every layer may raise
KIT, BOOK = "dancing.puzzles.kit", "dancing.puzzles.book"


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


TREES = {
    name_of(path).removesuffix(".__init__"): ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted(PACKAGE.rglob("*.py"))
}


def layer_of(module):
    return [*module.split("."), "__init__"][1]


def imports(module):
    """Each module that this one imports, with the name taken from it or else None."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield (whole, None) if whole in TREES else (node.module, alias.name)


@cache
def ours(module):
    return {source for source, _ in imports(module) if source.split(".")[0] == "dancing"}


def test_a_layer_imports_only_from_those_above_it():
    def depth(module):
        return LAYERS.index(layer_of(module))

    pairs = [(user, used) for user in TREES for used in ours(user) - {ERRORS}]
    assert [(user, used) for user, used in pairs if depth(used) > depth(user)] == []


def test_no_files_import_each_other_in_a_circle():
    graph = {module: ours(module) for module in TREES}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def names_used(module):
    """What a module takes from others: by `from a import b`, or by `import a` and then `a.b`."""
    taken = list(imports(module))
    yield from ((source, name) for source, name in taken if name)
    whole = {source.rpartition(".")[2]: source for source, name in taken if not name}
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in whole:
            yield whole[node.value.id], node.attr


def private_members(module):
    """The private attributes that a module reads, and those that it defines."""
    read, defined = set(), set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Attribute):
            (read if isinstance(node.ctx, ast.Load) else defined).add(node.attr)
        elif isinstance(node, ast.FunctionDef):
            defined.add(node.name)
        elif isinstance(node, ast.AnnAssign):
            defined.add(getattr(node.target, "id", None))
    return {name for name in read if name[0] == "_" and name[1] != "_"}, defined


PUZZLES = {
    ".".join(module.split(".")[:3]) for module in TREES if module.startswith("dancing.puzzles.")
}


def test_a_book_knows_other_puzzles_by_their_packages_and_generators():
    used = {each for module in TREES if module.startswith(BOOK) for each in ours(module)}
    others = {module for module in used if not module.startswith((BOOK, KIT))}
    assert {each.removesuffix(".setting") for each in others} <= {"dancing", *PUZZLES}


@pytest.mark.parametrize("puzzle", sorted(PUZZLES - {KIT, BOOK}))
def test_a_puzzle_uses_public_names_alone(puzzle):
    own = [module for module in TREES if f"{module}.".startswith(f"{puzzle}.")]
    public = {source: import_module(source).__all__ for source in ("dancing", KIT)}
    for module in own:
        assert ours(module) <= {*own, *public, f"{KIT}.setting"}, module  # what generators share
        for source, name in names_used(module):
            assert source not in public or name in public[source], module

    read, defined = (set().union(*sets) for sets in zip(*map(private_members, own), strict=True))
    assert read <= defined | {"_replace"}  # which every NamedTuple has


@pytest.mark.parametrize(
    ("libraries", "layer"), [({"typer", "rich"}, "cli"), ({"numba", "llvmlite"}, "runtime")]
)
def test_one_layer_alone_imports_these_libraries(libraries, layer):
    used = {module: {source.split(".")[0] for source, _ in imports(module)} for module in TREES}
    assert {layer_of(module) for module in TREES if used[module] & libraries} == {layer}
