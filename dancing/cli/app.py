"""The program as a whole: finding the command, and turning every ending into an exit status."""

import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

import typer

import dancing
from dancing.cli import signals, streams
from dancing.cli.command import Version
from dancing.cli.pages import HELP_FLAGS, FrontPage, epilog
from dancing.cli.report import Status
from dancing.runtime.limits import with_limits

# The module in commands/ that defines each command. A run imports only the one that it needs.
COMMANDS = {
    "queens": "queens",
    "pentominoes": "tiling",
    "tiling": "tiling",
    "sudoku": "sudoku",
    "logic": "logic",
    "kakuro": "kakuro",
    "book": "book",
    "solve": "solve",
    "compile": "compile",
}

_ABOUT = "Solve exact cover problems, and puzzles that come down to them."
_EXAMPLES = epilog(
    ("dancing queens 8 -s", "all 92 boards"),
    ("dancing solve problem.dlx -s", "a problem of your own"),
    ("dancing help sudoku", "the options of a command"),
)


def run(program: Any, arguments: Sequence[str]) -> int:
    """Run the program that was made for these arguments, and return its exit status."""
    arguments = _with_help_as_flag(arguments or ["help"])
    with streams.prepared(), signals.handled(), warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            status = program.main(arguments, "dancing", standalone_mode=False)
        except (Exception, KeyboardInterrupt) as error:
            status, message = _verdict(error, arguments[0])
            if message and status == Status.FAILED:
                message = with_limits(message)
            if message:
                streams.note(f"dancing: {' '.join(message.splitlines())}")
    return int(status or Status.DONE)


def program_for(arguments: Sequence[str]) -> Any:
    """The program with the command that the arguments name, or else with every command."""
    application = typer.Typer(
        help=_ABOUT,
        epilog=_EXAMPLES,
        add_completion=False,
        context_settings={
            "help_option_names": HELP_FLAGS,
            "color": False if os.environ.get("NO_COLOR") else None,
        },
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @application.callback(cls=FrontPage)
    def root(version: Version = False) -> None:
        pass

    for name in COMMANDS.keys() & arguments[:1] or COMMANDS:
        module = importlib.import_module(f"dancing.cli.commands.{COMMANDS[name]}")
        getattr(module, name).add_to(application)
    return typer.main.get_command(application)


def _with_help_as_flag(arguments: Sequence[str]) -> list[str]:
    if arguments[0] != "help":
        return list(arguments)
    return [*(topic for topic in arguments[1:2] if topic != "help"), "--help"]


def _verdict(error: BaseException, command: str) -> tuple[int, str]:
    """The exit status for an exception, and the line that explains it."""
    match error:
        case KeyboardInterrupt() | typer.Abort():
            return Status.INTERRUPTED, "interrupted"
        case dancing.InputError():
            return Status.BAD_INPUT, str(error)
        case dancing.Incomplete():
            return Status.TIMED_OUT, str(error)
        case streams.ReaderGone():
            return Status.FAILED, ""
        case dancing.Error():
            return Status.FAILED, str(error)
        case MemoryError():
            return Status.FAILED, "out of memory"
        case RuntimeError(args=["can't start new thread" as cause]):
            return Status.FAILED, cause
        case OSError(strerror=str(cause), filename=file):
            return Status.FAILED, f"{file}: {cause}" if file else cause
    # Typer's usage errors have no public class in common across its versions.
    if describe := getattr(error, "format_message", None):
        helper = f"dancing {command} -h" if command in COMMANDS else "dancing -h"
        return Status.BAD_INPUT, f"{describe().rstrip('.')} (see '{helper}')"
    if sys.flags.dev_mode:
        raise error
    return Status.FAILED, f"internal error: {error!r} (PYTHONDEVMODE=1 shows where)"


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    streams.note(f"dancing: warning: {' '.join(str(message).split())}")
