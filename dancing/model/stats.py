"""What a search has done."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Stats:
    """The totals of a search so far.

    Attributes:
        solutions: How many were found. It is the number that exist only if `complete`.
        complete: Whether the whole tree has been searched.
        nodes: Nodes of the search tree visited.
        seconds: Wall time of planning, tables and search, without start-up and compilation.
        kernel: The kernel that ran last.
        subsearches: Tasks handed to workers.
        messages: Replies received from workers.
    """

    solutions: int = 0
    complete: bool = False
    nodes: int = 0
    seconds: float = 0.0
    kernel: str = "plain"
    subsearches: int = 0
    messages: int = 0
