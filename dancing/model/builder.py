"""Building a problem an item and an option at a time."""

from dancing.model.draft import Draft
from dancing.model.problem import Problem, with_warning


class Builder(Draft):
    """Collects items and options, checking each as it comes, and then builds a `Problem`.

    >>> b = Builder()
    >>> b.primary("a", "b"); b.primary("c", times=(1, 2)); b.secondary("x")
    >>> b.option(["a", "c"], colors={"x": "red"}, cost=3, label="left")
    0
    >>> b.build()
    <Problem: 3 primary items, 1 secondary items, 1 options>
    """

    def build(self) -> Problem:
        """The problem so far. The builder can go on to make a larger one."""
        return with_warning(Problem(*self._fields()))
