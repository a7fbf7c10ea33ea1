"""A child process that compiles entries, and the parent's end of it.

A compiler in our own process could be neither interrupted nor timed out. The child keeps each entry
as soon as it is made, and goes on if its parent ends: so even the shortest runs warm the cache.
"""

import gc
import json
import os
import subprocess
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache as once
from importlib import import_module
from multiprocessing import Pipe
from typing import Any, NoReturn

from dancing.model.errors import Error
from dancing.runtime import cache
from dancing.runtime.children import connection_to_parent, start_python
from dancing.runtime.entry import Entry
from dancing.runtime.fingerprint import SETTINGS, fingerprint
from dancing.runtime.linker import Code

_WAITING_SECONDS = 0.05  # between tries at a lock


class Compilation:
    def __init__(self, entries: list[Entry]) -> None:
        _announce()
        self._codes: dict[str, Code] = {}
        self._report = ""  # the child's traceback
        self._status: int | None = None
        wanted = [
            (each.function.__module__, each.function.__name__, fingerprint(each))
            for each in entries
        ]
        try:
            ours, theirs = Pipe(duplex=False)
            with theirs:
                order = json.dumps([theirs.fileno(), wanted])
                child = start_python(__name__, order, keep=theirs.fileno(), detached=True)
        except OSError as error:
            raise Error(f"cannot start the compiler: {error.strerror}") from None
        threading.Thread(target=self._listen, args=[ours, child], daemon=True).start()

    def result(self, entry: Entry) -> Code | None:
        """The entry's code, or None if that is still to come."""
        status = self._status  # read first, since it is set last
        if fingerprint(entry) in self._codes or status is None:
            return self._codes.get(fingerprint(entry))
        cause, _, details = self._report.partition("\n")
        error = Error(f"cannot compile the kernels: {cause or f'the compiler ended with {status}'}")
        error.add_note(details)
        raise error

    def _listen(self, connection: Any, child: subprocess.Popen[bytes]) -> None:
        with connection, suppress(EOFError, OSError):
            while isinstance(message := connection.recv(), dict):
                self._codes.update(message)
            self._report = message
        self._status = child.wait()


@once
def _announce() -> None:
    if cache.writable_folder():
        detail = "for this machine, which is done only once"
    else:
        detail = "for this run alone: set DANCING_CACHE_DIR to a folder that can keep them"
    if sys.stderr:
        with suppress(OSError):
            print(f"dancing: compiling kernels {detail}", file=sys.stderr, flush=True)


def main(order: str) -> NoReturn:
    """The life of the child. It sends each entry's code by its key, or a report of its failure."""
    gc.disable()  # the compiler's garbage is little, and slow to look through
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:
        if name not in SETTINGS:
            del os.environ[name]
    os.environ["NUMBA_DISABLE_INTEL_SVML"] = "1"  # or the code would depend on its being installed
    sys.modules["yaml"] = None  # type: ignore[assignment]  # so Numba reads no .numba_config.yaml
    warnings.simplefilter("ignore")  # which it would warn of, and PYTHONWARNINGS make an error
    os.umask(os.umask(0) | 0o022)  # the cache trusts no file that others may write
    handle, wanted = json.loads(order)
    parent = connection_to_parent(handle)
    for message in _messages(wanted):
        try:
            parent.send(message)
        except OSError:  # the parent has gone, and the next run will be glad of our work
            if not message:
                break  # unless another child is doing it: short runs would leave a crowd waiting
    cache.prune()
    os._exit(0)  # sooner than LLVM can be taken apart


def _messages(wanted: list[tuple[str, str, str]]) -> Iterator[dict[str, Code] | str]:
    try:
        entries = [getattr(import_module(module), name) for module, name, _ in wanted]
        if [fingerprint(entry) for entry in entries] != [key for _, _, key in wanted]:
            raise Error("their source has changed since this program started")
        for entry in entries:
            while (code := _code_of(entry)) is None:
                yield {}
                time.sleep(_WAITING_SECONDS)
            yield {fingerprint(entry): code}
    except Exception as error:
        summary = str(error).strip().partition("\n")[0] or repr(error)
        yield f"{summary}\n{traceback.format_exc()}"


def _code_of(entry: Entry) -> Code | None:
    """None while another child is at work on it."""
    with ExitStack() as stack:
        try:
            stack.enter_context(cache.lock(fingerprint(entry)))
        except BlockingIOError:
            return None
        except OSError:
            pass  # the disk is full, or the cache has just been removed
        code = cache.read(fingerprint(entry))
        if code is None:
            from dancing.runtime.compiler import compile_entry

            code = compile_entry(entry)
            cache.write(fingerprint(entry), code)
        return code
