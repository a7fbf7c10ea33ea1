"""What a user can ask. A question knows its table of entrants, and how their results add up."""

import math
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

from numpy.typing import ArrayLike

from dancing.kernels.cases import Answers, Cases
from dancing.kernels.kernel import UNLIMITED, as_batch
from dancing.methods import stored
from dancing.methods.method import Job
from dancing.methods.priced.shortlist import Shortlist
from dancing.model import limits
from dancing.model.check import check
from dancing.model.costs import Cost
from dancing.model.errors import InputError
from dancing.model.group import Group
from dancing.model.incomplete import Incomplete
from dancing.model.lowering import lower
from dancing.model.matrix import Ints
from dancing.model.problem import Problem, require_problem
from dancing.model.solution import Solution
from dancing.model.stats import Estimate, Stats
from dancing.search import tables
from dancing.search.settings import checked_memory, require_whole

Hint = Solution | Iterable[int] | None

_MOST_DRAWS = 10_000_000


class Question:
    """The part of a search that differs from verb to verb. It stays in the main process.

    Attributes:
        name: What is asked, in words. A checkpoint resumes only under the same name.
        table: Who is tried on it.
        lowering: The problem as methods see it. What they find, and `held`, is in its options.
        solutions: How many are counted, or taken by the caller.
        held: What is found for the caller, and not yet taken.
        cutoff: No cover that costs more is of use.
    """

    name: str
    table: tables.Table
    cutoff: int | None = None

    def __init__(self, problem: Problem) -> None:
        require_problem(problem)
        self.problem, self.lowering = problem, lower(problem)
        self.solutions = 0
        self.held: deque[Any] = deque()

    @property
    def settled(self) -> bool:
        """Whether the answer is in hand, however much the methods have left to do."""
        return False

    def solution(self, options: ArrayLike) -> Solution:
        """The user's, from one that a method found."""
        return Solution(self.problem, self.lowering.options(options))

    def job(self, job: Job) -> Job:
        """That of the settings, with what this question adds to it."""
        return job

    def add(self, found: Sequence[Any], count: int) -> None:
        """Take in what a slice handed over, exactly once; `count` solutions are known of."""
        self.solutions = count

    def share(self) -> float:
        """How much of it is answered, where it can tell that better than a method can."""
        return 0.0

    def costs(self, bound: Callable[[], float]) -> tuple[Cost | None, Cost | None]:
        """That of the cheapest cover so far, and the least possible, given the methods' bound."""
        return None, None

    def state(self) -> dict[str, Any]:
        """What a checkpoint keeps, as data for JSON."""
        return {}

    def restore(self, state: Any) -> None:
        """Take up a saved state. It is read under `stored.trusting_nothing`."""

    def incomplete(self, message: str, stats: Stats, bound: Callable[[], float]) -> Incomplete:
        """What can be said on giving up, when no cover yet to be found is below the bound."""
        return Incomplete(message, stats)


def _up_to_symmetry(
    verb: str, problem: Problem, distinct: bool, *choices: tables.Table
) -> tuple[str, tables.Table]:
    """The name of a question; and its table for no symmetries, for those declared, or for all."""
    if distinct and (group := problem._symmetry_group):
        if not isinstance(group, Group):
            return f"{verb} up to all symmetries", choices[2]
        name = f"{verb} up to the symmetries {group.fingerprint()}"
        return name, choices[2 if problem._orbits else 1]
    return verb, choices[0]


class Count(Question):
    """How many solutions there are or, if `distinct`, how many classes."""

    def __init__(self, problem: Problem, distinct: bool = False, memory: int | None = None) -> None:
        super().__init__(problem)
        self._memory = checked_memory(memory)
        choices = tables.COUNT, tables.COUNT_CLASSES, tables.COUNT_ALL_CLASSES
        self.name, self.table = _up_to_symmetry("count", problem, distinct, *choices)

    def job(self, job: Job) -> Job:
        return job._replace(memory=self._memory)


class Listing(Question):
    """Every solution or, if `distinct`, one of each class. It holds batches."""

    def __init__(self, problem: Problem, distinct: bool = False) -> None:
        super().__init__(problem)
        choices = tables.LIST, tables.LIST_CLASSES, tables.LIST_ALL_CLASSES
        self.name, self.table = _up_to_symmetry("list", problem, distinct, *choices)

    def job(self, job: Job) -> Job:
        return job._replace(listing=True)

    def add(self, found: Sequence[Ints], count: int) -> None:
        for batch in filter(len, found):
            self.held += self.lowering.by_length(batch)

    def state(self) -> dict[str, Any]:
        return {"solutions": hex(self.solutions), "held": [batch.tolist() for batch in self.held]}

    def restore(self, state: Any) -> None:
        self.solutions = stored.read_count(state["solutions"])
        options = self.lowering.problem.option_count
        self.add([stored.read_batch(rows, options) for rows in state["held"]], 0)


class First(Listing):
    """One solution. It is never taken, so a checkpoint keeps it for the next to ask."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.name = "solve"

    @property
    def settled(self) -> bool:
        return bool(self.held)


class Cheapest(Question):
    """The `k` cheapest covers, or some that are within a `gap` of them."""

    table = tables.CHEAPEST
    shortlist: Shortlist
    _hint: list[int]
    _bound: float

    def __init__(self, problem: Problem, k: int, gap: float = 0, hint: Hint = None) -> None:
        super().__init__(problem)
        require_whole(k, "k", least=1)
        if isinstance(gap, bool) or not (isinstance(gap, Real | Decimal) and 0 <= float(gap) < 1):
            raise InputError(f"gap must be a share below 1, such as 0.01 for 1%, not {gap!r}")
        self.name = f"cheapest {k}" + f" within a gap of {float(gap)}" * bool(gap)
        lowered = self.lowering.problem
        self.shortlist = Shortlist(lowered._matrix, k, float(gap), problem._unit.constant)
        self._bound = -math.inf
        given = hint.options if isinstance(hint, Solution) else () if hint is None else hint
        self._hint = self.lowering.stand_ins(list(problem._each_checked(given)))
        if hint is not None and not check(lowered, self._hint):
            self.shortlist.offer(as_batch([self._hint]))
            self._hint = []
        self.cutoff = self.shortlist.cutoff

    @property
    def best(self) -> list[Solution]:
        """The cheapest covers so far, cheapest first."""
        return [self.solution(cover) for _, cover in self.shortlist.ranking()]

    def job(self, job: Job) -> Job:
        return job._replace(listing=True, shortlist=self.shortlist, hint=self._hint)

    def add(self, found: Sequence[Ints], count: int) -> None:
        for batch in found:
            self.shortlist.offer(batch)
        self.solutions, self.cutoff = len(self.shortlist), self.shortlist.cutoff

    def costs(self, bound: Callable[[], float]) -> tuple[Cost | None, Cost | None]:
        least, cost = self.shortlist.least if self.solutions else math.inf, self.problem._unit.total
        # Under a gap, covers between the cutoff and the least were never sought.
        self._bound = min(max(self._bound, bound()), least, self.shortlist.cutoff + 1)
        self._bound = math.inf if self._bound > UNLIMITED else self._bound
        best, floor = (cost(int(x)) if math.isfinite(x) else None for x in (least, self._bound))
        return best, floor

    def state(self) -> dict[str, Any]:
        return {"best": [cover for _, cover in self.shortlist.ranking()]}

    def restore(self, state: Any) -> None:
        problem = self.lowering.problem
        stored.require(all(stored.within(x, 0, problem.option_count) for x in state["best"]))
        stored.require(not any(check(problem, cover) for cover in state["best"]))
        self.add([as_batch(state["best"])], 0)

    def incomplete(self, message: str, stats: Stats, bound: Callable[[], float]) -> Incomplete:
        return Incomplete(message, stats, tuple(self.best), self.costs(bound)[1])


class Sample(Question):
    """`n` solutions at random. `solutions` is how many there were to draw from."""

    table = tables.SAMPLE

    def __init__(self, problem: Problem, n: int, seed: int | None, memory: int | None) -> None:
        super().__init__(problem)
        require_whole(n, "the size of a sample")
        limits.require_within(int(n), _MOST_DRAWS, "solutions to draw")
        self.n, self.memory = int(n), checked_memory(memory)
        self.seed = random.SystemRandom().getrandbits(128) if seed is None else int(seed)
        self.name = f"sample {n}" if seed is None else f"sample {n} with the seed {seed}"
        self.drawn: list[Solution] = []

    @property
    def settled(self) -> bool:
        return not self.n

    def job(self, job: Job) -> Job:
        return job._replace(limit=self.n, seed=self.seed, memory=self.memory)

    def add(self, found: Sequence[Ints], count: int) -> None:
        self.solutions = count
        for batch in found:
            rows = self.lowering.expand(batch).tolist()
            self._keep([option for option in row if option >= 0] for row in rows)

    def state(self) -> dict[str, Any]:
        return {"seed": hex(self.seed), "drawn": [solution.options for solution in self.drawn]}

    def restore(self, state: Any) -> None:
        stored.require(all(stored.within(x, 0, self.problem.option_count) for x in state["drawn"]))
        self.seed = stored.read_count(state["seed"])
        self._keep(state["drawn"])

    def _keep(self, rows: Iterable[list[int]]) -> None:
        self.drawn += [Solution(self.problem, tuple(sorted(row))) for row in rows]


class Prediction(Question):
    """What it would take to visit every solution."""

    name, table = "estimate", tables.ESTIMATE
    estimate: Estimate | None = None

    def add(self, found: Sequence[Estimate], count: int) -> None:
        self.estimate = found[-1] if found else self.estimate


class Each(Question):
    """For each case: its solutions up to `limit`, and the first. It holds `Answers`."""

    name, table = "each", tables.EACH

    def __init__(
        self, problem: Problem, cases: Iterator[Cases], limit: int | None, size: int = 0
    ) -> None:
        super().__init__(problem)
        if limit is not None:
            require_whole(limit, "limit")
        if self.lowering.problem is not problem:
            self.table = tables.EACH_LOWERED
        self.cases, self.limit = cases, limit
        self._size = size  # how many cases there are, if that is known
        self._answered = 0

    def job(self, job: Job) -> Job:
        return job._replace(problem=self.problem, cases=self.cases, limit=self.limit)

    def add(self, found: Sequence[Answers], count: int) -> None:
        self.held += found

    def share(self) -> float:
        return self._size and self._answered / self._size

    def take(self) -> Answers:
        answers: Answers = self.held.popleft()
        self.solutions += int(answers.counts.sum())
        self._answered += len(answers.counts)
        return answers

    def incomplete(self, message: str, stats: Stats, bound: Callable[[], float]) -> Incomplete:
        return Incomplete(f"{message}, with {self._answered:,} done", stats)
