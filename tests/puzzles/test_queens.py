import io
from itertools import permutations

import pytest

import dancing
from dancing.puzzles import queens

PUBLISHED = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712]


def by_brute_force(n):
    return {
        columns
        for columns in permutations(range(n))
        if len({c + r for r, c in enumerate(columns)}) == n
        and len({c - r for r, c in enumerate(columns)}) == n
    }


def boards(puzzle):
    return [puzzle.decode(each).columns for each in dancing.solutions(puzzle.problem)]


@pytest.mark.parametrize(("n", "count"), list(enumerate(PUBLISHED, 1)))
def test_counts_are_the_published_ones(n, count):
    assert dancing.count(queens.Queens(n).problem) == count


@pytest.mark.parametrize("placed", [[], [(3, 3)], [(0, 1)], [(0, 1), (6, 5)], [(0, 0), (1, 6)]])
def test_boards_are_those_of_brute_force(placed):
    wanted = [board for board in by_brute_force(7) if all(board[r] == c for r, c in placed)]
    puzzle = queens.Queens(7, placed)
    assert sorted(boards(puzzle)) == sorted(wanted)
    assert dancing.count(puzzle.problem) == len(wanted)


def test_a_board_as_text_grid_and_picture():
    puzzle = queens.Queens(4, [(0, 1)])
    board = puzzle.decode(dancing.solve(puzzle.problem))
    assert board.grid == [[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]
    assert queens.read(io.StringIO(str(board))).placed == ((0, 1), (1, 3), (2, 0), (3, 2))
    assert board._repr_svg_().count("♛") == 4
    assert [cell.given for row in board.picture().layers[0] for cell in row].count(True) == 1


@pytest.mark.parametrize(
    ("n", "placed", "message"),
    [
        (0, [], "at least 1 row"),
        (10**9, [], "the limit is 1,000"),
        (2.5, [], "whole size"),
        (4, [(0, 4)], "off a board"),
        (4, [(-1, 0)], "off a board"),
        (4, [(0, 0), (0, 3)], "r1c1 and r1c4 attack each other along a row"),
        (4, [(0, 2), (3, 2)], "r1c3 and r4c3 attack each other along a column"),
        (4, [(0, 3), (2, 1)], "r1c4 and r3c2 attack each other along a diagonal"),
    ],
)
def test_bad_boards_are_explained(n, placed, message):
    with pytest.raises(dancing.InputError, match=message):
        queens.Queens(n, placed)


@pytest.mark.parametrize(
    "text",
    [
        ".Q.\n...\n...",
        "# a start\r\n- q -\r\n\r\n- - -  # empty\r\n- - -\r\n",
        "0,1,0\n0,0,0\n0,0,0\n",
        ";♛;\n;;\n;;\n",
        ",Q,\n,,\n,,\n",
        "\tQ\t\r\n\t\t\r\n\t\t\r\n",
        "\t.Q.\n\t...\n\t...\n",
    ],
)
def test_positions_are_read_however_they_are_written(text):
    puzzle = queens.read(io.StringIO(text))
    assert (puzzle.n, puzzle.placed) == (3, ((0, 1),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a board"),
        ("..\n.K\n", "line 2: expected Q or . for each square, but found 'K'"),
        ("...\n..\n...\n", "line 2: expected 3 squares"),
        ("...\n...\n", "not 2 by 3"),
        ("." * 1001, "limit of 1,000"),
    ],
)
def test_bad_positions_are_explained(text, message):
    with pytest.raises(dancing.InputError, match=message):
        queens.read(io.StringIO(text))


@pytest.mark.parametrize("content", ["sep=,\n.,Q\n.,.", ".,Q,\n.,.,", ",.,Q\n,.,.\n,,\n,,"])
def test_a_spreadsheets_margins_are_no_squares(content):
    puzzle = queens.read(io.StringIO(content))
    assert (puzzle.n, puzzle.placed) == (2, ((0, 1),))


def test_empty_cells_that_may_be_squares_or_margins_are_a_doubt():
    with pytest.raises(dancing.InputError, match=r"blank squares .* or as one with margins"):
        queens.read(io.StringIO(",,\n,.,Q\n,.,.\n"))
