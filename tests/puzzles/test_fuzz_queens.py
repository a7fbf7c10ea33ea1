import io

from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles import queens

ROWS = st.integers(1, 5).flatmap(
    lambda n: st.lists(st.text(".....Q", min_size=n, max_size=n), min_size=n, max_size=n)
)
TEXTS = ROWS.map("\n".join) | st.text('Q.01 ,;"#\t\r\n') | st.text()


@given(TEXTS.map(str.encode) | st.binary())
def test_any_input_gives_a_position_or_one_line(data):
    try:
        puzzle = queens.read(io.BytesIO(data))
    except dancing.InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert puzzle.problem.included == tuple(r * puzzle.n + c for r, c in puzzle.placed)
