"""Files are read a block at a time: whatever the blocks, they give what was written."""

import io
import random

import pytest

import dancing
from dancing.formats import text

pytestmark = pytest.mark.filterwarnings("ignore:option .* has no primary item")


@pytest.fixture(params=[1, 100, 10_000], autouse=True)
def block_size(request, monkeypatch):
    monkeypatch.setattr(text, "_FIRST_BLOCK", request.param)
    monkeypatch.setattr(text, "_BLOCK", request.param)


def options_in(lines):
    problem = dancing.read(io.StringIO("\n".join(lines)))
    return [problem.option(k) for k in range(problem.option_count)]


def subsets(names, most=30):
    rng = random.Random(1)
    return [tuple(rng.sample(names, rng.randint(1, most))) for _ in range(60)]


def test_names_and_colours_of_every_length_stay_apart():
    names = [letter * length for letter in "xé" for length in range(1, 70)]
    names += [f"n{k}" for k in range(2000)]
    colored = [{name: name[:-1] + "c:d" for name in row} for row in subsets(names[:200])]
    lines = [
        " ".join(["p", *map(":".join, colors.items()), f"|{7**k % 10**11 - 99}"])
        for k, colors in enumerate(colored)
    ]
    assert options_in(["p | " + " ".join(names), *lines]) == [
        (("p", *colors), colors, 7**k % 10**11 - 99, k) for k, colors in enumerate(colored)
    ]


@pytest.mark.parametrize("length", [3, 30])
@pytest.mark.parametrize(("last", "fault"), [("n0", "appears twice"), ("n0x", "never declared")])
def test_the_first_fault_is_the_one_named(length, last, fault):
    names = [f"n{k}" for k in range(length)]
    sound = " ".join(names)
    with pytest.raises(dancing.InputError, match=f"line 53: item '{last}' .*{fault}"):
        options_in(["|@dancing 1", sound, *[sound] * 50, f"{sound} {last}", "n1 |x"])


def test_a_statement_of_cover_may_span_blocks():
    lines = ["a \\", "b // items", *["a \\", "", "b"] * 40]
    assert [option.items for option in options_in(lines)] == [("a", "b")] * 40
    with pytest.raises(dancing.InputError, match="line 123: item 'c'"):
        options_in([*lines, "a \\", "c"])


def test_an_option_of_orlib_may_span_blocks():
    rows = subsets(range(1, 41))
    numbers = [40, 60, *(n for k, row in enumerate(rows) for n in (-(k**5), len(row), *row))]
    lines = list(map(str, numbers))
    assert options_in(lines) == [(row, {}, -(k**5), k) for k, row in enumerate(rows)]
    with pytest.raises(dancing.InputError, match=f"line {len(lines)}: .* but found 41"):
        options_in([*lines[:-1], "41"])


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    ("separator", "cell"), [(" ", "d"), (",", ".1f"), ("\t", ".2e"), (";", "")]
)
def test_long_tables(separator, cell, labelled):
    rows = [tuple(sorted(row)) for row in subsets(range(6), 6)]
    labels = [f"r{k}" if labelled else k for k in range(len(rows))]
    lines = [
        separator.join([label] * labelled + [format(k in row, cell) for k in range(6)])
        for label, row in zip(labels, rows, strict=True)
    ]
    assert options_in(lines) == [(row, {}, 0, k) for row, k in zip(rows, labels, strict=True)]
    lines[50] = lines[50].rpartition(separator)[0] + separator + format(2, cell)
    with pytest.raises(dancing.InputError, match="line 51: expected 0 or 1 in row 51, column 6"):
        options_in(lines)
