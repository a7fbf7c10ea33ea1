"""Running the command line in this process, or as a real one."""

import io
import json
import os
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from dancing.cli import app

ROOT = Path(__file__).parents[2]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        """Standard output, read as JSON Lines."""
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def refusal(self):
        """The one line that explains bad input."""
        assert (self.status, self.out) == (2, ""), self
        (line,) = self.err.splitlines()
        assert line.startswith("dancing: ")
        return line


class _Stream(io.TextIOWrapper):
    def __init__(self, content=b"", terminal=False, encoding="utf-8"):
        super().__init__(io.BytesIO(content), encoding, write_through=True)
        self._terminal = terminal

    def isatty(self):
        return self._terminal

    def text(self):
        return self.buffer.getvalue().decode(self.encoding).replace(os.linesep, "\n")


def _arguments(line, more):
    return [*shlex.split(line), *map(str, more)]


def run(line, *more, stdin=None, terminal=False, encoding="utf-8"):
    """Run `dancing LINE MORE...` here. Without `stdin`, standard input is an idle terminal."""
    content = stdin.encode() if isinstance(stdin, str) else stdin
    is_file = hasattr(stdin, "fileno")
    typed = stdin if is_file else _Stream(content or b"", terminal=stdin is None)
    out, err = _Stream(terminal=terminal, encoding=encoding), _Stream(encoding=encoding)
    with mock.patch("sys.stdin", typed), redirect_stdout(out), redirect_stderr(err):
        arguments = _arguments(line, more)
        status = app.run(app.program_for(arguments), arguments)
    return Result(status, out.text(), err.text())


def start(line, *more, **keywords):
    """Start `dancing LINE MORE...` as the leader of a new process group."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-m", "dancing", *_arguments(line, more)]
    return subprocess.Popen(
        command, cwd=ROOT, text=True, start_new_session=True, **pipes | keywords
    )
