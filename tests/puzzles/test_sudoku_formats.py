"""Other programs' formats; and a sudoku, however it is written, reads as itself or not at all."""

import csv
import io
import json
import random
import re
from itertools import chain, groupby

import pytest

import dancing
from dancing.puzzles import sudoku
from dancing.puzzles.sudoku import Sudoku
from tests.cli.running import run
from tests.puzzles import sudoku_samples as samples

PUZZLE, SOLUTION = "1.....2..3.....4", "1243342143122134"
ROWS = [[1, 0, 0, 0], [0, 0, 2, 0], [0, 3, 0, 0], [0, 0, 0, 4]]
CANDIDATES = "1...12341234123412341234.2..12341234..3.12341234123412341234...4"
TALL = ".1...3 / 4..6.. / ..2... / .2...6 / 1...5. / .3...."


def text(rows):
    return rows.replace(" / ", "\n") + "\n"


def ipuz(rows, kind="sudoku", indent=None, **more):
    fields = {"version": "http://ipuz.org/v2", "kind": [f"http://ipuz.org/{kind}#1"]}
    return json.dumps(fields | {"puzzle": rows} | more, indent=indent)


def tatham(rows, box):
    code = ""
    for filled, cells in groupby(chain(*rows), bool):
        cells = list(cells)
        runs = "z" * (len(cells) // 26) + " abcdefghijklmnopqrstuvwxy"[len(cells) % 26].strip()
        code += "_".join(map(str, cells)) if filled else runs
    return f"{box[0]}x{box[1]}:{code}"


def table(header, *records, **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows([header, *records])
    return file.getvalue()


SMALL = [
    CANDIDATES,
    CANDIDATES.replace(".", "0"),
    *("\n".join(re.findall("." * width, CANDIDATES)) for width in (4, 8, 16)),
    f"17,{CANDIDATES},{SOLUTION}",
    text("[Puzzle] / 1... / ..2. / .3.. / ...4 / [State] / 12.. / ..2. / .3.. / ...4"),
    text(f"#Aname / [State] / {SOLUTION} / [Puzzle] / {PUZZLE} / [PencilMarks] / 12,3"),
    ":0000:x:+1.....2..3.....4:::",
    f":0100-1:4:{PUZZLE}:312 412:212::",
    "2x2:1e2b3e4",
    "https://example.org/solo.html#2x2:1e2b3e4",
    *(str(ROWS).replace("0", "-1").replace("], ", end) for end in ("], ", "]\n")),
    *(ipuz(ROWS, indent=indent, solution=[[1, 2, 4, 3]] * 4) for indent in (None, 2)),
    "ipuz(" + ipuz([[str(d or "-") for d in row] for row in ROWS], empty="-") + ")",
    json.dumps({"puzzle": [[{"cell": d} if d else None for d in row] for row in ROWS]}),
    f"{SOLUTION},{PUZZLE}",
    *(f"solution{mark}puzzle\n{SOLUTION}{mark}{PUZZLE}" for mark in ",;\t| "),
    table(["id", "state", "Quizzes"], ["1234" * 4, "12....2..3.....4", PUZZLE]),
    table(["note", "puzzle"], [f'one, "two"\n{SOLUTION}', PUZZLE]),
    table(["puzzle", "note"], ["1...\n..2.\n.3..\n...4", "x"], quoting=csv.QUOTE_ALL),
]


@pytest.mark.parametrize("form", SMALL)
def test_one_puzzle_in_every_format(form):
    assert sudoku.parse(form).givens == ROWS
    assert run("sudoku", stdin=form).out == "1243\n3421\n4312\n2134\n"


def test_candidates_rule_out_digits():
    def count(form):
        return dancing.count(sudoku.parse(form).problem)

    assert count("12.." + "1234" * 15) == count(":0000:x:" + "." * 16 + ":311 411::") == 144


@pytest.mark.parametrize("header", ["puzzle,solution,note", "solution,puzzle,note", ""])
def test_a_long_table_gives_each_of_its_puzzles_once(header):
    rng = random.Random(0)
    grids = [samples.full_grid(rng, 9) for _ in range(30)]
    puzzles = [samples.thinned(rng, grid, 0.5) for grid in grids]
    records = []
    for pair in zip(grids, puzzles, strict=True):
        cells = ["".join(map(str, chain(*rows))) for rows in pair]
        note = f"see\n{cells[0]}\ntoo" if header and len(records) == 9 else ""
        records.append([*(cells[::-1] if header.startswith("p") else cells), note])
    found = sudoku.read_each(io.StringIO(table(header.split(","), *records)))
    assert [puzzle.givens for puzzle in found] == puzzles


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (f"solution,puzzle\n{SOLUTION},", "line 2: expected 81 cells .* not 0"),
        (f'puzzle,note\n{PUZZLE},"open\n{PUZZLE},x', "line 2: a quote is out of place"),
        ("2x2:1e2b3e", "expected 16 cells after 2x2, not 15"),
        ("2x2:1e2b3e5", "in r4c4, but found '5'"),
        ("2x2k:p,_a_,3a7", "only the plain and the diagonal"),
        ("4j:1e2b3e4,b_a", "only the plain and the diagonal"),
        (f":0000:x:{PUZZLE}:511::", "a digit, row and column, not '511'"),
        (ipuz(ROWS, "sudoku/hypersudoku"), "has 'hypersudoku'"),
        (ipuz(ROWS, cages=[{"cells": [[1, 1]], "value": 1}]), "has 'cages'"),
        (ipuz(ROWS, boxes=False), "has no boxes"),
        (ipuz(ROWS[:3]), "rows that make a square"),
        (ipuz(ROWS, indent=1)[:-9], "line 29: bad JSON"),
        (f"{PUZZLE} [box 3x2]", "line 1: a sudoku of size 4 cannot have boxes of 3x2"),
        (f"[diagonal]\n{PUZZLE}\n{PUZZLE}", r"line 1: put \[diagonal\] on the line of each puzzle"),
        (f"[box 3x3] [diagonal]\n{PUZZLE}", r"line 1: put \[box 3x3\] \[diagonal\] on the line"),
        (f"{PUZZLE}\n[diagonal] # next\n{PUZZLE}", r"line 2: put \[diagonal\] on the line"),
        (text(",,, / ,,,2 / ,4,, / ,,,1 / ,,,"), "as a grid on lines 1 to 4 .* lines 2 to 5"),
    ],
)
def test_faults_are_named(form, message):
    with pytest.raises(dancing.InputError, match=message):
        sudoku.parse(form)


def test_tall_boxes():
    assert "--box 3x2" in run("sudoku", stdin=text(TALL)).err
    assert "--box" not in run("sudoku", stdin=text(TALL.replace(".3....", ".33..."))).err
    assert run("sudoku --box 3x2", stdin=text(TALL)).out.startswith("214563\n")
    assert sudoku.parse(text(TALL), box=(3, 2)).box == (3, 2)
    assert "cannot have boxes of 3x2" in run("sudoku --box 3x2", stdin=PUZZLE).refusal
    assert "cannot have boxes of 6x6" in run("sudoku --box 6", stdin=PUZZLE).refusal
    assert "such as 3x4" in run("sudoku --box tall", stdin=PUZZLE).refusal


def test_a_killer_may_have_one_cage():
    form = text("4 4 / 3 - - -" + " / - - - -" * 3 + " / 1 1 - -" + " / - - - -" * 3)
    assert run("sudoku --count", stdin=form).out == "48 solutions\n"


@pytest.mark.parametrize(("blank", "between"), [(".", ""), (".", " "), ("-", " "), ("0", " ")])
def test_a_samurai_typed_with_spaces(blank, between):
    empty = Sudoku(samurai=True)
    grid = empty.decode(dancing.solve(empty.problem)).grid
    givens = samples.thinned(random.Random(0), grid, 0.8)
    rows = [
        between.join(str(givens[r][c] or blank) if grid[r][c] else " " for c in range(21))
        for r in range(21)
    ]
    assert sudoku.parse("\n".join(rows)).givens == givens


@pytest.mark.parametrize(
    "flags",
    [
        "--diagonal",
        "-n 4 --diagonal",
        "-n 4 --diagonal --json",
        "--box 3x2",
        "--box 3x2 --diagonal --variant killer",
        "-n 4 --variant killer --difficulty easy",
        "-n 6 --variant jigsaw --diagonal",
    ],
)
def test_what_is_generated_reads_back_under_its_own_rules(flags):
    made = run(f"sudoku --generate 3 --seed 1 {flags}").out
    assert run("sudoku --count --limit 2", stdin=made).out == "1\n" * 3


def test_rules_hold_for_their_own_puzzle_alone():
    line, grid = "1" + "." * 15, text("1... / .... / .... / ....")
    content = f"One [diagonal]\n{grid}\n{grid}\n4 4 [diagonal]\n{grid}\n2x2x:1o\n{line}"
    assert run("sudoku --count", stdin=content).out.split() == ["12", "72", "12", "12", "72"]
    assert sudoku.parse(ipuz(ROWS, "sudoku/diagonalsudoku")).houses[-1][0] == (0, 3)


def ways_to_write(rows, box, rng):
    """Each text, and whether it must be read: blank rows that look like rules may be refused."""
    n = len(rows)
    symbols = [str(d) for d in range(1, 26)] if rng.random() < 0.5 else "123456789ABCDEFGHIJKLMNOP"
    blank = rng.choice(".0-_*")
    marks = [[[blank, *symbols][digit] for digit in row] for row in rows]
    sure = blank in ".0" or all(map(any, rows))
    joints = [" ", ",", ";", "\t"] + [""] * (n <= 9 or isinstance(symbols, str))
    for joint in joints:
        lines = [joint.join(row) for row in marks]
        yield "\n".join(lines), sure
        yield f"Puzzle 7\n{n} {n}\n" + "\r\n\r\n".join(lines), sure
        yield "[Puzzle]\n" + "\n".join([*lines, "[State]", *lines[::-1]]), sure
        yield joint.join(lines), True
        yield table(["id", "puzzle"], [rng.randrange(10**16), joint.join(lines)]), True
        for rule in ("", "-" * len(lines[0]), "=+="):
            ruled = [[rule, line] if k % box[0] == 0 else [line] for k, line in enumerate(lines)]
            yield "\n".join(chain(*ruled, [rule])), sure and blank != "-"
    for joint in ",;\t":
        lines = [joint.join(str(digit or "") for digit in row) for row in rows]
        yield "\n".join(lines), True
        yield "\n".join([joint * (n - 1), *lines, joint * (n - 1)]), all(map(any, rows))
        yield "\n".join(line.rstrip("\t") for line in lines), joint != "\t"
    yield "\n".join(" ".join(str(digit or -1) for digit in row) for row in rows), True
    yield tatham(rows, box), True
    yield ipuz(rows, indent=rng.choice([None, 1])), True
    yield str(Sudoku(n, rows)), True
    if n <= 9:
        digits, cells = "123456789"[:n], list(chain(*rows))
        yield (
            ":0000:x:" + "".join(rng.choice(["", "+"]) + str(d) if d else "." for d in cells),
            True,
        )
        groups = [re.sub(f"[^{d}]", ".", digits) if d else digits for d in cells]
        yield "".join(groups), True
        yield "\n".join(" ".join(groups[k : k + n]) for k in range(0, n * n, n)), True
        yield "\n".join(" ".join(str(d or digits) for d in row) for row in rows), True


@pytest.mark.parametrize(("seed", "n"), list(enumerate([4] * 6 + [6, 8, 9] * 3 + [12, 16])))
def test_a_sudoku_reads_as_itself_or_is_refused(seed, n):
    rng = random.Random(seed)
    grid = samples.full_grid(rng, n)
    rows = samples.thinned(rng, grid, rng.uniform(0.2, 0.75))
    if rng.random() < 0.4:
        rows[rng.choice([0, 2, n - 1])] = [0] * n
    rows[1] = [0, *grid[1][1:]]  # so that the size shows in the symbols
    puzzle = Sudoku(n, rows)
    for form, sure in ways_to_write(rows, puzzle.box, rng):
        found = list(sudoku.read_each(io.StringIO(form)))
        read = [(each.givens, each.houses) for each in found if isinstance(each, Sudoku)]
        if sure or read:
            assert (read, len(found)) == ([(rows, puzzle.houses)], 1), form
