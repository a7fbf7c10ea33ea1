import math
from itertools import starmap
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles.kit.boards import board
from dancing.puzzles.kit.marks import Label, paragraph, stacked
from dancing.puzzles.kit.picture import Cell, Picture
from dancing.puzzles.kit.sheets import Flow, sheet
from dancing.puzzles.kit.solids import views
from dancing.puzzles.kit.svg import document, measure
from dancing.puzzles.tiling import Tiling

SVG = "{http://www.w3.org/2000/svg}"


def texts(document):
    return [node.text for node in ElementTree.fromstring(document.encode()).iter(f"{SVG}text")]


def test_markup_stays_text():
    marks = ["<b>&amp;", "]]>", '"/><a']
    picture = Picture([[[Cell(marks[0]), Cell(clue=(marks[1], marks[2]))]]])
    assert texts(sheet([picture])) == marks


@given(st.text(st.characters(), min_size=1))
def test_any_text_gives_well_formed_xml(text):
    (drawn,) = texts(sheet([Picture([[[Cell(text)]]])]))
    assert len(drawn) == len(text)


def test_heavy_lines_part_regions_and_surround_holes():
    a, b = Cell(region="a"), Cell(region="b")
    (layer,) = board(Picture([[[a, a], [b, None]]], ruled=True), measure).marks
    lengths = [sum(starmap(math.dist, lines.segments)) / 32 for lines in layer.drawing.marks]
    assert lengths == [1, 6 + 4 - 1]  # light, and heavy


def test_a_sheet_gives_each_board_a_place_of_its_own():
    root = ElementTree.fromstring(sheet([Picture([[[Cell("x")]], [[Cell("y")]]])] * 11))
    places = [group.get("transform")[10:-1].split() for group in root.findall(f"{SVG}g")]
    assert len(set(map(tuple, places))) == 11
    assert all(int(x) + 64 < int(root.get("width")) for x, _ in places)
    assert all(int(y) + 32 < int(root.get("height")) for _, y in places)


def test_the_palette_has_16_colours():
    assert len({Cell(fill=k).color for k in range(100)}) == 16


@given(st.text("ab W", max_size=60), st.integers(1, 20))
def test_wrapped_lines_fit_and_lose_nothing(text, width):
    lines = [row.marks[0].text for row in paragraph(Label(0, 0, text, 1), width, len)]
    assert all(len(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(("box", "pieces"), [("3x3x3", "soma"), ("3x3x3", "1x1x1")])
def test_pieces_are_pulled_clear_of_each_other_and_labelled(box, pieces):
    """Single cubes include some that lie just behind others."""
    puzzle = Tiling(box, pieces)
    picture = puzzle.decode(dancing.solve(puzzle.problem)).picture()
    names = {cell.region: cell.text for layer in picture.layers for row in layer for cell in row}
    _, apart = views(picture)
    labels = [(face.region[0], face.text) for face in apart.values() if face.text]
    assert sorted(labels) == sorted(names.items())
    owned = {(corner, face.region[0]) for shape, face in apart.items() for corner in shape}
    assert len(owned) == len({corner for corner, _ in owned})


@pytest.mark.parametrize("clues", [1, 30, 300])
def test_no_note_is_lost_or_leaves_its_page(clues):
    flow = Flow(660, 900, measure)
    notes = [f"clue {k}" for k in range(clues)]
    flow.add_puzzles([("A", Picture([[[Cell()] * 20] * 20], notes=notes))] * 2)
    pages = [stacked(rows) for rows in flow.pages]
    assert texts(document(pages)) == ["A", *notes] * 2
    rows = [row for page in pages for row in page.marks if row.drawing.marks]
    assert max(row.y + row.drawing.height for row in rows) <= 901
