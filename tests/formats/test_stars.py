"""Weights and repeats in DLX."""

import random

import pytest

import dancing
from dancing.formats import text
from tests.cli.running import run
from tests.formats.test_write import everything, reread, written
from tests.support import restricted, weighted_problem

pytestmark = pytest.mark.filterwarnings("ignore:option .* has no primary item")

CHANGE = "11|total\ntotal*2 *3\n*2 total*5\n"


def options(dlx):
    return [(items, colors, *more) for items, colors, _, _, *more in everything(reread(dlx))[2]]


def test_weights_and_repeats():
    assert options("32:40|hours a*b | x\nhours*8 x:r *3 |7\n*1 a*b*2 hours*1\n") == [
        (("hours", "x"), {"x": "r"}, {"hours": 8}, 3),
        (("a*b", "hours"), {}, {"a*b": 2}, 1),
    ]


def test_a_declared_name_or_a_colour_with_a_star_means_what_it_did():
    assert options("2|a a*2 *3 * | x x*2\na a*2 *3 * x:a*2 x*2:*3\n") == [
        (("a", "a*2", "*3", "*", "x", "x*2"), {"x": "a*2", "x*2": "*3"}, {}, 1)
    ]


def test_a_file_of_many_blocks():
    count = 3 * text._BLOCK // 10
    problem = reread("0:9|a b\n" + "".join(f"b a*{k % 7 + 1} *{k % 5 + 1}\n" for k in range(count)))
    for k in range(6, count, 7 * 101):
        assert (problem.option(k).weights, problem.option(k).repeat) == ({"a": 7}, k % 5 + 1)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("a*0", "the weight of 'a' must be from 1 to 1,000,000,000, not 0"),
        ("a*-2", "the weight of 'a' must be from 1 to 1,000,000,000, not -2"),
        ("a*" + "9" * 25, "the weight of 'a' must be from 1 to"),
        ("a*7.5", "the weight of 'a' must be a whole number, not '7.5'"),
        ("a*", "the weight of 'a' must be a whole number, not ''"),
        ("a x*2", "item 'x' is secondary, so it cannot have a weight"),
        ("b*2", "item 'b' was never declared"),
        ("2*a", "item '2*a' was never declared"),
        ("a a*2", "item 'a' appears twice"),
        ("a *0", "a repeat must be from 1 to"),
        ("a * 2", "a repeat must be a whole number, not ''"),
        ("*2 a *3", "expected one repeat such as *3, but found a second"),
    ],
)
def test_a_fault_is_named_with_its_line(option, cause):
    refusal = run("solve", stdin=f"5|a | x\na*2\n{option}\n").refusal
    assert "line 3: " + cause in refusal


def test_reading_back_changes_nothing():
    for seed in range(150):
        problem = restricted(weighted_problem(rng := random.Random(seed), costs=seed % 2), rng)
        assert everything(reread(written(problem))) == everything(problem)


def test_names_with_stars_come_back_beside_weights():
    builder = dancing.Builder()
    builder.primary("a", "a*2", "*3", times=(0, 6))
    builder.option(["a*2", "*3"], weights={"a": 2}, repeat=3)
    assert everything(reread(written(problem := builder.build()))) == everything(problem)


def test_an_export_says_that_knuths_programs_cannot_read_it():
    result = run("solve --export -", stdin=CHANGE)
    assert all("Knuth's programs cannot read" in each for each in (result.out, result.err))


def test_solutions_and_the_matrix_show_the_stars(tmp_path):
    listing = "0: total*2 *3\n" * 3 + "1: total*5 *2\n"
    assert run("solve -s", stdin=CHANGE).out == listing
    assert "1 total*5 *2\n" in run("solve -p", stdin=CHANGE).out
    for _ in "ab":  # the second run knows the file for a listing of its own
        assert run("solve --output", tmp_path / "found", stdin=CHANGE).status == 0
    assert (tmp_path / "found").read_text() == listing


def test_a_clash_is_told_in_weights():
    out = run("solve --why", stdin="32:40|hours | day\nhours*24 day\nhours*12 day\n").out
    assert "  hours: 32 to 40 in all\n  day: at most once\n" in out
