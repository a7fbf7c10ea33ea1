"""Keeping a search's checkpoint and output file in step with its ledger."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from dancing.model.errors import Error, InputError
from dancing.model.matrix import Ints
from dancing.model.problem import Problem
from dancing.model.stats import Stats
from dancing.runtime import files
from dancing.search import checkpoint, interrupts
from dancing.search.goals import Goal
from dancing.search.ledger import Ledger
from dancing.search.output import Mark, Output
from dancing.search.settings import Settings

_SHORTEST_INTERVAL, _LONGEST_INTERVAL = 0.1, 30.0  # seconds between saves
_SAVING_SHARE = 0.01  # of the time, at most: a slow disk makes the intervals longer


class Records:
    """The files of one search; either or both may be absent.

    Attributes:
        kernel: The one that the resumed search last ran on.
    """

    def __init__(self, problem: Problem, goal: Goal, settings: Settings) -> None:
        self._problem = problem
        self._goal = goal
        self._settings = settings
        self._output: Output | None = None
        self._due = math.inf
        self._owner = os.getpid()
        self.kernel: str | None = None

    @contextmanager
    def kept(self, stats: Callable[[], Stats]) -> Iterator[Ledger]:
        """Open the books, new or resumed, and save them however the block ends."""
        settings = self._settings
        with ExitStack() as stack:
            saved = None
            if settings.checkpoint is not None:
                self._path = Path(os.path.realpath(settings.checkpoint))
                self._fingerprint = checkpoint.fingerprint(self._problem)
                stack.enter_context(interrupts.guarded())
                saved = self._claim(stack)
            self._ledger = self._resume(saved) if saved else self._begin()
            if settings.output is not None:
                written = saved.output if saved and saved.solutions else None
                mark = written or Mark(settings.style.name)
                self._output = Output(Path(settings.output), settings.style, mark)
                stack.enter_context(closing(self._output))
            if settings.checkpoint is not None and (not saved or saved.tasks or saved.held):
                self._began = self._due = time.monotonic()
                stack.callback(lambda: self._save(stats()))
            yield self._ledger

    def write(self, batch: Ints) -> None:
        if self._output:
            self._output.write(batch, self._ledger.solutions)

    def save_if_due(self, stats: Callable[[], Stats]) -> None:
        """Save often while the search is young, so that it never loses much of its work."""
        began = time.monotonic()
        if (
            began >= self._due
            and self._goal.saving_seconds() <= (began - self._began) * _SAVING_SHARE
        ):
            self._save(stats())
            now = time.monotonic()
            interval = min(max((now - self._began) / 2, _SHORTEST_INTERVAL), _LONGEST_INTERVAL)
            self._due = now + max(interval, (now - began) / _SAVING_SHARE)

    def _claim(self, stack: ExitStack) -> checkpoint.Snapshot | None:
        """Lock the checkpoint against other searches, and read it if it exists."""
        try:
            if self._path.exists() and not self._path.is_file():
                raise InputError("a checkpoint must be an ordinary file")
            stack.enter_context(files.locked(Path(f"{self._path}.dancing-lock"), wait=False))
            with suppress(FileNotFoundError), self._path.open("rb") as file:
                data = file.read(len(checkpoint.MAGIC))
                data += file.read() if data == checkpoint.MAGIC else b""
                saved = checkpoint.decode(data, self._fingerprint, self._problem.option_count)
                self._require_same_question(saved)
                return saved
            return None
        except BlockingIOError:
            cause = "another search is running on this checkpoint"
        except OSError as error:
            cause = f"cannot use the checkpoint: {error.strerror}"
        except InputError as error:
            cause = str(error)
        raise InputError(f"{self._settings.checkpoint}: {cause}")

    def _require_same_question(self, saved: checkpoint.Snapshot) -> None:
        settings = self._settings
        if saved.goal != self._goal.name:
            raise InputError(f"the checkpoint is for {saved.goal!r}, not {self._goal.name!r}")
        style = None if settings.output is None else settings.style.name
        saved_style = saved.output.style if saved.output else None
        if saved.solutions and style != saved_style:
            written = f"an output file in the style {saved_style!r}" if saved_style else "no output"
            raise InputError(f"the search began with {written}, and must go on in the same way")
        try:
            self._goal.restore(saved.state)
        except (ValueError, TypeError, LookupError, OverflowError):
            raise InputError("the checkpoint is damaged: its contents make no sense") from None

    def _begin(self) -> Ledger:
        return Ledger.of(self._goal.roots(self._problem))

    def _resume(self, saved: checkpoint.Snapshot) -> Ledger:
        ledger = Ledger.of(saved.tasks)
        ledger.held += saved.held
        ledger.solutions, ledger.nodes = saved.solutions, saved.nodes
        ledger.earlier_seconds = saved.seconds
        self.kernel = saved.kernel
        return ledger

    def _save(self, stats: Stats) -> None:
        if os.getpid() != self._owner:  # a copy, in a process that the caller forked
            return
        with interrupts.deferred():
            ledger = self._ledger
            if self._output:
                self._output.sync()  # first, since the checkpoint vouches for it
            snapshot = checkpoint.Snapshot(
                problem=self._fingerprint,
                goal=self._goal.name,
                state=self._goal.state(),
                solutions=ledger.solutions,
                nodes=ledger.all_nodes,
                seconds=stats.seconds,
                kernel=stats.kernel,
                output=self._output.mark if self._output else None,
                tasks=ledger.tasks(),
                held=list(ledger.held),
            )
            try:
                files.replace(self._path, checkpoint.encode(snapshot))
            except OSError as error:
                name = self._settings.checkpoint
                raise Error(f"{name}: cannot save the checkpoint: {error.strerror}") from None
