"""What users stored with version 1.1.0 opens whole, and finishes with the right answer.

That release wrote everything in `files-1.1/`: a checkpoint for each kind of state, stopped part of
the way. Never write them anew: a failure here is a broken promise.
"""

import json
import shutil
from pathlib import Path

import pytest

import dancing
from dancing.puzzles.queens import Queens
from tests.cli.running import run
from tests.methods.counting.designs import steiner
from tests.methods.counting.test_undeclared import bare_queens, graphs
from tests.methods.test_parts import side_by_side
from tests.released import problems
from tests.released.problems import class_of, queens_solutions, square_symmetries
from tests.search.samples import queens, stats_of

FILES = Path(__file__).parent / "files-1.1"


@pytest.fixture(autouse=True)
def _copies(tmp_path, monkeypatch):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def queens_options(n):
    return [tuple(r * n + c for r, c in enumerate(columns)) for columns in queens_solutions(n)]


@pytest.mark.parametrize(
    ("name", "problem", "answer"),
    [
        ("count", lambda: Queens(12).problem, 14_200),
        ("merging", lambda: problems.dominoes(12), 53_060_477_521_960_000),
        ("frontier", lambda: steiner(13), 1_197_504_000),
        ("symmetry", lambda: bare_queens(15), 2_279_184),
        ("parts", lambda: side_by_side(queens(8), queens(12)), 92 * 14_200),
        ("burnside", lambda: Queens(12).problem, 1787),
    ],
)
def test_counts(name, problem, answer):
    distinct = name == "burnside"
    stats = stats_of(dancing.count, problem(), distinct=distinct, checkpoint=f"{name}.checkpoint")
    assert (stats.solutions, stats.complete) == (answer, True)
    assert stats.methods[0].name == "earlier runs" and stats.methods[0].nodes


def finished_listing(name, problem, **keywords):
    before, files = (FILES / f"{name}.out").read_text(), (f"{name}.checkpoint", f"{name}.out")
    new = list(dancing.solutions(problem, checkpoint=files[0], output=files[1], **keywords))
    after = Path(files[1]).read_text()
    assert after.startswith(before) and after.count("\n") == before.count("\n") + len(new)
    return [tuple(json.loads(line)["options"]) for line in after.splitlines()]


def test_a_listing_that_a_solver_was_ahead_in():
    assert sorted(finished_listing("ledger", queens(8))) == sorted(queens_options(8))


@pytest.mark.parametrize(
    ("name", "n", "problem"),
    [("distinct", 9, Queens(9).problem), ("listed", 8, bare_queens(8).with_all_symmetries())],
)
def test_classes_of_queens(name, n, problem):
    def class_from(options):
        return class_of([[divmod(option, n)] for option in options], square_symmetries(n))

    found = [*map(class_from, finished_listing(name, problem, distinct=True))]
    assert len(found) == len({*found}) and {*found} == {*map(class_from, queens_options(n))}


def test_classes_by_their_forms():
    assert len(finished_listing("forms", graphs(8, 3).with_all_symmetries(), distinct=True)) == 6


def test_cheapest():
    costs = [sum(problems.price(*divmod(k, 8)) for k in each) for each in queens_options(8)]
    found = dancing.cheapest(problems.priced_queens(8), 3, checkpoint="cheapest.checkpoint")
    assert [solution.cost for solution in found] == sorted(costs)[:3]


@pytest.mark.parametrize(
    ("name", "problem", "memory"),
    [("unranking", problems.dominoes(8), None), ("bucketing", queens(10), 0)],
)
def test_samples(name, problem, memory):
    resumed = dancing.sample(problem, 5, seed=1, memory=memory, checkpoint=f"{name}.checkpoint")
    assert resumed == dancing.sample(problem, 5, seed=1, memory=memory)


def test_dlx_notes():
    problem, built = dancing.read("shifts.dlx"), problems.shifts()
    assert (problem.bounds, problem.secondary) == (built.bounds, built.secondary)
    assert list(map(problem.option, range(6))) == list(map(built.option, range(6)))


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("sudoku sudoku.txt", "1\n1\n"),
        ("sudoku killer.txt", "1 solution\n"),
        ("sudoku jigsaw.txt", "1 solution\n"),
        ("kakuro kakuro.txt", "1 solution\n"),
        ("logic logic.txt", "1 solution\n"),
    ],
)
def test_generated_puzzles(command, counts):
    assert run(command, "--count").out == counts
