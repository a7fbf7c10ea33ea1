"""An executor may lose a reply, and give the request again to the very worker that made it."""

import pickle
from functools import partial
from itertools import combinations, count
from unittest.mock import Mock

import pytest

from dancing import Problem
from dancing.kernels.kernel import UNLIMITED
from dancing.kernels.task import Task, root_path
from dancing.methods.priced.fixed import FixedPrices
from dancing.methods.priced.fresh import FreshPrices
from dancing.parallel.runner import Request, Runner
from dancing.parallel.transport import never
from dancing.planning.plan import Plan
from dancing.runtime import clock
from tests.search.samples import queens
from tests.support import brute_force


def covers_in(reply):
    return {tuple(row) for batch in reply.batches for row in batch.tolist()}


@pytest.mark.parametrize("lost", range(3))
@pytest.mark.parametrize("k", [1, 2, 3])
def test_covers_whose_report_was_lost_are_found_again(k, lost):
    problem = Problem.from_options(combinations("abcd", 2))
    runner = Runner(problem._matrix, Plan("plain"), True, partial(FixedPrices, size=k))
    task, covers, slices = Task(root_path(problem)), set(), count()
    while task:
        cutoff = UNLIMITED if len(covers) < k else -1  # every cover costs 0
        reply = runner.serve(Request([task], 0, cutoff=cutoff), never)
        if next(slices) != lost:
            covers |= covers_in(reply)
            task = reply.rest
    assert len(covers) >= k and covers <= set(brute_force(problem))


def test_a_subtree_whose_report_was_lost_is_not_skipped_in_an_equal_task(monkeypatch):
    monkeypatch.setattr("dancing.parallel.runner._LEAST_BUDGET", 1)
    monkeypatch.setattr(clock, "now", lambda: 1.0)
    problem = queens(10)
    runner = Runner(problem._matrix, Plan("links"), True, partial(FreshPrices, size=1000))
    lost = runner.serve(Request([Task(root_path(problem))], 0, cutoff=UNLIMITED), never)
    assert len(covers_in(lost)) == 724  # by the inner kernel, which priced nodes now race

    monkeypatch.setattr(clock, "now", lambda: 2.0)  # the race is over
    task, covers = Task(lost.rest.path, lost.rest.forks), set()  # as another worker left it
    while task:
        reply = runner.serve(Request([task], 0, cutoff=UNLIMITED), never)
        task, covers = reply.rest, covers | covers_in(reply)
    assert len(covers) == 724


def test_a_worker_goes_on_from_its_own_reply_without_starting_again(monkeypatch):
    problem = queens(8)
    kernel = Plan("plain").build(problem._matrix)
    monkeypatch.setattr(kernel, "start", Mock(wraps=kernel.start))
    runner = Runner(problem._matrix, Plan("plain"), False, bare_kernel=kernel)
    first = runner.serve(Request([Task(root_path(problem))], 0), never)
    runner.serve(Request([pickle.loads(pickle.dumps(first.rest))], 0), never)
    assert kernel.start.call_count == 1
