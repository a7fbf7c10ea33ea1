"""What users stored with version 1.0.0 opens whole, and finishes with the right answer.

That release wrote everything in `files-1.0/`, each search stopped part of the way. Never write them
anew: a failure here is a broken promise.
"""

import hashlib
import json
import shutil
from base64 import b64decode, b64encode
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import dancing
from dancing.puzzles import kakuro
from dancing.puzzles.queens import Queens
from tests.cli.running import run
from tests.released import problems
from tests.released.problems import class_of, covers, queens_solutions, square_symmetries

FILES = Path(__file__).parent / "files-1.0"
DOMINOES_12 = 53_060_477_521_960_000  # OEIS A004003


@pytest.fixture(autouse=True)
def _copies(tmp_path, monkeypatch):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def saved(name):
    return json.loads((FILES / f"{name}.checkpoint").read_text().splitlines()[1])


def altered(name, **changes):
    """A checkpoint with false totals, which only a search that starts afresh would not show."""
    body = json.dumps(saved(name) | changes)
    path = Path(f"{name}.altered")
    path.write_text(f"dancing checkpoint 1 {hashlib.sha256(body.encode()).hexdigest()}\n{body}\n")
    return path


def finished_output(name):
    """The output file of a resumed search, which has kept what was there and added to it."""
    before, after = (FILES / f"{name}.out").read_text(), Path(f"{name}.out").read_text()
    assert after.startswith(before) and len(after) > len(before) > 0
    return after


def options_in(text):
    return [tuple(json.loads(line)["options"]) for line in text.splitlines()]


def queens_options(n):
    return [tuple(r * n + c for r, c in enumerate(columns)) for columns in queens_solutions(n)]


def queens_classes(n, solutions):
    symmetries = square_symmetries(n)
    return sorted(class_of([[divmod(k, n)] for k in options], symmetries) for options in solutions)


def all_classes(pieces, symmetries):
    cells = {cell for piece in pieces for cell in piece}
    return sorted({class_of(cover, symmetries) for cover in covers(cells, pieces)})


@pytest.fixture(scope="module")
def domino_classes():
    classes = all_classes(problems.domino_pieces(6), square_symmetries(6))
    assert len(classes) == 930
    return classes


@pytest.mark.parametrize(("name", "exhaustive"), [("count", True), ("count-symmetry", False)])
def test_a_count(name, exhaustive):
    problem, so_far = Queens(10).problem, int(saved(name)["solutions"], 16)
    assert 0 < so_far < 724
    assert dancing.count(problem, exhaustive=exhaustive, checkpoint=f"{name}.checkpoint") == 724
    more = altered(name, solutions=hex(so_far + 1000))
    assert dancing.count(problem, exhaustive=exhaustive, kernel="plain", checkpoint=more) == 1724


def test_a_count_on_the_command_line_with_workers():
    result = run("queens -n 10 -j 2 --checkpoint count-symmetry.checkpoint")
    assert (result.status, result.out) == (0, "724 solutions\n")


@pytest.mark.parametrize("name", ["distinct-count-early", "distinct-count"])
def test_a_distinct_count(name, domino_classes):
    def count(checkpoint, **keywords):
        return dancing.count(problems.dominoes(6), distinct=True, checkpoint=checkpoint, **keywords)

    assert count(f"{name}.checkpoint") == len(domino_classes)
    more = altered(name, solutions=hex(int(saved(name)["solutions"], 16) + 8000))
    assert count(more, kernel="plain") == len(domino_classes) + 1000


def test_a_distinct_count_keeps_the_solutions_that_symmetries_fix():
    assert saved("distinct-count-early")["state"] == {"fixed": None}
    fixed = int(saved("distinct-count")["state"]["fixed"], 16)
    more = altered("distinct-count", state={"fixed": hex(fixed + 8000)})
    assert dancing.count(problems.dominoes(6), distinct=True, checkpoint=more) == 1930


def test_merging():
    problem, merging = problems.dominoes(12), saved("merging")["state"]["merging"]
    assert dancing.count(problem, checkpoint="merging.checkpoint", timeout=120) == DOMINOES_12

    (piece,) = merging["pieces"]
    states = np.frombuffer(b64decode(piece["rows"]), "<u8").reshape(-1, piece["columns"]).copy()
    states[:, 1] *= 2  # the count, after one word of frontier
    doubled = merging | {"pieces": [piece | {"rows": b64encode(states.tobytes()).decode()}]}
    checkpoint = altered("merging", state={"merging": doubled})
    assert dancing.count(problem, checkpoint=checkpoint, timeout=120) == 2 * DOMINOES_12


def is_langford_pairing(problem, solution):
    covered = [item for k in solution.options for item in problem.option(k).items]
    return len(covered) == len(set(covered)) == 45


def test_solve():
    problem = problems.langford(15)
    assert is_langford_pairing(problem, dancing.solve(problem, checkpoint="solve.checkpoint"))

    (task,) = saved("solve")["tasks"]
    first = task["path"][0]  # the search goes on below its first choice, and nowhere else
    below = altered("solve", tasks=[task | {"forks": [f for f in task["forks"] if f > 0]}])
    assert first in dancing.solve(problem, checkpoint=below).options
    assert dancing.solve(problem, kernel="plain", checkpoint=altered("solve", tasks=[])) is None


def test_solve_gives_the_solution_that_it_had_found():
    problem = problems.langford(15)
    solution = dancing.solve(problem, checkpoint="solve-held.checkpoint")
    assert is_langford_pairing(problem, solution)
    assert [[list(solution.options)]] == saved("solve-held")["held"]


def test_cheapest():
    problem, best = problems.priced_queens(9), saved("cheapest")["state"]["best"]
    cost = {s: sum(problems.price(*divmod(k, 9)) for k in s) for s in queens_options(9)}
    found = dancing.cheapest(problem, 5, checkpoint="cheapest.checkpoint")
    assert [cost[solution.options] for solution in found] == sorted(cost.values())[:5]
    assert len(set(found)) == 5

    kept = dancing.cheapest(problem, 5, checkpoint=altered("cheapest", tasks=[]))
    assert [list(solution.options) for solution in kept] == best
    assert kept != found


def resume_listing(name, problem, **keywords):
    """All the solutions in the output, of which the resumed search gives just the new ones."""
    assert saved(name)["held"] and saved(name)["tasks"]
    files = {"checkpoint": f"{name}.checkpoint", "output": f"{name}.out"}
    with dancing.solutions(problem, **files, **keywords) as found:
        rest = [solution.options for solution in found]
    listed = options_in(finished_output(name))
    assert listed[int(saved(name)["solutions"], 16) :] == rest
    assert (found.stats.solutions, found.stats.complete) == (len(listed), True)
    return listed


def test_a_listing():
    assert sorted(resume_listing("list", Queens(9).problem)) == queens_options(9)


def test_a_listing_on_the_command_line():
    files = "--checkpoint command-list.checkpoint --output command-list.out"
    assert run(f"queens -n 8 -s --json {files}").records[-1]["solutions"] == 92
    assert sorted(options_in(finished_output("command-list"))) == queens_options(8)


# Which solution stands for its class depends on how options are ranked. A resumed search that ranks
# them otherwise than the release did loses some classes and repeats others.


@pytest.mark.parametrize("name", ["distinct-queens", "distinct-queens-exhaustive"])
def test_a_distinct_listing_of_queens(name):
    exhaustive = name.endswith("exhaustive")
    listed = resume_listing(name, Queens(10).problem, distinct=True, exhaustive=exhaustive)
    classes = queens_classes(10, listed)
    assert len(classes) == len(set(classes)) == 92  # OEIS A002562
    assert not any(dancing.check(Queens(10).problem, options) for options in listed)


def test_a_distinct_listing_of_dominoes(domino_classes):
    pieces, symmetries = problems.domino_pieces(6), square_symmetries(6)
    listed = resume_listing("distinct-dominoes", problems.dominoes(6), distinct=True)
    assert sorted(class_of([pieces[k] for k in s], symmetries) for s in listed) == domino_classes


def test_a_distinct_listing_that_split_on_a_subgroup():
    pieces, symmetries = problems.ring_pieces(16), problems.ring_symmetries(16)
    listed = resume_listing("distinct-ring", problems.ring(16), distinct=True)
    classes = sorted(class_of([pieces[k] for k in s], symmetries) for s in listed)
    assert classes == all_classes(pieces, symmetries)


def test_distinct_queens_on_the_command_line():
    files = "--checkpoint command-queens.checkpoint --output command-queens.out"
    assert run(f"queens -n 9 --distinct -s {files}").status == 0
    boards = finished_output("command-queens").split("\n\n")
    listed = [[k for k, mark in enumerate(board.split()) if mark == "Q"] for board in boards]
    assert queens_classes(9, listed) == sorted(set(queens_classes(9, queens_options(9))))


def test_distinct_tilings_on_the_command_line(domino_classes):
    files = "--checkpoint command-tiling.checkpoint --output command-tiling.out"
    result = run(f"tiling --board 6x6 --pieces dominoes --copies any --distinct -s --json {files}")
    assert result.records[-1]["complete"]
    classes = []
    for line in finished_output("command-tiling").splitlines():
        grid, pieces = json.loads(line)["grid"], {}
        for row, column in product(range(6), repeat=2):
            pieces.setdefault(grid[row][column], []).append((row, column))
        classes.append(class_of(pieces.values(), square_symmetries(6)))
    assert sorted(classes) == domino_classes


def test_an_exported_problem():
    problem, built = dancing.read("shifts.dlx"), problems.shifts()
    assert (problem.primary, problem.secondary) == (built.primary, built.secondary)
    assert problem.bounds == {"early shift": (1, 1), ("day", 2): (1, 1), "Zoë": (1, 2)}
    assert list(map(problem.option, range(6))) == list(map(built.option, range(6)))
    assert (tuple(problem.included), tuple(problem.excluded)) == ((0,), (4,))
    found = [(solution.labels, solution.cost) for solution in dancing.cheapest(problem, 9)]
    assert found == [(("a", {"k": [None]}), 5), (("a", (1, 2)), 7)]
    assert run("solve shifts.dlx --count").out == "2 solutions\n"


def test_a_saved_kakuro():
    # 23 down is 6, 8 and 9; 16 is 7 and 9; and the runs of one cell fix the last row.
    digits = {(1, 1): 9, (1, 2): 7, (2, 1): 8, (2, 2): 9, (2, 3): 2, (3, 1): 6, (3, 3): 1}
    puzzle = kakuro.read("kakuro.csv")
    (solution,) = dancing.solutions(puzzle.problem)
    for grid in puzzle.decode(solution).grid, run("kakuro kakuro.csv --json").records[0]["grid"]:
        assert {(r, c): grid[r][c] for r, c in digits} == digits


def test_a_tiling_that_the_release_ruled_out_by_its_colouring():
    command = "tiling --board 4x5 --pieces tetrominoes --checkpoint ruled-out.checkpoint"
    result = run(*command.split())
    assert (result.status, result.out) == (0, "0 solutions\n")
