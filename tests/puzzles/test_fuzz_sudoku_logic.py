import io
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles import logic, sudoku
from tests.puzzles.test_sudoku_formats import SMALL

ROWS = ["1.|.4", "..|2.", "--+--", ".3|..", "4.|.."]
SUDOKU = ["\n".join(ROWS), "4 4\n1,,,4\n,,2,\n,3,,\n4,,,", "a,b\n1..4..2..3..4... x\n" + "." * 81]
LOGIC = ['1 2 3\nx y "z z"\n%%\n# c\n= 1 x\np 1 2 x y\nX 1 x 2 y\n^ 1 2 x\ni x 1 2\nA x y\n']


@st.composite
def damaged(draw, samples):
    text = draw(st.sampled_from(samples))
    pieces = st.text('0123456789.ax-+|,;:[]{}"#%=<!\n\t ', max_size=6) | st.text(max_size=3)
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(pieces) + text[start + draw(st.integers(0, 4)) :]
    return text.encode()


@given(damaged(SUDOKU + SMALL) | st.binary())
def test_any_input_gives_sudoku_or_our_error(content):
    with suppress(dancing.InputError):
        for entry in sudoku.read_each(io.BytesIO(content)):
            if isinstance(entry, sudoku.Sudoku):
                assert [len(row) for row in entry.givens] == [entry.n] * entry.n
                assert max(map(max, entry.givens)) <= entry.n == len(set(entry.symbols))
            else:
                assert len(str(entry).splitlines()) == 1


@given(damaged(LOGIC) | st.binary())
def test_any_input_gives_a_logic_puzzle_or_our_error(content):
    with suppress(dancing.InputError):
        puzzle = logic.read(io.BytesIO(content))
        assert dancing.count(puzzle.problem) == len(list(puzzle.brute_force()))
