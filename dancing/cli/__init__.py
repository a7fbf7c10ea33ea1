"""The command line. A command reads its puzzle and hands the problem to `answer`."""

from dancing.cli.app import main

__all__ = ["main"]
