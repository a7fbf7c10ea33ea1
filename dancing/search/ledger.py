"""The books of a search: every solution is counted, held, or in exactly one task."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from dancing.kernels.task import Task
from dancing.model.matrix import Ints
from dancing.search.backlog import BELOW_THE_TOP, Backlog, Entry


@dataclass
class Ledger:
    """Change it only within `interrupts.deferred()`, so that Ctrl-C finds the books in order."""

    backlog: Backlog
    running: dict[int, list[Entry]] = field(default_factory=dict)  # by ticket
    held: deque[Ints] = field(default_factory=deque)  # tidy blocks, not yet taken by the caller
    solutions: int = 0  # counted, or taken by the caller
    nodes: int = 0  # visited by runners
    earlier_seconds: float = 0.0  # spent in the runs that this one resumes
    subsearches: int = 0
    messages: int = 0
    share: float | None = None  # of the work that is done, while it goes on apart from the tasks

    @staticmethod
    def of(tasks: Iterable[Task]) -> Ledger:
        return Ledger(Backlog(Entry(task, BELOW_THE_TOP if task.forks else 0) for task in tasks))

    @property
    def searched(self) -> bool:
        return not self.backlog and not self.running

    @property
    def all_nodes(self) -> int:
        return self.nodes + self.backlog.explored

    def tasks(self) -> list[Task]:
        """All the work that is not yet committed."""
        groups = [*self.running.values(), self.backlog.entries]
        return [entry.task for group in groups for entry in group]

    def recall(self) -> None:
        """Take back the running tasks. Their tickets are void, so late replies do no harm."""
        while self.running:
            self.backlog.put_back(self.running.popitem()[1])
