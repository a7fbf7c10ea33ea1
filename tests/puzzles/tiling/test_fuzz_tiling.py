import gzip
import io
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles import tiling
from tests.support import without_children

BURR = (Path(__file__).parents[3] / "examples" / "tiling" / "box.xmpuzzle").read_text()
PICTURES = st.binary(max_size=40) | st.text("###aab012 . \t\n\n\r-|é", max_size=40).map(str.encode)
WORDS = ["L4", "y", "soma", "I1", "2x2", "1x0", ",", ",", ":", "any", "-", "3", "9" * 12, " ", "x"]
WORDS += ["dihex", "diamonds", "one-sided-", "hexagon-", "triangle", "tricube", "m", "1", "0"]
NAMES = st.text(max_size=8) | st.lists(st.sampled_from(WORDS), max_size=6).map("".join)


@without_children()
def use(puzzle):
    puzzle._repr_svg_()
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


SCRAPS = [
    ["xx", "x.", " | ", "|", "\n", "\n\n", "A", "Name:", "# a note", "  ", "2", "13", "--", "XO"],
    ["# ", " ", "a ", "- ", ". ", "| ", "\n", "\n ", "+ ", "?"],
    ["/#\\", "#/", "\\a/", "-\\", " ", "  ", "\n", "\t"],
    [" __\n/  \\\n\\__/", " /\\\n/__\\", "__", "/", "\\", " ", "\n"],
    ["X", ",", ",", ";", '"', "0", "1.0", "[", "]", "\t", "\n", "\ufe0f", "\u200d", "<a>", "sep=;"],
]
STYLES = st.fixed_dictionaries(
    {"grid": st.sampled_from(["square", "hex", "triangle"])},
    optional={
        **dict.fromkeys(["torus", "rotations", "spaced", "layers"], st.booleans()),
        **dict.fromkeys(["marks", "by_letter", "heights"], st.booleans()),
        "holes": st.text("-^]\\. ", max_size=2),
        "optional": st.sampled_from(["", "+", "a"]),
    },
)


@given(st.one_of(st.lists(st.sampled_from(each), max_size=14) for each in SCRAPS), STYLES)
def test_any_picture_on_any_grid(tmp_path_factory, scraps, style):
    path = tmp_path_factory.getbasetemp() / "picture.txt"
    path.write_text("".join(scraps), encoding="utf-8")
    for roles in ({"source": path}, {"source": path, "board": "2x2"}, {"board": path}):
        with suppress(dancing.InputError):
            use(tiling.read(**{"source": None} | roles, pieces="1x1", gaps=True, **style))
    with suppress(dancing.InputError):
        use(tiling.read(None, board="2x2", pieces="1x1", laid=path, **style))


EDITS = st.tuples(
    st.integers(0, len(BURR)), st.integers(0, 2), st.text('0129#+_-"<>/ x&', max_size=3)
)


@given(st.lists(EDITS, max_size=3), st.booleans(), st.none() | st.integers(0, 400))
def test_any_damage_to_a_burrtools_file(edits, zipped, spoilt):
    xml = BURR
    for at, length, text in edits:
        xml = xml[:at] + text + xml[at + length :]
    data = gzip.compress(xml.encode(), mtime=0) if zipped else xml.encode()
    data = data if spoilt is None else data[:spoilt] + b"\xff" + data[spoilt + 1 :]
    with suppress(dancing.InputError):
        use(tiling.read(io.BytesIO(data), problem=2))
