"""An executor may lose a reply, and give the request again to the very worker that made it."""

from functools import partial
from itertools import combinations, count

import pytest

from dancing import Problem
from dancing.kernels.kernel import UNLIMITED
from dancing.kernels.task import Task, root_path
from dancing.methods.priced.fixed import FixedPrices
from dancing.parallel.runner import Request, Runner
from dancing.parallel.transport import never
from dancing.planning.plan import Plan
from tests.support import brute_force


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
            covers |= {tuple(row) for batch in reply.batches for row in batch.tolist()}
            task = reply.rest
    assert len(covers) >= k and covers <= set(brute_force(problem))
