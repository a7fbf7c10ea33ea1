"""Symmetries that nobody declared: published counts, real processes, and the lack of igraph."""

import json
import sys
import time
from contextlib import suppress
from itertools import combinations

import psutil
import pytest

import dancing
from dancing import tuning
from dancing.kernels.remainder import remainder_of
from dancing.kernels.task import as_path
from dancing.methods.symmetric import frontier
from dancing.model.graph import Graph
from dancing.puzzles.queens import Queens
from dancing.search import checkpoint
from dancing.symmetry import canoniser
from dancing.symmetry.canoniser import graph_of
from tests.cli.running import run, start
from tests.methods.counting.designs import factorisations, latin, pigeons, steiner
from tests.search.samples import leaving_out


def graphs(points, degree):
    builder = dancing.Builder()
    builder.primary(*range(points), times=degree)
    for edge in combinations(range(points), 2):
        builder.option(edge)
    return builder.build()


def bare_queens(n):
    return dancing.Problem(
        *[getattr(Queens(n).problem, x) for x in ("primary", "secondary", "_matrix")]
    )


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(tuning, "HEDGE", 1e9)
    monkeypatch.setattr(tuning, "BLISS_SET_UP", (0, 0))


@pytest.mark.parametrize(
    ("problem", "answer", "workers"),
    [(steiner(15), 60_281_712_691_200, None), (latin(6), 812_851_200, 2)],
)
def test_published_counts(problem, answer, workers, eager):
    assert dancing.count(problem, workers=workers, timeout=50) == answer


@pytest.mark.parametrize(
    ("problem", "classes", "workers"),
    [
        (steiner(13), 2, None),
        (latin(5), 2, 2),
        (factorisations(8), 6, None),
        (graphs(10, 3), 21, None),
        (bare_queens(8), 12, None),
    ],
)
def test_published_classes(problem, classes, workers):
    problem = problem.with_all_symmetries()
    found = list(dancing.solutions(problem, distinct=True, workers=workers))
    assert len(found) == classes
    assert not any(dancing.check(problem, solution.options) for solution in found)


def test_published_classes_are_counted():
    assert dancing.count(factorisations(8).with_all_symmetries(), distinct=True) == 6


def test_a_large_group_with_nothing_left_to_choose():
    problem = dancing.Problem.from_options([k] for k in range(8)).restrict(include=range(8))
    assert dancing.count(problem.with_all_symmetries(), distinct=True) == 1


def test_distinct_means_what_it_did_without_the_call():
    assert dancing.count(steiner(7), distinct=True) == 30
    assert dancing.count(steiner(7).with_all_symmetries()) == 30


def test_the_refusal_of_a_large_group_points_to_the_call():
    problem = dancing.Problem.from_options([k] for k in range(9))
    with pytest.raises(dancing.InputError, match="with_all_symmetries"):
        problem.with_symmetries({0: 1, 1: 0}, {k: (k + 1) % 9 for k in range(9)})


def test_a_small_group_prunes_as_a_declared_one_does():
    problem = bare_queens(8)
    tasks = canoniser.Canoniser(problem._matrix, as_path([]), False).pruned(declared=1)
    assert max(task.weight for task in tasks) == 8
    counts = [
        dancing.count(problem.restrict(path[path >= 0], ~path[path < 0])) * weight
        for path, _, weight, _ in tasks
        if not clashes(problem, path)
    ]
    assert sum(counts) == 92


def clashes(problem, path):
    with suppress(dancing.InputError):
        return not problem.restrict(path[path >= 0])
    return True


def test_refinement_rules_symmetry_out_without_igraph(monkeypatch):
    monkeypatch.setitem(sys.modules, "igraph", None)
    matrix = bare_queens(9)._matrix
    assert graph_of(matrix, remainder_of(matrix, as_path([]))).may_be_symmetric()
    assert not graph_of(matrix, remainder_of(matrix, as_path([~1]))).may_be_symmetric()


def test_symmetry_alone_shows_that_there_is_no_solution():
    with leaving_out("cadical", "highs", "weights", "refutation"):
        assert dancing.solve(pigeons(15), timeout=50) is None


def test_a_checkpoint_made_with_igraph_resumes_without_it(tmp_path, monkeypatch, eager):
    def pays(self):
        if len(self) > 10:
            raise KeyboardInterrupt
        return True

    file = tmp_path / "ck"
    monkeypatch.setattr(frontier.Frontier, "_pays", pays)
    with pytest.raises(KeyboardInterrupt):
        dancing.count(steiner(13), checkpoint=file)
    assert len(checkpoint.decode(file.read_bytes()).methods["symmetry"]["frontier"]) > 10
    monkeypatch.setitem(sys.modules, "igraph", None)
    assert dancing.count(steiner(13), checkpoint=file, timeout=50) == 1_197_504_000


def test_without_igraph_the_calls_say_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "igraph", None)
    with pytest.raises(dancing.Error, match=r"dancing\[symmetry\]"):
        steiner(7).with_all_symmetries()
    status, out, err = run("solve --distinct", stdin="a b\na\nb\n")
    assert status and not out and "dancing[symmetry]" in err


def test_a_count_does_without_an_igraph_that_fails(monkeypatch, eager):
    monkeypatch.setattr(Graph, "generators", lambda self: 1 / 0)
    assert dancing.count(bare_queens(13)) == 73_712


@pytest.mark.parametrize("distinct", [False, True])
def test_a_timeout_holds_while_bliss_is_stuck(monkeypatch, eager, distinct):
    monkeypatch.setattr(Graph, "generators", lambda self: time.sleep(1000))
    before = psutil.Process().children()
    with pytest.raises(dancing.Incomplete):
        dancing.count(latin(9).with_all_symmetries(), distinct=distinct, timeout=0.5)
    assert psutil.Process().children() == before


def test_classes_resume_under_another_version_of_igraph(tmp_path):
    problem, file = graphs(10, 3).with_all_symmetries(), tmp_path / "ck"
    first = list(dancing.solutions(problem, distinct=True, limit=5, checkpoint=file))
    saved = checkpoint.decode(file.read_bytes())
    state = saved.methods["classes"]["method"]
    state["igraph"] = "another"
    state["classes"] = {form[::-1]: options for form, options in state["classes"].items()}
    file.write_bytes(checkpoint.encode(saved))
    assert len(first) + len(list(dancing.solutions(problem, distinct=True, checkpoint=file))) == 21


def test_a_listing_of_classes_survives_being_killed(tmp_path):
    dancing.write(graphs(10, 3), file := tmp_path / "cubic.dlx")
    output, saved = tmp_path / "out.jsonl", tmp_path / "ck"
    line = "solve --distinct -s --json", file, "--output", output, "--checkpoint", saved
    run(*line, "--limit", 5)
    size = output.stat().st_size
    with start(*line) as process:
        while process.poll() is None and output.stat().st_size <= size:
            time.sleep(0.001)
        process.kill()
    assert run(*line).records[-1]["solutions"] == 21
    lines = output.read_text().splitlines()
    assert len({json.dumps(json.loads(each)["options"]) for each in lines}) == len(lines) == 21


def test_the_command_counts_classes_but_not_the_cheapest():
    assert run("solve --distinct", stdin="a b\na\nb\na b\n").out == "2 distinct solutions\n"
    assert "--distinct" in run("solve --distinct", stdin="a b\na |1\nb |1\n").refusal


def test_the_command_ignores_costs_when_it_counts_classes():
    priced = "a b c\na |1\nb |2\nc |3\na b |1\nb c |1\na c |1\n"
    assert run("solve --distinct --count", stdin=priced).out == "2 distinct solutions\n"


def test_a_sample_that_cannot_be_drawn_is_refused():
    with pytest.raises(dancing.Incomplete, match="cannot draw a uniform sample"):
        dancing.sample(latin(9), 1, memory=1 << 22, timeout=50)
