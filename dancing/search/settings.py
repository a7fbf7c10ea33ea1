"""How a search is to be run."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from dancing.kernels.plan import KERNELS
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.stats import Progress
from dancing.search.output import JSON_LINES, Style

if TYPE_CHECKING:
    from concurrent.futures import Executor

Workers = int | Literal["auto"] | None
FilePath = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keywords of the public verbs, checked. `dancing.solutions` says what they mean."""

    workers: Workers = None
    depth: int = 3
    kernel: str | None = None
    limit: int | None = None
    timeout: float | None = None
    checkpoint: FilePath | None = None
    output: FilePath | None = None
    style: Style = JSON_LINES  # of the output file
    executor: Executor | None = None
    progress: Callable[[Progress], object] | None = None

    def __post_init__(self) -> None:
        limits.require_within(self.worker_count, limits.WORKERS, "workers")
        require_whole(self.depth, "depth")
        if self.limit is not None:
            require_whole(self.limit, "limit")
        if self.kernel is not None and self.kernel not in KERNELS:
            raise InputError(f"there is no kernel {self.kernel!r}: choose {', '.join(KERNELS)}")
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

    @property
    def worker_count(self) -> int:
        """How many workers were asked for; 0 for none."""
        if self.workers is None:
            return 0
        if self.workers == "auto":
            return usable_cores()
        require_whole(self.workers, "workers", " or 'auto'")
        return int(self.workers)

    @property
    def timeout_message(self) -> str:
        return f"stopped early, at the time limit of {float(self.timeout or 0):g} s"

    @property
    def parallel(self) -> bool:
        return self.executor is not None or self.worker_count > 0


def usable_cores() -> int:
    """The cores that this process can keep busy, given its affinity and its container's quota."""
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = min(cores, len(os.sched_getaffinity(0)))
    return min([cores, *_quotas(Path("/sys/fs/cgroup"), Path("/proc/self/cgroup"))])


def _quotas(root: Path, membership: Path) -> list[int]:
    """The limits, in cores, of our control group and those above it, in either version's files."""
    groups = [Path(word[4:]) for word in _words(membership) if word.startswith("0::/")] or [Path()]
    pairs = [_words(root / folder / "cpu.max") for folder in (groups[0], *groups[0].parents)]
    pairs.append(_words(root / "cpu/cpu.cfs_quota_us") + _words(root / "cpu/cpu.cfs_period_us"))
    limited = [pair for pair in pairs if len(pair) == 2 and pair[0].isdigit()]
    return [math.ceil(int(quota) / int(period)) for quota, period in limited]


def _words(file: Path) -> list[str]:
    try:
        return file.read_text().split()
    except OSError:
        return []


def _is_duration(value: object) -> bool:
    try:
        return isinstance(value, numbers.Real) and float(value) >= 0
    except OverflowError:
        return False


def require_whole(value: object, name: str, alternative: str = "") -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < 0:
        raise InputError(f"{name} must be a whole number from 0 up{alternative}, not {value!r}")
