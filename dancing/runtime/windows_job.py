"""On Windows a child is not told that its parent has gone, but a job dies with its owner."""

import ctypes
import struct
import subprocess
from functools import cache
from typing import Any

_EXTENDED_LIMITS = 9
_ONLY_FLAGS = struct.Struct("16xI124x")  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
_KILL_ON_CLOSE = 0x2000
_SILENT_BREAKAWAY = 0x1000  # so that a child's own compiler may outlive us


def end_with_us(child: subprocess.Popen[bytes]) -> None:
    kernel32, job = _job()
    kernel32.AssignProcessToJobObject(job, child._handle)  # type: ignore[attr-defined]


@cache
def _job() -> tuple[Any, int]:
    kernel32 = ctypes.WinDLL("kernel32")  # type: ignore[attr-defined]
    job = kernel32.CreateJobObjectW(None, None)
    limits = _ONLY_FLAGS.pack(_KILL_ON_CLOSE | _SILENT_BREAKAWAY)
    kernel32.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
    return kernel32, job
