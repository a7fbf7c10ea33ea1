"""What a search has done, and what it has yet to do."""

from dataclasses import dataclass

from dancing.model.costs import Cost


@dataclass(frozen=True, kw_only=True)
class Stats:
    """The totals of a search so far.

    Attributes:
        solutions: How many were found. It is the number that exist only if `complete`.
        complete: Whether the whole tree has been searched.
        nodes: Nodes of the search tree visited.
        seconds: Wall time of planning, tables and search, without start-up and compilation.
        kernel: The kernel that ran last.
        plan: How it searched, in words; it may be empty.
        subsearches: Tasks handed to workers.
        messages: Replies received from workers.
    """

    solutions: int = 0
    complete: bool = False
    nodes: int = 0
    seconds: float = 0.0
    kernel: str = "plain"
    plan: str = ""
    subsearches: int = 0
    messages: int = 0


@dataclass(frozen=True)
class Progress:
    """A report from a running search.

    Attributes:
        stats: The totals so far.
        share: The estimated part of the tree that is done, from 0 to 1. It can go down.
        nodes_per_second: The recent pace, of all workers together.
        seconds_left: An estimate, or None while there is none.
        cost: For `cheapest`, that of the cheapest cover so far, if there is one.
        bound: For `cheapest`, a cost that no cover goes below, if one is known.
    """

    stats: Stats
    share: float
    nodes_per_second: float
    seconds_left: float | None
    cost: Cost | None = None
    bound: Cost | None = None


@dataclass(frozen=True)
class Estimate:
    """A prediction of the search that visits every solution. Each error is one standard error.

    Attributes:
        probes: How many random descents it rests on; 0 if the search was so short that it was run,
            which makes the figures exact.
        kernel: The kernel whose tree and pace these are.
    """

    nodes: float
    nodes_error: float
    solutions: float
    solutions_error: float
    seconds: float
    seconds_error: float
    probes: int
    kernel: str
