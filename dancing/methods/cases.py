"""Solving one problem many times over, with other options included in each case."""

from collections import deque
from dataclasses import dataclass, field

from dancing import tuning
from dancing.kernels.cases import Answers
from dancing.kernels.kernel import UNLIMITED
from dancing.kernels.task import as_path
from dancing.methods.method import Job, Method, Report, Turn
from dancing.methods.portfolio import Portfolio
from dancing.model.matrix import Ints
from dancing.parallel.case_runner import CaseRunner, Rest
from dancing.parallel.dispatcher import Dispatcher, Parcel
from dancing.parallel.workers import Workers
from dancing.planning import choice
from dancing.planning.plan import Plan
from dancing.runtime import clock, loading

_LEAD = 4  # chunks for each worker that may be ahead of the caller


@dataclass(eq=False)
class _Chunk:
    """Some of the cases, which one worker has at a time."""

    rest: Rest
    answers: list[Answers] = field(default_factory=list)  # not yet handed over
    out: bool = False


@dataclass
class _HardCase:
    """A case that holds up those behind it, and the portfolio that it is put to."""

    key: tuple[_Chunk, int]  # with the number of cases that were left in it
    since: float
    methods: Portfolio | None = None
    solutions: list[Ints] = field(default_factory=list)


class EachCase(Method):
    """Hands over `Answers` in the order of the cases. What reading them raises comes in turn."""

    def __init__(self, job: Job) -> None:
        self._job, matrix = job, job.problem._matrix
        self._limit = UNLIMITED if job.limit is None else min(int(job.limit), UNLIMITED)
        self._modules = choice.modules(matrix, job.kernel or "links")
        self._has_stopgap = job.kernel is None and choice.suits_plain(matrix)
        self._plan = self._planned = Plan(job.kernel or "links")
        self._dispatcher: Dispatcher[_Chunk] | None = None
        self._chunks: deque[_Chunk] = deque()
        self._hard: _HardCase | None = None
        self._ending: Exception | None = None

    def advance(self, turn: Turn) -> Report:
        if dispatcher := self._open(turn.seconds):
            helped = self._help_hard_case(turn.seconds)
            if dispatcher.parallel or not helped:
                self._exchange(dispatcher, 0 if helped else turn.seconds)
        answers = self._in_order()
        ending = None if self._chunks or answers else self._ending
        if ending and not isinstance(ending, StopIteration):
            raise ending
        nodes = sum(int(each.nodes.sum()) for each in answers)
        return Report(answers, nodes, done=ending is not None, plan=self._plan)

    def close(self) -> None:
        self._forget_hard_case()
        if self._dispatcher:
            self._dispatcher.close()

    def _open(self, seconds: float) -> Dispatcher[_Chunk] | None:
        """A dispatcher: to `plain`, in this process, until the planned kernel is compiled."""
        if self._dispatcher and self._plan is self._planned:
            return self._dispatcher
        if loading.ready(*self._modules, within=0 if self._has_stopgap else seconds):
            self._plan, workers = self._planned, self._job.workers
        elif self._has_stopgap and not self._dispatcher:
            self._plan, workers = Plan("plain"), Workers()
        else:
            return self._dispatcher
        self._dispatcher = Dispatcher(
            CaseRunner(self._job.problem, self._plan, self._limit), workers
        )
        return self._dispatcher

    def _exchange(self, dispatcher: Dispatcher[_Chunk], seconds: float) -> None:
        may_read = True  # once, since reading may wait for the caller's input

        def supply() -> Parcel[_Chunk] | None:
            nonlocal may_read
            transport = dispatcher.transport
            if may_read and not self._unsent() and len(self._chunks) < _LEAD * transport.slots:
                may_read = False
                self._read(parts=2 * transport.workers if dispatcher.parallel else 1)
            if chunk := self._unsent():
                chunk.out, length = (
                    True,
                    transport.longest_slice if dispatcher.parallel else seconds,
                )
                return Parcel((chunk.rest, length), chunk)
            return None

        dispatcher.send(supply)
        if received := dispatcher.receive(seconds):
            chunk, (answers, rest) = received
            chunk.rest, chunk.answers, chunk.out = rest, chunk.answers + answers, False

    def _unsent(self) -> _Chunk | None:
        return next((each for each in self._chunks if each.rest.cases.size and not each.out), None)

    def _read(self, parts: int) -> None:
        if self._ending:
            return
        try:
            cases = next(self._job.cases)
        except Exception as error:
            self._ending = error
            return
        size = -(-cases.size // parts)
        self._chunks += (_Chunk(Rest(cases.part(k, k + size))) for k in range(0, cases.size, size))

    def _in_order(self) -> list[Answers]:
        ready: list[Answers] = []
        while self._chunks:
            chunk = self._chunks[0]
            ready, chunk.answers = ready + chunk.answers, []
            if chunk.rest.cases.size:
                break
            self._chunks.popleft()
        return ready

    def _help_hard_case(self, seconds: float) -> bool:
        """Whether this turn went to the methods of `solve`, on a case that holds up the rest."""
        job, chunk = self._job, self._chunks[0] if self._chunks else None
        if not (chunk and chunk.rest.begun and job.wants_few and not job.kernel):
            self._forget_hard_case()
            return False
        cases, known, begun = chunk.rest
        if (hard := self._hard) is None or hard.key != (chunk, cases.size):
            self._forget_hard_case()
            hard = self._hard = _HardCase((chunk, cases.size), clock.now())
        if not hard.methods:
            if clock.now() - hard.since < tuning.HARD_CASE:
                return False
            options = cases.part(0, 1).options
            problem = job.problem.restrict(include=options[options >= 0].tolist())
            hard.methods = Portfolio(job._replace(problem=problem, workers=Workers(), listing=True))
        if (wanted := self._limit - len(hard.solutions)) > 0 and not hard.methods.report.done:
            report = hard.methods.advance(Turn(seconds, wanted))
            hard.solutions += [solution for batch in report.found for solution in batch]
            return True
        if known and begun and not chunk.out:
            first = hard.solutions[0] if hard.solutions else as_path([])
            known.fill(0, min(len(hard.solutions), self._limit), begun.nodes, first)
            chunk.rest = Rest(cases, known)
        return False

    def _forget_hard_case(self) -> None:
        hard, self._hard = self._hard, None
        if hard and hard.methods:
            hard.methods.close()
