"""Writing a problem as DLX that Knuth's programs can read, and that we read back unchanged."""

import io
import os
import re
import string
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np

from dancing.formats.notes import VERSIONS, note, storable
from dancing.formats.text import Source, name_of
from dancing.model.errors import InputError
from dancing.model.limits import UNBOUNDED
from dancing.model.problem import Problem, require_problem
from dancing.runtime.files import replacing

# Printable ASCII, without the marks that mean something in either dialect.
_SAFE = r"(?:(?![:|\\]|//)[!-~])"
_ITEM = re.compile(_SAFE + "{1,8}")
_STARLESS_ITEM = re.compile(r"(?!.*\*)" + _ITEM.pattern)  # cannot be taken for a weight
_COLOR = re.compile(_SAFE)


def write(problem: Problem, target: Source) -> None:
    """Save a problem as DLX, to a path, to "-" for standard output, or to an open file.

    `read` gives the same problem back. Knuth's programs find the same solutions in it, unless it
    has weights or repeats; a comment at its top then says so.

    >>> write(Problem.from_options(["ab", "a", "b"]), "-")
    | 2 primary items, 0 secondary items, 3 options
    a b
    a b
    a
    b
    """
    require_problem(problem)
    if problem._orbits:
        raise InputError("a file cannot hold what fixed_by adds: write the problem without it")
    lines = (line + "\n" for line in _lines(problem))
    file: Any = sys.stdout if isinstance(target, str) and target == "-" else target
    if isinstance(file, str | os.PathLike):
        try:
            with replacing(Path(file)) as draft:
                draft.writelines(map(str.encode, lines))
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"{name_of(file)}: cannot be written ({reason})") from None
    elif not hasattr(file, "writelines") or getattr(file, "closed", False):
        raise InputError(f"expected a path or an open file, not {type(file).__name__}")
    elif isinstance(file, io.RawIOBase | io.BufferedIOBase) or "b" in getattr(file, "mode", ""):
        file.writelines(line.encode() for line in lines)
    else:
        file.writelines(lines)


def _lines(problem: Problem) -> Iterator[str]:
    matrix = problem._matrix
    names = (*problem.primary, *problem.secondary)
    items = _tokens(names, _STARLESS_ITEM if problem.has_multiples else _ITEM, _numbered("#"))
    colors = _tokens(problem._color_names, _COLOR, _spare_colors())
    # A primary item that only one option holds forces that option on any solver.
    taken = set(items)
    spare = (token for token in _numbered("+") if token not in taken)
    forcing = dict(zip(dict.fromkeys(problem.included), spare, strict=False))
    helpers = list(forcing.values()) if problem.primary else list(islice(spare, 1))

    yield "| " + repr(problem).removeprefix("<Problem: ").removesuffix(">")
    if problem.has_multiples:
        yield "| It has weights or repeats (the marks *), which Knuth's programs cannot read"
    preface = [
        *_renamings("item", items, names),
        *_renamings("color", colors, problem._color_names),
    ]
    preface += [note("helpers", *helpers)] if helpers else []
    upper, unbounded = matrix.upper, np.flatnonzero(matrix.upper == UNBOUNDED).tolist()
    if unbounded:  # Knuth's programs need a number, so they get one that cannot be passed
        most = np.maximum(matrix.most_loads(), matrix.lower.clip(1))
        upper = np.where(upper == UNBOUNDED, most, upper)
        preface.append(note("unbounded", *(items[item] for item in unbounded)))
    unit, version = problem._unit, VERSIONS[bool(unbounded)]
    if problem.maximize or unit.constant:
        preface.append(note("objective", "+-"[problem.maximize], unit.spell(unit.constant)))
        version = VERSIONS[2]
    has_empty_option = (matrix.starts[1:] == matrix.starts[:-1]).any()
    if preface or problem.excluded or problem._labels is not None or has_empty_option:
        yield from [note("dancing", version), *preface]

    header = list(map(_with_bounds, items, matrix.lower.tolist(), upper.tolist()))
    # Without a primary item the line would begin with a bar, and be a comment.
    header += helpers if problem.primary else [_with_bounds(helpers[0], 0, 1)]
    yield " ".join(header + ["|"] * bool(problem.secondary) + items[matrix.primary_count :])
    yield from _option_lines(problem, items, colors, forcing)


def _option_lines(
    problem: Problem, items: list[str], colors: list[str], forcing: dict[int, str]
) -> Iterator[str]:
    matrix, included, excluded = problem._matrix, Counter(problem.included), set(problem.excluded)
    suffixes = ["", *(f":{color}" for color in colors)]
    for option in range(matrix.option_count):
        entries = matrix.entries(option)
        tokens = [items[item] + suffixes[color] for item, color in entries]
        if matrix.has_weights:
            weighed = zip(tokens, matrix.weights_of(option), strict=True)
            tokens = [token + f"*{weight}" * (weight > 1) for token, weight in weighed]
        if matrix.repeats is not None and matrix.repeats[option] > 1:
            tokens.append(f"*{matrix.repeats[option]}")
        tokens += [forcing[option]] * included[option] if option in forcing else []
        if matrix.costs is not None:
            tokens.append(f"|{problem._unit.spell(int(matrix.costs[option]))}")
        if problem._labels is not None:
            yield note("label", ascii(storable(problem._labels[option])))
        if option in excluded:
            yield note("excluded", *tokens)
        else:
            yield " ".join(tokens) if entries else note("empty", *tokens)


def _with_bounds(token: str, lower: int, upper: int) -> str:
    if lower != upper:
        return f"{lower}:{upper}|{token}"
    return token if upper == 1 else f"{upper}|{token}"


def _tokens(names: Sequence[Hashable], valid: re.Pattern[str], spare: Iterable[str]) -> list[str]:
    """A different token for each name: the name itself, something like it, or a spare one."""
    kept = {name for name in names if type(name) is str and valid.fullmatch(name)}
    taken, tokens = set(kept), []
    spare = iter(spare)
    for name in names:
        if type(name) is str and name in kept:
            tokens.append(name)
            continue
        likeness = ",".join(map(str, name)) if isinstance(name, tuple) else str(name)
        likeness = likeness[:1] if valid is _COLOR else likeness
        candidates = chain([likeness] if valid.fullmatch(likeness) else [], spare)
        tokens.append(next(token for token in candidates if token not in taken))
        taken.add(tokens[-1])
    return tokens


def _renamings(word: str, tokens: list[str], names: Sequence[Hashable]) -> Iterator[str]:
    stored = [storable(name) for name in names]
    if len(set(stored)) < len(stored):  # different objects with one repr
        stored = [(name, token) for name, token in zip(stored, tokens, strict=True)]
    pairs = zip(tokens, stored, strict=True)
    return (note(word, token, ascii(name)) for token, name in pairs if token != name)


def _numbered(prefix: str) -> Iterator[str]:
    return (f"{prefix}{number}" for number in count())


def _spare_colors() -> Iterator[str]:
    single = filter(_COLOR.fullmatch, string.ascii_letters + string.digits + string.punctuation)
    return chain(single, _numbered("c"))
