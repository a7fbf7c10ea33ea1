"""How a search is to be run."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from dancing.methods.method import DEFAULT_MEMORY
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.stats import Progress
from dancing.parallel.workers import Workers
from dancing.planning.plan import KERNELS, SOLVERS
from dancing.runtime.cores import usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Executor

WorkerCount = int | Literal["auto", "adaptive"] | None
FilePath = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keywords of the public verbs, checked. `dancing.solutions` says what they mean."""

    workers: WorkerCount = None
    depth: int = 3
    kernel: str | None = None
    limit: int | None = None
    exhaustive: bool = False
    seed: int | None = None
    timeout: float | None = None
    checkpoint: FilePath | None = None
    output: FilePath | None = None
    executor: Executor | None = None
    progress: Callable[[Progress], object] | None = None

    def __post_init__(self) -> None:
        if self.workers not in (None, "auto", "adaptive"):
            require_whole(self.workers, "workers", ", 'auto' or 'adaptive'")
            limits.require_within(int(self.workers or 0), limits.WORKERS, "workers")
        require_whole(self.depth, "depth")
        if self.limit is not None:
            require_whole(self.limit, "limit")
        if self.seed is not None:
            require_whole(self.seed, "seed")
        if self.kernel is not None and self.kernel not in KERNELS + SOLVERS:
            names = ", ".join(KERNELS + SOLVERS)
            raise InputError(f"there is no kernel {self.kernel!r}: choose {names}")
        if not (self.timeout is None or _is_duration(self.timeout)):
            raise InputError(f"timeout must be 0 or more seconds, not {self.timeout!r}")
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise InputError(f"executor must be a concurrent.futures.Executor: {self.executor!r}")
        if self.progress is not None and not callable(self.progress):
            raise InputError(f"progress must be a function, not {self.progress!r}")
        files = [file for file in (self.checkpoint, self.output) if file is not None]
        for file in files:
            if not isinstance(file, str | os.PathLike) or not Path(file).name:
                raise InputError(f"{file!r} is not the name of a file")
        if len(set(map(os.path.realpath, files))) < len(files):
            raise InputError(f"{self.output} cannot be both the checkpoint and the output")

    def new_workers(self) -> Workers:
        if self.workers == "adaptive":
            return Workers(0, self.executor, self.depth, 0 if self.executor else limits.WORKERS)
        count = usable_cores() if self.workers == "auto" else int(self.workers or 0)
        return Workers(count, self.executor, self.depth)

    @property
    def timeout_message(self) -> str:
        return f"stopped early, at the time limit of {self.seconds:g} s"

    @property
    def seconds(self) -> float:
        return math.inf if self.timeout is None else float(self.timeout)


def checked_memory(memory: int | None) -> int:
    if memory is None:
        return DEFAULT_MEMORY
    require_whole(memory, "memory", ", in bytes")
    return int(memory)


def _is_duration(value: object) -> bool:
    try:
        return isinstance(value, numbers.Real) and float(value) >= 0
    except OverflowError:
        return False


def require_whole(value: object, name: str, alternative: str = "", least: int = 0) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(
            f"{name} must be a whole number from {least} up{alternative}, not {value!r}"
        )
