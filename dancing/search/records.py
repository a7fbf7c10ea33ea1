"""Keeping a search's checkpoint and output file in step with it."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from dancing.methods import stored
from dancing.methods.portfolio import Portfolio
from dancing.model.errors import Error, InputError
from dancing.model.lowering import Lowering
from dancing.model.matrix import Ints
from dancing.model.stats import Stats
from dancing.runtime import clock, files, signals
from dancing.search import checkpoint, migrations
from dancing.search.dependents import Mark
from dancing.search.output import Output, destination
from dancing.search.questions import Question
from dancing.search.settings import Settings

_SHORTEST_INTERVAL, _LONGEST_INTERVAL = 0.1, 30.0  # seconds between saves
_SAVING_SHARE = 0.01  # of the time, at most: a slow disk makes the intervals longer
_SAVED_BYTES_A_SECOND = 1e8


class Records:
    """The files of one search; either or both may be absent.

    Attributes:
        earlier: The totals of the runs that this one resumes.
    """

    def __init__(self, question: Question, settings: Settings) -> None:
        self._question = question
        self._checkpoint = settings.checkpoint
        self._destination = None if settings.output is None else destination(settings.output)
        self._output: Output | None = None
        self._files = ExitStack()
        self._began, self._due = 0.0, math.inf  # never, unless there is something to save
        self.earlier = Stats()

    def open(self, make_methods: Callable[[], Portfolio]) -> Portfolio:
        """Resume the question and its methods. Nothing is written until all is known to fit."""
        with self._naming_the_checkpoint():
            saved = None if self._checkpoint is None else self._claim(self._checkpoint)
            mark = self._restore(saved) if saved else None
        methods = make_methods()
        if saved:
            with self._naming_the_checkpoint(), stored.trusting_nothing():
                methods.restore(saved.methods)
        if self._destination:
            path = None if self._checkpoint is None else self._path
            self._output = self._files.enter_context(closing(Output(self._destination, mark, path)))
        finished = saved and methods.report.done and not self._question.held  # and so never changes
        if self._checkpoint is not None and not finished:
            self._began = self._due = clock.now()
        return methods

    def write(self, batch: Ints) -> None:
        if self._output:
            self._output.write(self._question.lowering.expand(batch), self._question.solutions)

    def save_if_due(self, methods: Portfolio, stats: Callable[[], Stats]) -> None:
        """Save often while the search is young, so that it never loses much of its work."""
        if (began := clock.now()) < self._due:
            return
        affordable = (began - self._began) * _SAVING_SHARE * _SAVED_BYTES_A_SECOND
        if methods.report.state_bytes <= affordable:
            self.save(methods, stats())
            now = clock.now()
            interval = min(max((now - self._began) / 2, _SHORTEST_INTERVAL), _LONGEST_INTERVAL)
            self._due = now + max(interval, (now - began) / _SAVING_SHARE)

    def save(self, methods: Portfolio, stats: Stats) -> None:
        if self._due == math.inf:
            return
        with signals.deferred():
            if self._output:
                self._output.sync()  # first, since the checkpoint vouches for it
            snapshot = checkpoint.Snapshot(
                problem=self._fingerprint,
                question=self._question.name,
                answer=self._question.state(),
                methods=methods.state(),
                nodes=stats.nodes,
                seconds=stats.seconds,
                kernel=stats.kernel,
                output=self._output and self._output.mark._asdict(),
            )
            try:
                files.replace(self._path, checkpoint.encode(snapshot))
            except OSError as error:
                cause = f"cannot save the checkpoint: {error.strerror}"
                raise Error(f"{self._checkpoint}: {cause}") from None

    def close(self) -> None:
        self._files.close()

    def _claim(self, file: str | os.PathLike[str]) -> checkpoint.Snapshot | None:
        """Lock the checkpoint against other searches, and read it if it exists."""
        self._path = Path(os.path.realpath(file))
        self._fingerprint = checkpoint.fingerprint(self._question.lowering)
        if self._path.exists() and not self._path.is_file():
            raise InputError("a checkpoint must be an ordinary file")
        self._files.enter_context(files.locked(Path(f"{self._path}.dancing-lock")))
        files.remove_drafts(self._path)
        with suppress(FileNotFoundError), self._path.open("rb") as opened:
            data = opened.read(len(checkpoint.MAGIC))
            saved = checkpoint.decode(data + opened.read() if data == checkpoint.MAGIC else data)
            ruled_out = migrations.as_ruled_out(self._question.problem)
            if saved.problem != checkpoint.fingerprint(Lowering(ruled_out)):
                return saved
        return None

    def _restore(self, saved: checkpoint.Snapshot) -> Mark | None:
        """Take up the question and the totals, and return how much of the output is to stay."""
        question = self._question
        if saved.problem != self._fingerprint:
            raise InputError("the checkpoint belongs to another problem")
        if saved.question != question.name:
            raise InputError(f"the checkpoint is for {saved.question!r}, not {question.name!r}")
        self.earlier = Stats(nodes=saved.nodes, seconds=saved.seconds, kernel=saved.kernel)
        with stored.trusting_nothing():
            question.restore(saved.answer)
            mark = None if saved.output is None else Mark(**saved.output)
            stored.require(mark is None or stored.within([mark.length, mark.crc32], 0, 2**63))
        if not question.solutions:
            return None
        if (mark and mark.style) != (self._destination and self._destination.style):
            written = f"an output file in the style {mark.style!r}" if mark else "no output"
            raise InputError(f"the search began with {written}, and must go on in the same way")
        return mark

    @contextmanager
    def _naming_the_checkpoint(self) -> Iterator[None]:
        try:
            yield
            return
        except BlockingIOError:
            cause = "another search is running on this checkpoint"
        except OSError as error:
            cause = f"cannot use the checkpoint: {error.strerror}"
        except InputError as error:
            cause = str(error)
        raise InputError(f"{self._checkpoint}: {cause}")
