"""A long file is read and answered in bulk, and must fare as each of its lines does alone."""

import io
import random

import pytest

from dancing import InputError
from dancing.formats import text
from dancing.puzzles import sudoku
from dancing.puzzles.sudoku import reading
from dancing.puzzles.sudoku.runs import Run
from tests.cli.running import run
from tests.puzzles.sudoku_samples import full_grid, thinned


def mixed_lines(count):
    rng = random.Random(1)
    for k in range(count):
        cells = "".join(str(digit) for row in thinned(rng, full_grid(rng, 9), 0.5) for digit in row)
        dotted = cells.replace("0", ".")
        odd = [
            *(f"{dotted}{rest}" for rest in (",1.2", " é", "\t#", "#", "1", "x", " " * 10_000)),
            *(dotted[:80], f"99{dotted[2:]}", f"{dotted[:40]}/{dotted[41:]}", f"id7 {cells}"),
            *("", "# a note", "-" * 81, "1.....2..3.....4", f"{dotted[:80]}\0", f"{cells[:80]}:"),
        ]
        yield odd[k // 9 % len(odd)] if k % 9 == 8 else rng.choice([cells, dotted])


FILE = "\n".join(mixed_lines(320))


@pytest.fixture(autouse=True)
def in_small_pieces(monkeypatch):
    chunks = text._chunks
    monkeypatch.setattr(text, "_chunks", lambda file: chunks(file, 1000))


def without_runs(monkeypatch):
    monkeypatch.setattr(reading, "runs_and_lines", lambda block, _: block.every_line())


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_runs_hold_the_puzzles_and_line_numbers_of_their_lines(monkeypatch, ending):
    def described():
        entries = sudoku.read_each(io.BytesIO(FILE.replace("\n", ending).encode()))
        return [str(e) if isinstance(e, InputError) else (e.line, e.givens) for e in entries]

    entries = reading.Reader(io.StringIO(FILE), None, False, None)
    assert sum(entry.size for entry in entries if isinstance(entry, Run)) > 250
    in_runs = described()
    without_runs(monkeypatch)
    assert described() == in_runs


@pytest.mark.parametrize(
    "flags", ["", "--count --limit 9", "--limit 1", "--json", "--diagonal", "-n 9", "-n 4", "-j 2"]
)
def test_the_command_answers_runs_as_it_does_single_lines(monkeypatch, tmp_path, flags):
    (file := tmp_path / "list.txt").write_text(FILE, encoding="utf-8")
    unique = [line for line in run("sudoku", file).out.splitlines() if len(line) == 81]
    assert 50 < len(unique) < 300

    def answered():
        """Without what may differ: which of several solutions comes first, and the time."""
        result = run(f"sudoku {flags}", file)
        if flags == "--json":
            *records, summary = result.records
            return [r for r in records if r.get("solutions") != 2], summary["solutions"]
        lines = result.out.splitlines()
        sure = [line[81:] if line[:81].isdigit() and line not in unique else line for line in lines]
        return result.status, result.err, lines if "--count" in flags else sure

    in_runs = answered()
    without_runs(monkeypatch)
    assert answered() == in_runs
