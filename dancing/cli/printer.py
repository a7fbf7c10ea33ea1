"""Where solutions go as they are found: standard output, an output file, a sheet of pictures."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from dancing import Destination, Error, Solution
from dancing.cli import streams
from dancing.cli.forms import Form
from dancing.cli.listings import is_listing
from dancing.cli.options import Options
from dancing.cli.sheet import Sheet
from dancing.cli.spelling import Batch
from dancing.runtime import files

_BATCH_ROWS = 256


class Printer:
    """Takes solutions, and prints and draws them as the options ask."""

    def __init__(self, options: Options, form: Form, by_default: bool) -> None:
        self._options, self.form, self.sheet = options, form, Sheet(options)
        form.distinct = options.distinct
        self.printing = options.solutions or (by_default and not (options.count or options.output))
        self.listing = bool(self.printing or options.drawing or options.output)
        self.output: Destination | None = None
        if options.output is not None:
            style, known = "json" if options.json else "text", partial(is_listing, shape=form.shape)
            self.output = Destination(Path(options.output), style, self._as_piped, known)
        self._begun = False

    def spell(self, batch: Batch) -> str:
        """Take a batch of solutions, and return the text for `emit`."""
        self.sheet.add(self.form.boards(batch))
        if not self.printing:
            return ""
        if self._options.json:
            return self.form.as_json(batch)
        return self.form.for_terminal(batch) if sys.stdout.isatty() else self.form.as_text(batch)

    def emit(self, text: str) -> None:
        if text:
            streams.write(text if self._options.json else _parted(text, self._begun))
            self._begun = True

    def take_all(self, solutions: Iterable[Solution]) -> None:
        """Take the whole answer of a search that picks its solutions at the end."""
        batches = list(_batches(solutions))
        if self.output:
            self.output.require_replaceable()
            try:
                with files.replacing(self.output.path) as file:
                    file.writelines(map(self._as_piped, batches, range(len(batches))))
            except OSError as error:
                raise Error(f"{self.output}: cannot write the output: {error.strerror}") from None
        for batch in batches:
            self.emit(self.spell(batch))

    def _as_piped(self, batch: Batch, earlier: int) -> bytes:
        if self._options.json:
            return self.form.as_json(batch).encode()
        text = _parted(streams.escaped(self.form.as_text(batch)), earlier > 0)
        return text.encode(errors="backslashreplace")


def _batches(solutions: Iterable[Solution]) -> Iterator[Batch]:
    """Solutions in their order, as batches of a modest size."""
    for _, rows in groupby((solution.options for solution in solutions), key=len):
        while batch := list(islice(rows, _BATCH_ROWS)):
            yield np.array(batch, dtype=np.int32)


def _parted(text: str, begun: bool) -> str:
    """Text with blank lines only between solutions, even across the pieces of a stream."""
    return "\n" * begun + text[:-1]
