"""The command line. A command reads its puzzle and hands the problem to `answer`."""

import gc
import os
import sys

__all__ = ["main"]


def main() -> int:
    """Set this process up for a quick start, run the command line, and return its exit status."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a thread for each core
    sys.set_int_max_str_digits(0)  # a count can have any number of digits
    gc.disable()  # imports make many objects and little garbage
    try:
        from dancing.cli import app

        program = app.program_for(sys.argv[1:])
    except KeyboardInterrupt:
        return 130
    gc.freeze()
    gc.enable()
    status = app.run(program, sys.argv[1:])
    gc.freeze()  # or Python would go through all of Numba's objects as it exits
    return status
