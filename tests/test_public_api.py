"""The names, signatures and flags that later releases must keep. The list may only grow."""

import inspect
from dataclasses import fields, is_dataclass
from pathlib import Path

import dancing
from dancing.cli.app import program_for
from dancing.puzzles import book, kakuro, kit, logic, queens, sudoku, tiling

PINNED = Path(__file__).with_name("public_api.txt")
PROTOCOLS = {"__enter__", "__iter__", "__next__", "__len__", "_repr_svg_"}
MADE_BY_US = {"Problem", "Solutions", "Board", "Layout", "Table", "Assembly", "Run"}


def signature(function):
    whole = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in whole.parameters.values()]
    public = [each for each in bare if each.name != "self" and not each.name.startswith("_")]
    return str(whole.replace(parameters=public, return_annotation=whole.empty))


def describe_class(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("dancing")]
    members = {key: value for base in reversed(ours) for key, value in vars(base).items()}
    members |= dict.fromkeys(field.name for field in fields(cls)) if is_dataclass(cls) else {}
    made_by_users = "__init__" in members and cls.__name__ not in MADE_BY_US
    yield name + (signature(cls.__init__) if made_by_users else "")
    for key in sorted(members):
        if not key.startswith("_") or key in PROTOCOLS:
            member = getattr(cls, key, None)
            yield f"{name}.{key}" + (
                signature(member) if inspect.isfunction(member) or inspect.ismethod(member) else ""
            )


def surface():
    for module in (dancing, queens, tiling, sudoku, logic, kakuro, book):
        for key in sorted(module.__all__):
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            if inspect.isclass(value):
                yield from describe_class(name, value)
            else:
                yield name + (signature(value) if callable(value) else "")
    for key in sorted(
        kit.__all__
    ):  # of its classes, the manual shows the members that are promised
        value = getattr(kit, key)
        yield f"{kit.__name__}.{key}" + (signature(value) if inspect.isfunction(value) else "")
    for name, command in sorted(program_for([]).commands.items()):
        flags = [flag for each in command.params for flag in (*each.opts, *each.secondary_opts)]
        yield f"dancing {name}: {' '.join(sorted(flag for flag in flags if flag[0] == '-'))}"


def test_the_public_surface_is_the_pinned_one():
    assert list(surface()) == PINNED.read_text().splitlines()
