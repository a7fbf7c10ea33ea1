"""A matrix, written in any way that we accept, reads as itself or is refused: never as another."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.formats import text
from tests.formats.test_read import npy, options, read, rows

pytestmark = pytest.mark.filterwarnings("ignore:option .* has no primary item")

matrices = st.integers(1, 5).flatmap(
    lambda width: st.lists(st.lists(st.integers(0, 1), min_size=width, max_size=width), min_size=1)
)
NAMES = ["Mon", "late shift", 'the "A" team', "a, b", "two\nlines", "x;y", "café", "room 1"]


def ones(matrix):
    return [tuple(k for k, cell in enumerate(row) if cell) for row in matrix]


def saved(table, separator, quoting=csv.QUOTE_MINIMAL):
    csv.writer(file := io.StringIO(), delimiter=separator, quoting=quoting).writerows(table)
    return file.getvalue()


@given(
    matrices,
    st.sampled_from(",;\t "),
    st.sampled_from([str, float, bool, "{:.18e}".format]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL]),
    st.none() | st.permutations(NAMES),
    st.sampled_from([None, "", "id", "who"]),
    st.sampled_from([[], [["The plan for all of the next year"], []]]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_table(matrix, separator, spell, quoting, names, corner, title, encoding):
    width, height = len(matrix[0]), len(matrix)
    names = names and names[:width]
    labels = [f"{NAMES[k % 8]} #{k}" for k in range(height)] if corner is not None else None
    table = [list(map(spell, row)) for row in matrix]
    table = [[label, *row] for label, row in zip(labels, table, strict=True)] if labels else table
    header = [[corner] * bool(labels) + names] if names else []
    above = "".join(f"{' '.join(line)}\n" for line in title)
    content = (above + saved(header + table, separator, quoting)).encode(encoding)
    try:
        problem = read(content)
    except dancing.InputError:
        first = matrix[0] == [0, 1] and not names
        assert first or width == 1 or height == 1  # all else is plain enough
        return
    assert rows(problem) == ones(matrix)
    if width > 1 or not title:  # or the title is a header
        assert problem.primary == tuple(names or range(width))
    assert [option.label for option in options(problem)] == (labels or list(range(height)))


@given(matrices, st.booleans(), st.booleans(), st.sampled_from([",", ";", "\t", None]))
def test_what_pandas_writes(matrix, named, index, separator):
    frame = pd.DataFrame(matrix, columns=list("abcde")[: len(matrix[0])] if named else None)
    if separator:
        content = frame.to_csv(sep=separator, index=index)
    else:  # between spaces, "0 1" above two columns is a row
        content = frame.to_string(index=index, header=named or index or frame.shape[1] > 2)
    try:
        problem = read(content)
    except dancing.InputError:
        assert min(frame.shape) <= 2
        return
    assert rows(problem) == ones(matrix)


@given(matrices)
def test_what_other_programs_write(matrix):
    np.savetxt(file := io.StringIO(), matrix, header="saved")
    for content in (
        file.getvalue(),
        json.dumps(matrix, indent=1),
        repr(matrix),
        str(np.array(matrix, bool)),
        repr(np.array(matrix, np.int8)),
        npy(np.array(matrix)),
        "\n".join("".join(map(str, row)) for row in matrix) if matrix[0] != [0] else repr(matrix),
    ):
        assert rows(read(content)) == ones(matrix)


def test_a_line_break_in_quotes_may_fall_between_blocks(monkeypatch):
    monkeypatch.setattr(text, "_FIRST_BLOCK", 1)
    labels = [f"a\n\n{k}" for k in range(100)]
    problem = read(saved([["", "p", "q"], *([label, 1, 0] for label in labels)], ","))
    assert [option.label for option in options(problem)] == labels
