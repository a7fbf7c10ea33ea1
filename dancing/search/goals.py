"""What a search is for."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from dancing.kernels import planner
from dancing.kernels.kernel import Kernel
from dancing.kernels.plan import Plan
from dancing.kernels.task import Task, as_path
from dancing.model.incomplete import Incomplete
from dancing.model.matrix import Ints, Matrix
from dancing.model.problem import Problem
from dancing.model.stats import Stats

if TYPE_CHECKING:
    from dancing.search.ledger import Ledger
    from dancing.search.settings import Settings
    from dancing.search.stages import Stage

Wrapper = Callable[[Kernel, Matrix], Kernel]


def root_path(problem: Problem) -> Ints:
    """The path to the top of a problem's tree."""
    return as_path([*problem.included, *(~option for option in problem.excluded)])


class Goal:
    """The part of a search that differs from verb to verb. It stays in the main process.

    Attributes:
        name: What is asked, in words. A checkpoint resumes only under the same name.
        listing: Whether workers send their solutions, or only count them.
        wrapper: Put around each kernel, in every worker, so it must pickle.
        cutoff: If set, it becomes the wrapped kernel's `allowance` before each slice.
    """

    name: str
    listing: bool
    wrapper: Wrapper | None = None
    cutoff: int | None = None

    def roots(self, problem: Problem) -> list[Task]:
        """The tasks that a new search begins with."""
        return [Task(root_path(problem))]

    def suits_plain(self, matrix: Matrix) -> bool:
        """Whether the search may run on `plain` until a compiled kernel is worth the wait."""
        return planner.suits_plain(matrix)

    def contenders(self, matrix: Matrix, forced: str | None) -> tuple[str, ...]:
        """The compiled modules that `choose` and the wrapper may load."""
        return planner.contenders(matrix, forced)

    def choose(
        self, matrix: Matrix, paths: Sequence[Ints], forced: str | None
    ) -> tuple[Plan, Kernel]:
        """The plan for the subtrees at `paths`, and its bare kernel."""
        return planner.choose(matrix, paths, forced)

    def prelude(self, settings: Settings, ledger: Ledger) -> Iterable[Plan | None]:
        """Do any work that must come before the search, a moment at a time."""
        return ()

    def last_stages(
        self, stage: Stage, settings: Settings, ledger: Ledger
    ) -> Generator[Stage | Plan | None, None, None]:
        """How to go on, given the planner's choice."""
        yield stage

    def answer(self, solutions: int) -> int:
        """The number to report when the ledger has this many solutions."""
        return solutions

    def accept(self, batch: Ints) -> Ints:
        """Take in a slice's solutions, exactly once, and return the rows to hand to the caller."""
        return batch

    def state(self) -> Any:
        """What a checkpoint must keep besides tasks and totals, as data for JSON."""
        return None

    def restore(self, state: Any) -> None:
        """Take up a saved `state`. Raise ValueError or TypeError if it makes no sense."""

    def saving_seconds(self) -> float:
        """Roughly how long it would take to save the `state` now."""
        return 0.0

    def incomplete(self, message: str, stats: Stats, tasks: Sequence[Task]) -> Incomplete:
        """The exception for a search that gives up with `tasks` left."""
        return Incomplete(message, stats)


class Count(Goal):
    name = "count"
    listing = False


class Listing(Goal):
    name = "list"
    listing = True


class First(Listing):
    name = "solve"
