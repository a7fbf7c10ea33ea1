"""Decimal costs, bounds with no upper end, and frames: from Python, files and the command line."""

import decimal
import io
import json
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from tests.cli.running import run
from tests.support import brute_force, random_problem


def priced(*costs):
    """Its one solution has every option."""
    builder = dancing.Builder()
    for item, cost in enumerate(costs):
        builder.primary(item)
        builder.option([item], cost=cost)
    return builder.build()


def read(text):
    return dancing.read(io.StringIO(text))


def written(problem):
    dancing.write(problem, file := io.StringIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("costs", "total"),
    [
        ((0.1, 0.2), 0.3),
        ((0.1 + 0.2, 19.99 * 3), 60.27),
        ((np.float32(0.1), np.float64(0.2), np.int8(1)), 1.3),
        ((Fraction(1, 4), 1), 1.25),
        ((Decimal("0.1"), 0.2), Decimal("0.3")),
        ((Decimal("99999999999.000001"), -1), Decimal("99999999998.000001")),
        ((1e-20, 3e-20), 4e-20),
        ((2**0.5,), 2**0.5),
        ((123456789.1234567,), 123456789.1234567),
        ((99999999999.5, 1e-6), Decimal("99999999999.500001")),  # which no float can hold
        ((7.0, Decimal("1.00"), 2), 10),
    ],
)
def test_costs_add_up_exactly_in_the_type_given(costs, total):
    with decimal.localcontext(prec=2):
        (best,) = dancing.cheapest(priced(*costs))
        assert (best.cost, type(best.cost)) == (total, type(total))


def test_a_small_cost_counts_beside_a_great_one():
    result = run("solve", stdin="a\na |0.0000004\na |0.0000001\na |1000000")
    assert result == (0, "cost 0.0000001\n1: a |0.0000001\n", "cheapest cost 0.0000001\n")


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-25, 8)), min_size=1, max_size=5))
def test_costs_of_any_sizes_are_exact_or_refused(pairs):
    tokens = [f"{digits}e{power}" for digits, power in pairs]
    exact = list(map(Fraction, tokens))
    try:
        problem = read("a\n" + "".join(f"a |{token}\n" for token in tokens))
    except dancing.InputError as error:
        assert "decimal places" in str(error)
        assert sum(map(abs, exact)) * Fraction(10) ** -min(power for _, power in pairs) > 10**18
    else:
        assert [best.cost for best in dancing.cheapest(problem, 2)] == sorted(exact)[:2]


def test_the_smallest_costs_are_written_and_read_back():
    assert read(written(priced(1e-200))).option(0).cost == Decimal("1e-200")


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        (float("nan"), "option 0: a cost must be finite, not NaN"),
        (Decimal("sNaN"), "not NaN"),
        (-np.inf, "not infinity"),
        (1e300, "beyond the limit"),
        (Decimal("1e-999999999"), "999,999,999 decimal places"),
        (Decimal("1." + "0" * 70 + "1"), "71 decimal places, but .* only 18"),
        (Fraction(1, 3), "1/3 has no exact decimal"),
        ("1.5", "must be a number"),
    ],
)
def test_what_is_no_cost_is_refused(cost, message):
    with pytest.raises(dancing.InputError, match=message):
        priced(cost)


def test_costs_that_could_overflow_are_refused():
    with pytest.raises(
        dancing.InputError, match=r"option 0: the cost 0.000001 .* exactly with only 5"
    ):
        priced(1e-6, *[10**11] * 30)


@given(st.lists(st.decimals(-1000, 1000, places=4), min_size=1, max_size=5))
def test_files_keep_every_digit(costs):
    orlib = [f"{len(costs)} {len(costs)}", *(f"{c} 1 {k}" for k, c in enumerate(costs, 1))]
    for text, format in (written(priced(*costs)), "dlx"), ("\n".join(orlib), "orlib"):
        problem = dancing.read(io.StringIO(text), format=format)
        assert [problem.option(k).cost for k in range(len(costs))] == costs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\na |1.5\na |NaN", "line 3: .*not NaN"),
        ("a\na |1 |1e-70", "option 0: .* 70 decimal places"),
        ("a\na |inf |-inf", "line 2: .*not NaN"),
        ("a\na |-inf", "line 2: .*not infinity"),
        ("a\na |12,5", r"line 2: expected a cost such as \|7 or \|12.5"),
        ("2 2\n1.5 1 1\nnan 1 2", "line 3: .*not NaN"),
        ("2 2\n1.5 1 1\n2 1 1.5", "line 3: expected a whole number"),
    ],
)
def test_a_bad_cost_in_a_file_has_its_line(text, message):
    with pytest.raises(dancing.InputError, match=message):
        read(text)


def test_the_command_prints_decimals_as_they_were_written():
    text = "a b\na |.05 |5e-2\nb |0.2\na b |0.3000001"
    assert run("solve", stdin=text)[1:] == (
        "cost 0.3\n0: a |0.1\n1: b |0.2\n",
        "cheapest cost 0.3\n",
    )
    lines = run("solve --json", stdin=text).out.splitlines()
    assert [json.loads(line, parse_float=str)["cost"] for line in lines] == ["0.3", "0.3"]


def test_no_upper_bound_is_read_written_and_checked():
    for text in "1:|a b\na\na\nb", "a[1:] b\na\na\nb":
        problem = read(text)
        assert read(written(problem)).bounds == problem.bounds == {"a": (1, None), "b": (1, 1)}
    assert "\n1:2|a b\n" in written(problem)  # for Knuth's programs
    assert "bounds: 1:|a\n" in run("solve -p", stdin=text).out
    assert dancing.check(problem, [2]) == ["item 'a' is covered 0 times, not 1 or more"]


@given(st.integers(0, 2**32))
def test_no_upper_bound_agrees_with_brute_force(seed):
    rng, builder = random.Random(seed), dancing.Builder()
    bounded = random_problem(rng, options=8, costs=True)
    for item, (least, most) in bounded.bounds.items():
        builder.primary(item, times=(least, rng.choice((most, None))))
    builder.secondary(*bounded.secondary)
    for items, colors, cost, _ in map(bounded.option, range(bounded.option_count)):
        if set(items) & set(bounded.primary):
            builder.option(items, colors=colors, cost=cost / 10)
    problem = builder.build()
    expected = brute_force(problem)
    kernel = rng.choice((None, "plain", "links", "bitset", "sweep"))
    assert dancing.count(problem, kernel=kernel) == len(expected)
    assert {drawn.options for drawn in dancing.sample(problem, 3)} <= set(expected)
    costs = sorted(dancing.Solution(problem, cover).cost for cover in expected)
    assert [best.cost for best in dancing.cheapest(problem, 2, kernel=kernel)] == costs[:2]


def test_a_frame_names_items_and_labels_options():
    columns = {"x": [True, False, True], "a": [1, 0, 0], "b": pd.array([0, 1, 1], dtype="Int64")}
    frame = pd.DataFrame(columns, index=["left", "right", "rival"])
    for secondary in "x", 0:
        problem = dancing.Problem.from_matrix(frame, secondary=[secondary])
        assert (problem.primary, problem.secondary) == (("a", "b"), ("x",))
        assert [found.labels for found in dancing.solutions(problem)] == [("left", "right")]
    with pytest.raises(dancing.InputError, match="there is no column 'y'"):
        dancing.Problem.from_matrix(frame, secondary=["y"])
    with pytest.raises(dancing.InputError, match="item 'a' is declared twice"):
        dancing.Problem.from_matrix(frame[["a", "a"]])
    frame.loc["right", "b"] = pd.NA
    with pytest.raises(dancing.InputError, match="row 'right', column 'b': expected 0 or 1"):
        dancing.Problem.from_matrix(frame)


def test_a_small_difference_is_no_noise():
    builder = dancing.Builder()
    builder.primary("a")
    for cost in 1000.000000000001, 1000.0:
        builder.option("a", cost=cost)
    assert dancing.cheapest(builder.build())[0].options == (1,)
