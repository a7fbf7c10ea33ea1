"""Saying which rules clash: the items of `solve --why`, and the clues of a puzzle."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import dancing
from dancing import Problem
from dancing.cli import questions, streams
from dancing.cli.answer import answer
from dancing.cli.forms import Form
from dancing.cli.options import Options
from dancing.cli.outcome import Outcome, Reason
from dancing.cli.printer import Printer
from dancing.cli.report import Status, conclude, counted
from dancing.cli.spelling import spell_names

Rule = TypeVar("Rule")

_BRIEFLY = 0.4  # seconds for finding a puzzle's clash, if there is another reason to give
_AT_LENGTH = 30


def answer_why(options: Options, problem: Problem) -> None:
    """Print a conflict; or, if there is a solution, answer as usual in the time that is left."""
    options.refuse("--why", "export", "estimate", "checkpoint")
    outcome, time_left, items = Outcome(), options.countdown(), None
    with questions.keywords_for(options, outcome, lambda _: "looking for a conflict") as keywords:
        keywords.pop("depth", None)
        try:
            items = dancing.conflict(problem, **keywords)
        except dancing.Incomplete as stop:
            outcome.status, items = Status.TIMED_OUT, stop.conflict
        except KeyboardInterrupt:
            outcome.status, items = Status.INTERRUPTED, keywords["progress"].incomplete("").conflict
    if items is None and not outcome.status:
        streams.note("No conflict: there is a solution")
        answer(replace(options, timeout=time_left()), Form(problem), more={"conflict": None})
        return
    Printer(options, Form(problem), by_default=False).take_all([])  # --output keeps no old answer
    text = _account(problem, items, outcome)
    if not options.json:
        streams.write(f"{text}\n")
    elif outcome.status:
        streams.note(text.partition("\n")[0])
    conclude(options, outcome.stats, problem, {"conflict": items})
    outcome.leave()


def _account(problem: Problem, items: Sequence[Any] | None, outcome: Outcome) -> str:
    if items is None:
        return f"no conflict so far, and no solution (partial: {outcome.stop})"
    lead = f"the rules of these {counted(len(items), 'item')} cannot hold together"
    lead = "the rule of this item cannot hold" if len(items) == 1 else lead
    doubt = f" (perhaps not least: {outcome.stop})" if outcome.status else ""
    bounds = problem.bounds
    plain = {*items} <= bounds.keys() and not problem.has_multiples
    options = [*map(problem.option, () if plain else range(problem.option_count))]
    colored = {item for option in options for item in option.colors}
    weighed = {item for option in options for item in option.weights}
    lines = [
        f"  {spell_names([item])}: {_rule(*bounds.get(item, (0, 1)), item in weighed)}"
        + ", or in one colour" * (item in colored)
        for item in items
    ]
    return "\n".join([f"No solution: {lead}{doubt}", *lines])


def _rule(least: int, most: int | None, weighed: bool) -> str:
    def times(number: int) -> str:
        return f"{number} in all" if weighed else "once" if number == 1 else f"{number} times"

    if most is None:
        return f"at least {times(least)}"
    if least == most:
        return f"exactly {times(most)}" if most else "never"
    return f"{least} to {times(most)}" if least else f"at most {times(most)}"


def clash_reason(
    timeout: float | None,
    find: Callable[..., Sequence[Rule]],
    noun: str,
    spell: Callable[[Rule], str] = str,
    explain: Reason = lambda: None,
) -> Reason:
    """Why a puzzle has no solution: what `explain` says, and the clues that `find` gives."""
    deadline = time.monotonic() + (timeout or math.inf)

    def reason() -> str | None:
        plain, doubt = explain(), ""
        seconds = min(max(deadline - time.monotonic(), 0), _BRIEFLY if plain else _AT_LENGTH)
        try:
            clues = find(timeout=seconds)
        except dancing.Incomplete as stop:
            if stop.conflict is None:
                return plain or f"the {noun}s clash, but there was no time to find which"
            clues, doubt = stop.conflict, " (perhaps not least: time ran out)"
        if not clues or (plain and (doubt or len(clues) <= 2)):  # these would add nothing
            return plain
        lead = f"these {len(clues)} {noun}s clash" if clues[1:] else f"this {noun} cannot hold"
        lines = [f"{plain}; {lead}" if plain else lead + doubt, *map(spell, clues)]
        return "\n  ".join(lines)

    return reason
