"""The command line: commands/, and beside it the printing and plumbing that they share."""

import atexit
import gc
import os
import sys
from typing import NoReturn

from dancing.runtime.limits import require_room_for_numpy, with_limits

__all__ = ["launch", "main"]


def launch() -> NoReturn:
    """Be the whole process, and end it without freeing its objects one by one."""

    @atexit.register  # the first, so it runs after all other cleaning up
    def leave() -> None:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(status)

    status = 1  # as Python's own, should an exception escape
    status = main()
    sys.exit(status)


def main() -> int:
    """Set this process up for a quick start, run the command line, and return its exit status."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a thread for each core
    sys.set_int_max_str_digits(0)  # a count can have any number of digits
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            stream.reconfigure(encoding="utf-8")  # a pipe's code page lacks most characters
    gc.disable()  # imports make many objects and little garbage
    try:
        require_room_for_numpy()
        from dancing.cli import app

        program = app.program_for(sys.argv[1:])
    except KeyboardInterrupt:
        return 130
    except (ImportError, MemoryError, OSError, SystemError) as error:
        cause = str(error.__cause__ or error) or "out of memory"
        print(f"dancing: cannot start: {with_limits(cause)}", file=sys.stderr)
        return 1
    gc.freeze()
    gc.enable()
    return app.run(program, sys.argv[1:])
