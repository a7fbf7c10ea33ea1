"""`dancing kakuro --create`: a dialogue in which a board is typed, corrected and saved."""

import re
import sys
from pathlib import Path

import dancing
from dancing import InputError
from dancing.cli import streams, targets
from dancing.cli.forms import Screen
from dancing.cli.report import differences
from dancing.puzzles.kakuro import Draft, Kakuro, read_each
from dancing.puzzles.kit import cell_name, shown
from dancing.runtime.files import head, replace

_PATIENCE = 10  # seconds to spend on finding out whether the solution is unique
_LONGEST_LINE = 1 << 16
_SIZE = re.compile(r"([0-9]{1,9})(?:[\s,x]+([0-9]{1,9}))?")
_CORRECTION = re.compile(r"([0-9]{1,9})\s*:(.*)")
_HELP = r"""Type each row with spaces between its cells:
  .      a white cell        17\    a clue down
  -      a black cell        \4     a clue across
                             17\4   both
or as the numbers of the CSV form: 0 white, -1 black, 1704 for 17\4. At any time:
  2: ROW   type row 2 again    show   draw the board    quit   leave without saving"""


def create_board(target: str) -> None:
    """Ask for a board on standard error, read it from standard input, and save it."""
    _check(target)
    if head(Path(target)):
        streams.note(f"{target} exists; you will be asked before it is replaced.")
    dialogue = _Dialogue(target)
    try:
        dialogue.run()
    except EOFError:
        raise InputError("the input ended, and nothing was saved") from None
    finally:
        if dialogue.draft and dialogue.draft.rows and not dialogue.saved:
            streams.note(f"The rows that were not saved:\n{dialogue.draft}")


def _check(target: str) -> None:
    targets.check({"--create": target}, None)
    try:
        if head(Path(target)):
            read_each(target)
    except (OSError, InputError):
        raise InputError(f"--create would overwrite {target}, which is not a kakuro") from None


class _Dialogue:
    def __init__(self, target: str) -> None:
        self.target = target
        self.draft: Draft | None = None
        self.saved = False

    def run(self) -> None:
        self.draft = draft = _ask_size()
        if draft is None:
            return
        streams.note(_HELP)
        while not self.saved:
            if draft.is_complete:
                line = _ask("save, save OTHER_FILE, quit, or a row again as 2: ROW > ")
            else:
                line = _ask(f"row {len(draft.rows) + 1} of {draft.height} > ")
            if line == "quit":
                return
            try:
                self._obey(draft, line)
            except InputError as error:
                streams.note(f"Not accepted: {error}")

    def _obey(self, draft: Draft, line: str) -> None:
        verb, _, rest = line.partition(" ")
        if line == "show":
            _show(draft)
        elif line == "help":
            streams.note(_HELP)
        elif verb == "save":
            if not draft.is_complete:
                raise InputError(f"row {len(draft.rows) + 1} is still to come")
            self._save(draft, rest.strip() or self.target)
        elif correction := _CORRECTION.fullmatch(line):
            draft.enter(int(correction[1]) - 1, correction[2])
            _show(draft)
        elif line and draft.is_complete:
            raise InputError(f"the board is complete, and {shown(line)} is no command")
        elif line:
            draft.enter(len(draft.rows), line)
            if draft.is_complete:
                _show(draft)

    def _save(self, draft: Draft, target: str) -> None:
        Kakuro(draft.rows)  # which refuses what could not be read back
        try:
            _check(target)
            question = f"{target} exists. Replace it? [y/N] "
            if head(Path(target)) and _ask(question).lower() not in ("y", "yes"):
                return
            replace(Path(target), draft.csv().encode())
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(f"{target}: {getattr(error, 'strerror', error)}") from None
        self.saved = True
        streams.note(f"Saved {target}")


def _ask(prompt: str) -> str:
    print(streams.escaped(prompt), end="", file=sys.stderr, flush=True)
    try:
        line = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
    except UnicodeDecodeError:
        raise InputError("standard input is not text") from None
    if not line.endswith("\n") or not sys.stdin.isatty():  # nothing has echoed the line's end
        streams.note("")
    if not line:
        raise EOFError
    return line.strip()


def _ask_size() -> Draft | None:
    while (line := _ask("Rows and columns, those of clues included > ")) != "quit":
        if (size := _SIZE.fullmatch(line)) and size[2] is None:
            size = _SIZE.fullmatch(f"{line} {_ask('Columns > ')}")
        try:
            if not size or size[2] is None:
                raise InputError("expected two numbers, such as 8 8")
            return Draft(int(size[1]), int(size[2]))
        except InputError as error:
            streams.note(f"Not accepted: {error}")
    return None


def _show(draft: Draft) -> None:
    if not draft.rows:
        raise InputError("there is no row yet")
    streams.write(f"{Screen().text(draft)}\n")
    if draft.is_complete:
        streams.note(_verdict(draft))


def _verdict(draft: Draft) -> str:
    try:
        puzzle = Kakuro(draft.rows)
        found = list(
            map(puzzle.decode, dancing.solutions(puzzle.problem, limit=2, timeout=_PATIENCE))
        )
    except InputError as error:
        return f"It cannot be saved yet: {error}"
    except dancing.Incomplete:
        return f"Whether it has a unique solution was not settled within {_PATIENCE} seconds."
    if not found:
        return f"It has no solution: {puzzle.explain() or 'a full search found none'}."
    if len(found) == 1:
        return "It has a unique solution."
    one, two = (board.grid for board in found)
    r, c = differences(one, two)[0]
    return f"The solution is not unique: {cell_name((r, c))} may be {one[r][c]} or {two[r][c]}."
