"""Starting our own code in a new interpreter, without running any of the caller's."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from multiprocessing import connection
from pathlib import Path
from typing import Any

_MOST_HANDLES = 60 if sys.platform == "win32" else sys.maxsize  # that one call can wait for


def start_python(
    module: str, argument: str, *, keep: int | None = None, detached: bool = False
) -> subprocess.Popen[bytes]:
    """Run `module.main(argument)`, out of reach of Ctrl-C, with the handle `keep` left open.

    A child that is `detached` may outlive us, so it shares neither our terminal nor our stderr.
    """
    options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    options["stderr"] = subprocess.DEVNULL if detached else None
    options["env"] = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    if sys.platform == "win32":
        # A virtual environment's Python only launches the real one, which a kill could then miss.
        options["executable"] = sys._base_executable  # type: ignore[attr-defined]
        options["env"]["__PYVENV_LAUNCHER__"] = sys.executable
        own_console = subprocess.CREATE_NO_WINDOW if detached else 0
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | own_console
        if keep is not None:
            os.set_handle_inheritable(keep, True)
            options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [keep]})
    else:
        options |= {"start_new_session": True} if detached else {"process_group": 0}
        options["pass_fds"] = () if keep is None else (keep,)
    home = str(Path(__file__).parents[2])
    folders = [folder for folder in sys.path if isinstance(folder, str)]
    if home not in folders:
        folders.insert(0, home)
    code = f"import sys; sys.path[:] = sys.argv[2:]; from {module} import main; main(sys.argv[1])"
    python = [sys.executable, *["-O"] * sys.flags.optimize]  # so that our bytecode is the same
    child = subprocess.Popen([*python, "-c", code, argument, *folders], **options)
    if sys.platform == "win32" and not detached:
        from dancing.runtime.windows_job import end_with_us

        end_with_us(child)
    return child


def connection_to_parent(handle: int) -> Any:
    """In a child, its end of a `multiprocessing.Pipe`, whose handle was kept."""
    return getattr(connection, "PipeConnection", connection.Connection)(handle)


def readable(connections: Iterable[Any], timeout: float) -> list[Any]:
    """Those that have a message or have ended, after waiting that long at most for one."""
    every = list(connections)
    if len(every) <= _MOST_HANDLES:
        return connection.wait(every, timeout)
    groups = [every[k : k + _MOST_HANDLES] for k in range(0, len(every), _MOST_HANDLES)]
    deadline = time.monotonic() + timeout
    while True:
        found = [each for group in groups for each in connection.wait(group, 0)]
        if found or time.monotonic() >= deadline:
            return found
        time.sleep(0.001)
