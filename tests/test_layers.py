"""What may import what. Imports inside functions and under TYPE_CHECKING count like any other."""

import ast
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import dancing
from dancing.cli import options
from dancing.cli.app import COMMANDS
from dancing.formats.detect import FORMATS
from dancing.kernels.kernel import WEIGHING
from dancing.methods.outside import method as outside
from dancing.model import limits
from dancing.planning import plan
from dancing.puzzles.kit.sheets import PAPERS
from tests.cli.running import run

PACKAGE = Path(dancing.__file__).parent
# From the top down. `__init__` gathers the public names, on which puzzles and commands are built.
LAYERS = [
    *("version", "tuning", "runtime", "model", "formats"),
    *("kernels", "symmetry", "planning", "parallel"),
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


def strings_given_to(module, *functions):
    """The constant strings in a module's calls of these functions."""
    calls = (node for node in ast.walk(TREES[module]) if isinstance(node, ast.Call))
    chosen = (call for call in calls if ast.unparse(call.func).rpartition(".")[2] in functions)
    return [x.value for call in chosen for x in call.args if isinstance(x, ast.Constant)]


# What each module may ask `import_module` for, where that is not a constant.
BY_NAME = {
    "dancing": [],  # `_HOMES` repeats its imports under TYPE_CHECKING
    "dancing.cli.app": [f"dancing.cli.commands.{name}" for name in COMMANDS.values()],
    "dancing.kernels.cells": [WEIGHING],
    "dancing.methods.outside.method": [
        f"dancing.methods.outside.{kind.module}"
        for kind in vars(outside).values()
        if isinstance(kind, type) and isinstance(getattr(kind, "module", None), str)
    ],
    "dancing.parallel.executors": [],  # itself, on a worker
    "dancing.planning.plan": [plan.Plan(kernel).module for kernel in plan.KERNELS],
    "dancing.runtime.compilation": [],  # whichever module has called it
    "dancing.runtime.loading": [],
    "dancing.search.tables": [
        f"dancing.methods.{name.rpartition('.')[0]}"
        for name in strings_given_to("dancing.search.tables", "_method", "_in_a_child")
        if "." in name
    ],
}


def test_every_import_by_name_is_accounted_for():
    def imports_by_name(node):
        is_call = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module")
        return is_call and not isinstance(node.args[0], ast.Constant)

    users = {module for module, tree in TREES.items() if any(map(imports_by_name, ast.walk(tree)))}
    assert users == BY_NAME.keys()
    assert set().union(*BY_NAME.values()) <= TREES.keys()
    homes = {f"dancing.{home}" for home in dancing._HOMES}
    assert homes <= ours("dancing")


@cache
def ours(module):
    stated = {source for source, _ in imports(module) if source.split(".")[0] == "dancing"}
    named = {name for name in strings_given_to(module, "import_module") if "dancing." in name}
    return stated | named | {*BY_NAME.get(module, ())}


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
        elif isinstance(node, ast.keyword):  # as in `replace(problem, _matrix=...)`
            read.add(node.arg or "**")
        elif isinstance(node, ast.FunctionDef):
            defined.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):  # in a class's body
            defined.add(node.id)
    return {name for name in read if name[0] == "_" and name[1] != "_"}, defined


PUZZLES = {
    ".".join(module.split(".")[:3]) for module in TREES if module.startswith("dancing.puzzles.")
}


def within(package):
    return {module for module in TREES if f"{module}.".startswith(f"{package}.")}


# Besides its own files, each part may use the `__all__` of some modules, and all of some others.
PARTS = {
    **dict.fromkeys(PUZZLES - {KIT}, ({KIT}, {f"{KIT}.setting", f"{KIT}.connection"})),
    BOOK: (PUZZLES - {BOOK, KIT}, within(KIT)),  # it sets pages with the kit's own marks
    "dancing.cli": (PUZZLES, within("dancing.runtime")),  # the operating system, not the solver
}


@pytest.mark.parametrize("part", sorted(PARTS))
def test_puzzles_and_the_command_line_use_public_names_alone(part):
    own, (others, shared) = within(part), PARTS[part]
    public = {source: import_module(source).__all__ for source in ("dancing", *others)}
    for module in own:
        assert ours(module) <= {*own, *public, *shared}, module
        for source, name in names_used(module):
            assert source not in public or name in (*public[source], "__version__"), module

    read, defined = (set().union(*sets) for sets in zip(*map(private_members, own), strict=True))
    assert read <= defined | {"_replace", "_exit"}  # of every NamedTuple, and of `os`


def test_the_choices_of_the_command_line_are_those_of_the_library():
    assert (*plan.KERNELS, *plan.SOLVERS) == options.KERNELS
    assert (tuple(PAPERS), limits.WORKERS) == (options.PAPERS, options.MOST_WORKERS)
    assert all(name in run("solve -h").out for name in FORMATS)


@pytest.mark.parametrize(
    ("libraries", "layer"), [({"typer", "rich"}, "cli"), ({"numba", "llvmlite"}, "runtime")]
)
def test_one_layer_alone_imports_these_libraries(libraries, layer):
    used = {module: {source.split(".")[0] for source, _ in imports(module)} for module in TREES}
    assert {layer_of(module) for module in TREES if used[module] & libraries} == {layer}
