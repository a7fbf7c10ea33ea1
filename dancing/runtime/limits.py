"""Naming the limits on this process, which the errors that they cause never do."""

import sys

if sys.platform != "win32":
    import resource  # now, while a file can still be opened

# By flag of `ulimit`: the resource, and the MiB below which NumPy's BLAS may end the process.
_MEMORY = {"-v": ("RLIMIT_AS", 120), "-d": ("RLIMIT_DATA", 64)}
_FEW_FILES = 256  # no system allows fewer unless it is asked to


def require_room_for_numpy() -> None:
    if any(_limit(name) < least << 20 for name, least in _MEMORY.values()):
        raise MemoryError


def with_limits(message: str) -> str:
    """The message of a failure, with each limit that may lie behind it."""
    limits = [
        f"ulimit {flag} allows {most >> 20:,} MiB of memory"
        for flag, (name, _) in _MEMORY.items()
        if (most := _limit(name)) < sys.maxsize
    ]
    files = _limit("RLIMIT_NOFILE")
    if files < (sys.maxsize if "Too many open files" in message else _FEW_FILES):
        limits.append(f"ulimit -n allows {files:,} open files")
    return f"{message} ({'; '.join(limits)})" if limits else message


def _limit(name: str) -> int:
    if sys.platform == "win32":
        return sys.maxsize
    most, _ = resource.getrlimit(getattr(resource, name))
    return sys.maxsize if most == resource.RLIM_INFINITY else most
