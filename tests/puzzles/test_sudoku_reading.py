import io
import random
from contextlib import suppress
from itertools import combinations, islice

import pytest

import dancing
from dancing.puzzles import sudoku
from tests.puzzles import sudoku_samples as samples

LINE = "8.....13....35..8..5..12.47...9.87...........93..4..624......28.836..9747....4..."
ROWS = [LINE[k : k + 9] for k in range(0, 81, 9)]
GIVENS = [[int(mark.replace(".", "0")) for mark in row] for row in ROWS]
GRID = "\n".join(ROWS) + "\n"


def table(between, blank=".", before="", after="", rule=None, every=3):
    lines = []
    for k, row in enumerate(ROWS):
        lines += [rule] if rule is not None and k % every == 0 else []
        lines.append(before + between.join(mark.replace(".", blank) for mark in row) + after)
    return "\n".join(lines + [rule] * (rule is not None))


def banded(bar, rule):
    rows = [bar + bar.join(row[k : k + 3] for k in (0, 3, 6)) + bar for row in ROWS]
    return "\n".join([rule, *rows[:3], rule, *rows[3:6], rule, *rows[6:], rule])


def entries(text):
    """Each puzzle as its givens, and each fault as its message."""
    found = sudoku.read_each(io.StringIO(text))
    return [str(e) if isinstance(e, dancing.InputError) else e.givens for e in found]


FORMS = [
    LINE,
    LINE.replace(".", "0"),
    LINE.replace(".", "-"),
    *(f"{LINE}{mark}rated 12, from 1999" for mark in " \t:,;#"),
    f'puzzle,rating\n"{LINE}",3',
    f"00015097c6c3 {LINE}  7.2",
    f"id,puzzle,solution\n0000000000000012,{LINE},{LINE.replace('.', '1')}",
    *(f"https://example.org/{path}{LINE}" for path in ("", "?", "solve.htm?bd=", "play?a=1&p=")),
    f'<?xml version="1.0"?>\n<opensudoku>\n <name>Easy</name>\n <created>2009-09-16</created>\n'
    f' <folder created="1253000000000">\n <game data="{LINE}"/>\n </folder>\n</opensudoku>',
    *(form.replace(".", blank) for form in (LINE, GRID, table(" "), table(",")) for blank in "xX?"),
    *("\n".join(gap.join(f"{digit:.18e}" for digit in row) for row in GIVENS) for gap in " ,"),
    " ".join(ROWS),
    ",".join(LINE),
    str(GIVENS),
    table("\t", blank=""),
    *(banded(mark, "+---+---+---+") for mark in "+*"),
    "\n".join(f"{label} {row}" for label, row in zip("ABCDEFGHI", ROWS, strict=True)),
    ",0,1,2,3,4,5,6,7,8\n" + "\n".join(f"{k},{','.join(row)}" for k, row in enumerate(ROWS)),
    str(GIVENS).replace("], ", "],\n "),
    "\n".join(LINE[k : k + 27] for k in (0, 27, 54)),
    "\n".join(LINE[k : k + 30] for k in (0, 30, 60)),
    GRID,
    GRID.replace("\n", "\n\n"),
    GRID.replace("\n", "  # row 1\r\n"),
    *(f"{title}\n{GRID}" for title in ("Grid 07", "grid01", "[Puzzle]", "# 3 x 3", "9 9", "7.")),
    f"Sudoku 2024.03.01\n{GRID}",
    f"Sudoku no. 12 of 2024, very hard\n\n{GRID}\nby the setter",
    *(table(between, blank) for between in ("", " ", ",", ";", "\t") for blank in ".0-_*+"),
    table(",", ""),
    table(";", ""),
    table(",", "", after=","),
    table('","', "", '"', '"'),
    table(" ", "·"),
    table(" | ", " ", "| ", " |", "+---" * 9 + "+", every=1),
    table("", rule="-" * 9),
    table(" ", "-", rule="------+-----+------"),
    table("", "-", rule="-" * 11),
    table(" ", rule="- - - - - - - - -"),
    banded("|", ".---.---.---."),
    banded(" │ ", "├─────┼─────┼─────┤"),
    banded("!", "---!---!---"),
]


@pytest.mark.parametrize("form", FORMS)
def test_any_decoration(form):
    assert sudoku.parse(form).givens == GIVENS


@pytest.mark.parametrize("form", FORMS)
def test_a_lost_line_is_never_misread(form):
    lines = form.split("\n")
    for k in range(len(lines)):
        with suppress(dancing.InputError):
            assert sudoku.parse("\n".join(lines[:k] + lines[k + 1 :])).givens == GIVENS


@pytest.mark.parametrize("between", ["\n", "Grid 2\n", "# two\n", "=========\n", "9 9\n"])
def test_several_grids(between):
    assert entries(between.join([GRID] * 30)) == [GIVENS] * 30


@pytest.mark.parametrize("n", [4, 6, 8, 9, 12, 16, 25])
@pytest.mark.parametrize(
    "alphabet",
    ["123456789ABCDEFGHIJKLMNOP", "abcdefghijklmnopqrstuvwxy", "BCDFGHJKLMNPQRSTVWXYZAEIO"],
)
@pytest.mark.parametrize(("between", "end"), [("", ""), ("", "\n"), (" ", "\n"), (",", "\n")])
def test_every_size_keeps_its_symbols(n, alphabet, between, end):
    rng = random.Random(n)
    grid = samples.full_grid(rng, n)
    givens = grid[:1] + samples.thinned(rng, grid[1:], 0.5)
    givens[0] = [0, *givens[0][1:]]
    givens[-1] = [0, *grid[-1][1:]]
    rows = [[f".{alphabet}"[digit] for digit in row] for row in givens]
    puzzle = sudoku.parse(end.join(map(between.join, rows)))
    assert str(puzzle).split() == list(map("".join, rows))


@pytest.mark.parametrize(
    ("symbols", "blank"),
    [
        ("0123456789abcdef", "."),
        ("123456789abcdefg", "0"),
        ([str(k) for k in range(1, 17)], "0"),
        ([str(k) for k in range(1, 17)], "-"),
        ([str(k) for k in range(16)], "*"),
    ],
)
def test_zero_is_a_symbol_where_another_mark_is_blank(symbols, blank):
    rng = random.Random(0)
    givens = samples.thinned(rng, samples.full_grid(rng, 16), 0.4)
    text = "\n".join(" ".join([blank, *symbols][digit] for digit in row) for row in givens)
    puzzle = sudoku.parse(text)
    assert (puzzle.givens, puzzle.symbols) == (givens, tuple(symbols))


def test_a_spreadsheet_may_have_a_title_and_a_gap():
    assert sudoku.parse("Monday,,,,,,,,\n,,,,,,,,\n" + table(",", "")).givens == GIVENS


def test_blanks_between_tabs_may_end_a_row():
    puzzle = sudoku.parse("1\t\t\t2\n\t2\t\t\n\t\t3\t\n4\t\t1\t")
    assert puzzle.givens == [[1, 0, 0, 2], [0, 2, 0, 0], [0, 0, 3, 0], [4, 0, 1, 0]]


def test_boxes_are_as_drawn():
    assert sudoku.parse("1..|...\n" + "...|...\n" * 5).box == (2, 3)
    assert sudoku.parse("1.|..|..\n" + "..|..|..\n" * 5).box == (3, 2)
    assert sudoku.parse("1. .. ..\n" + ".. .. ..\n" * 5).box == (3, 2)


@pytest.mark.parametrize("n", [6, 8, 12])
@pytest.mark.parametrize(("edge", "between"), [("", "\t"), ("|", " | ")])
def test_empty_cells_draw_no_boxes(n, edge, between):
    rng = random.Random(n)
    for _ in range(40):
        givens = samples.thinned(rng, samples.full_grid(rng, n), 0.6)
        rows = [edge + between.join(str(digit or "") for digit in row) + edge for row in givens]
        if all(map(any, givens)):
            puzzle = sudoku.parse("\n".join(rows))
            assert (puzzle.givens, puzzle.box) == (givens, sudoku.Sudoku(n).box)


@pytest.mark.parametrize("first", ["AB--", "ABCD", "dcba", "FEDCBA", "A-C-E-"])
def test_a_short_row_of_letters_is_no_title(first):
    n = len(first)
    puzzle = sudoku.parse("\n".join([first, *["." * n] * (n - 1)]))
    assert str(puzzle).split()[0] == first.replace("-", ".")


@pytest.mark.parametrize("count", [1, 2, 4, 16, 17, 150])
def test_lines_of_sixteen_cells_are_small_puzzles(count):
    givens = [[1, 2, 0, 0], [0] * 4, [0] * 4, [0, 0, 0, 3]]
    assert entries("12.............3\n" * count) == [givens] * count


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found no cells"),
        ("just words\n# and a comment", "found no cells"),
        (LINE[:80], "line 1: expected 81 cells .* not 80"),
        (LINE[:80] + ":1", "not 80"),
        (LINE + "4", "not 82"),
        (LINE.replace("9", "x"), "line 1: .* from 1 to 9 in r4c4, but found 'x'"),
        (GRID.replace("9.8", "9?8"), "line 4: .* in r4c5, but found '?'"),
        ("\n".join(ROWS[:8]), "expected 9 rows, but found 8 rows of 9 cells"),
        ("\n".join(ROWS[:8]) + "\n---------", "found 8 rows"),
        (GRID + ROWS[0], "found 10 rows"),
        (GRID.replace("\n", "4\n"), "expected a square grid .* 9 rows of 10 cells"),
        (GRID.replace("13.\n", "13\n.", 1), "line 1: expected 9 cells as in other rows, not 8"),
        (table(",", "").replace("8", "NaN", 1), "line 1: .* found 'NaN'"),
        (f"{LINE[:50].replace('.', 'x')}\n{LINE}", "line 1: expected 81"),
        (f"id,puzzle\n1,{LINE[:80]}", "line 2: expected 81 cells .* not 80"),
        (f"7,{LINE[:79]},{LINE.replace('.', '1')}", "not 79"),
        (f"{LINE.replace('9', 'x', 1)},{LINE.replace('.', '1')}", "found 'x'"),
        (f'<a>\n<game data="{LINE[:80]}"/>\n</a>', "line 2: expected 81 cells .* not 80"),
        ("16 16\n" + GRID, "line 1: the grid below is 9 by 9"),
        ("1235\n....\n....\n....", "from 1 to 4 in r1c4, but found '5'"),
        (f"{LINE}\n{LINE}", "line 2: expected one puzzle"),
        ("1" * 20_000, "line 1: longer than the limit"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(dancing.InputError, match=message):
        sudoku.parse(text)


@pytest.mark.parametrize("bad", [LINE[:80], LINE + "1", LINE[:9], "123", "x" * 81, "oops 2", ",,1"])
@pytest.mark.parametrize("place", [0, 1, 3])
def test_a_malformed_line_costs_the_others_nothing(bad, place):
    lines = ["puzzle,rating", LINE, LINE, LINE]
    lines.insert(place + 1, bad)
    found = entries("\n".join(lines))
    if (bad, place) != ("oops 2", 0):  # which is a title
        assert f"line {place + 2}:" in found.pop(place)
    assert found == [GIVENS] * 3


@pytest.mark.parametrize("between", ["\n", "Next\n"])
@pytest.mark.parametrize("grid", [GRID, banded("", "-----") + "\n"])
def test_a_malformed_grid_costs_the_others_nothing(between, grid):
    first, fault, last = entries(between.join([grid, grid.replace(ROWS[0] + "\n", ""), grid]))
    assert first == last == GIVENS
    assert "expected 9 rows" in fault


@pytest.mark.parametrize("text", ["1...\n12..\n123.\n....", "1,,,\n1,2,,\n1,2,3,\n,,,"])
def test_a_sparse_row_is_no_heading(text):
    assert sudoku.parse(text).givens == [[1, 0, 0, 0], [1, 2, 0, 0], [1, 2, 3, 0], [0] * 4]


def test_blank_rows_of_two_grids_are_not_taken_for_rules_of_one():
    first, second = "____\n____\n3_2_\n__3_\n", "342_\n__3_\n\n4__3\n13_2\n"
    assert entries(f"{first}\n{second}") == entries(first) + entries(second)


def test_titles_may_stand_between_lines():
    assert entries(f"Grid 1\n{LINE}\n\n-----\nGrid 2\n{LINE}\n# end") == [GIVENS] * 2


@pytest.mark.parametrize("piece", [f"{LINE}\n", f"{GRID}\n", "12.............3\n"])
def test_an_endless_file_is_read_lazily(piece):
    class Endless:
        def read(self, size):
            return piece

    found = list(islice(sudoku.read_each(Endless()), 200))
    assert [type(entry) for entry in found] == [sudoku.Sudoku] * 200


def test_cells_outside_the_first_and_last_bars_are_not_dropped():
    rows = [" | ".join(row) for row in ["5.....", "..1...", "....2.", ".3....", "6.....", "....4."]]
    (givens,) = entries("\n".join([*rows[:4], "", *rows[4:]]))
    assert [row[0] for row in givens] == [5, 0, 0, 0, 6, 0]


def test_rules_that_look_like_blank_rows_give_no_grid():
    rule, rows = "-" * 9, [row.replace(".", "-") for row in ROWS]
    (fault,) = entries("\n".join([*rows[:3], rule, *rows[3:6], rule, rows[6], rule, rows[8]]))
    assert "found 11 rows" in fault


@pytest.mark.parametrize("form", ["{} easy", "easy {}"])
@pytest.mark.parametrize(("cells", "width"), [(LINE, 1), (LINE, 3), (LINE, 9), (LINE[-16:], 4)])
def test_cells_in_groups_beside_a_word_are_no_title(form, cells, width):
    line = form.format(" ".join(cells[k : k + width] for k in range(0, len(cells), width)))
    fault, last = entries(f"{line}\n{LINE}")
    assert "line 1: expected only cells" in fault and last == GIVENS


@pytest.mark.parametrize("title", ["Week 2024-03-01 2024-03-08", "Grid 1" + " ---" * 9])
def test_a_title_may_have_a_few_groups(title):
    assert entries(f"{title}\n{GRID}") == [GIVENS]


@pytest.mark.parametrize("between", ["\n", "Next\n", "9 9\n"])
@pytest.mark.parametrize("row", ["-" * 9, "_ " * 9, "***|***|***"])
def test_a_grid_with_no_givens_is_no_heap_of_rules(between, row):
    blank = f"{row}\n" * 9
    assert entries(between.join([blank, GRID] * 2)) == [[[0] * 9] * 9, GIVENS] * 2


@pytest.mark.parametrize("place", [0, 1])
def test_a_line_of_the_mark_for_blank_may_be_a_puzzle(place):
    lines = [LINE, LINE]
    lines.insert(place, "-" * 81)
    assert entries("\n".join(lines)) == [GIVENS] * 2
    assert "a rule, or a puzzle" in entries("\n".join(lines).replace(".", "-"))[place]


@pytest.mark.parametrize("blank", list(combinations(range(9), 2)))
def test_gaps_between_the_bands_of_a_spreadsheet_are_no_rows(blank):
    givens = [[0] * 9 if k in blank else row for k, row in enumerate(GIVENS)]
    rows, gap = [",".join(str(digit or "") for digit in row) for row in givens], "," * 8
    (found,) = entries("\n".join([*rows[:3], gap, *rows[3:6], gap, *rows[6:]]))
    assert found == givens or ({0, 8} & {*blank} and "can be read as" in found)


def test_a_second_puzzle_on_a_line_is_not_lost():
    assert "found several" in entries(f'["{LINE}", "{LINE[::-1]}"]')[0]
    assert entries(f"{LINE},{LINE.replace('.', '2', 1)}") == [GIVENS]  # a state of play


@pytest.mark.parametrize("form", ["{} [Diagonal]", "{0}\n{0}\n{0} [DIAGONAL]", "[Diagonal]\n{1}"])
def test_a_rule_may_have_capitals(form):
    *_, puzzle = sudoku.read_each(io.StringIO(form.format(LINE, GRID)))
    assert len(puzzle.houses) == 29
