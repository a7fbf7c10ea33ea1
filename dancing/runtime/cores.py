"""How many cores we may use."""

import math
import os
from pathlib import Path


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
