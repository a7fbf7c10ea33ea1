"""What a search has done, and what it has yet to do."""

from dataclasses import dataclass

from dancing.model.costs import Cost


@dataclass(frozen=True)
class MethodStats:
    """What one method did in a search.

    Attributes:
        name: Such as "tree"; or "parts/tree", for one that another method ran.
        seconds: Its part of the search's. Methods that ran side by side share that time equally.
        outcome: "answered", "gave up", or "stopped" when the search had no more use for it.
    """

    name: str
    seconds: float = 0.0
    nodes: int = 0
    outcome: str = "stopped"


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
        methods: Each that ran, in the order of their first turns.
    """

    solutions: int = 0
    complete: bool = False
    nodes: int = 0
    seconds: float = 0.0
    kernel: str = "plain"
    plan: str = ""
    subsearches: int = 0
    messages: int = 0
    methods: tuple[MethodStats, ...] = ()


@dataclass(frozen=True)
class Progress:
    """A report from a running search.

    Attributes:
        stats: The totals so far.
        share: The estimated part that is done, from 0 to 1. It is 0 while that cannot be told.
        nodes_per_second: The recent pace, of all workers together.
        seconds_left: An estimate, or None while there is no sound one.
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
