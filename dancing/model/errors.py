"""The exceptions that every part raises."""


class Error(Exception):
    """The base of dancing's exceptions. Its message is one line, fit to show to a user."""


class InputError(Error, ValueError):
    """A problem, puzzle, file or argument is wrong. The message names the place and the cause."""

    _line = 0  # of a file, if the fault is in one
