from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from dancing.puzzles.kit.picture import Cell, Picture, borders, color
from dancing.puzzles.kit.svg import sheet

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
    weights = [border.weight for border in borders([[a, a], [b, None]], ruled=True)]
    assert (weights.count("heavy"), weights.count("light")) == (6 + 4 - 1, 1)


def test_a_sheet_gives_each_board_a_place_of_its_own():
    root = ElementTree.fromstring(sheet([Picture([[[Cell("x")]], [[Cell("y")]]])] * 11))
    places = [group.get("transform")[10:-1].split() for group in root.findall(f"{SVG}g")]
    assert len(set(map(tuple, places))) == 11
    assert all(int(x) + 64 < int(root.get("width")) for x, _ in places)
    assert all(int(y) + 32 < int(root.get("height")) for _, y in places)


def test_the_palette_has_16_colours():
    assert len({color(k) for k in range(100)}) == 16
