import io
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles import tiling
from tests.support import without_children

PICTURES = st.binary(max_size=40) | st.text("###aab012 . \t\n\n\r-|é", max_size=40).map(str.encode)
WORDS = ["L4", "y", "soma", "I1", "2x2", "1x0", ",", ",", ":", "any", "-", "3", "9" * 12, " ", "x"]
NAMES = st.text(max_size=8) | st.lists(st.sampled_from(WORDS), max_size=6).map("".join)


@without_children()
def use(puzzle):
    puzzle.picture()
    if puzzle.explain() is None and (solution := dancing.solve(puzzle.problem, kernel="plain")):
        cells = [cell for _, cells in puzzle.decode(solution).placements for cell in cells]
        assert len(cells) == len(set(cells)) and set(cells) <= puzzle.board


@given(PICTURES, st.booleans(), st.booleans())
def test_any_picture_gives_a_puzzle_or_an_input_error(data, heights, spare):
    with suppress(dancing.InputError):
        use(tiling.read(io.BytesIO(data), heights=heights, spare=spare))


@given(PICTURES | st.lists(st.text("ab.", min_size=3, max_size=3)).map("\n".join).map(str.encode))
def test_any_laid_pieces_give_a_puzzle_or_an_input_error(data):
    with suppress(dancing.InputError):
        use(tiling.read(io.StringIO("###\n###"), pieces="I1:any,I2:2", laid=io.BytesIO(data)))


@given(NAMES)
def test_any_names_give_a_puzzle_or_an_input_error(names):
    with suppress(dancing.InputError):
        use(tiling.Tiling("2x4", names))
    with suppress(dancing.InputError):
        assert len(tiling.Tiling(names, "I1").board) <= 250_000
