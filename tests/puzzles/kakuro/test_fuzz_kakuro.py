import io
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles import kakuro
from tests.puzzles.kakuro.test_kakuro_reading import BACKSLASH, COMMAS, CSV, KAK, PASTED

SCRAPS = st.text('0123456789-\\#*?CF_.,;:()[]" \t\n²', max_size=8)


@st.composite
def damaged_files(draw):
    content = draw(st.sampled_from([CSV, PASTED, BACKSLASH, COMMAS, KAK, f"{CSV}\n{KAK}"]))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        content = content[:at] + draw(SCRAPS) + content[at + draw(st.integers(0, 20)) :]
    return content.encode()


@given(damaged_files() | st.binary(max_size=60) | SCRAPS.map(str.encode))
def test_any_input_gives_a_board_or_an_input_error(data):
    with suppress(dancing.InputError):
        puzzle = kakuro.read(io.BytesIO(data))
        puzzle.picture()
        if solution := dancing.solve(puzzle.problem, kernel="plain"):
            assert puzzle.explain() is None
            assert any(map(any, puzzle.decode(solution).grid))
