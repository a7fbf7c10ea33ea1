"""A new method as docs/architecture.md says to write one: a class, and a row."""

import math

import dancing
from dancing.methods.method import Entrant, Method, Report, Role
from dancing.search import tables
from tests.search.samples import leaving_out, stats_of


class Products(Method):
    """Counts a problem whose options each hold a single item, an item at a time."""

    def __init__(self, job):
        self.problem, self.factors = job.problem, []

    def advance(self, turn):
        problem, item = self.problem, self.problem.primary[len(self.factors)]
        options = map(problem.option, range(problem.option_count))
        self.factors.append(sum(item in option.items for option in options))
        done = len(self.factors) == len(problem.primary)
        return Report(nodes=1, count=math.prod(self.factors) if done else 0, done=done)

    def state(self):
        return self.factors

    def restore(self, state):
        self.factors = state
        return Report()


def has_single_items(job):
    problem = job.problem
    return all(len(problem.option(k).items) == 1 for k in range(problem.option_count))


ROW = Entrant("products", Products, Role.ANSWERS, applies=has_single_items)


def test_it_shares_the_time_is_reported_and_resumes(monkeypatch, tmp_path, ticking):
    monkeypatch.setattr(tables, "COUNT", [*tables.COUNT, ROW])
    problem, stops = dancing.Problem.from_options([k] for k in range(60) for _ in range(3)), 0
    with leaving_out("merging", "parts", "symmetry"):
        while True:
            try:
                stats = stats_of(dancing.count, problem, timeout=0.2, checkpoint=tmp_path / "c")
                break
            except dancing.Incomplete:
                stops += 1
                assert stops < 100
    outcomes = {line.name: line.outcome for line in stats.methods}
    assert (stats.solutions, stops > 0) == (3**60, True)
    assert (outcomes["products"], outcomes["tree"]) == ("answered", "stopped")
