import gzip
import io

import pytest

import dancing
from dancing.puzzles import tiling
from dancing.puzzles.tiling import scanning
from tests.support import FIELD, needs_field

DOMINO = '<voxel x="2" y="1" z="1">##</voxel>'


def file(result="####", piece=DOMINO, copies='count="2"', rules="", pairs=(), grid=0):
    """A result of 2 by 2 cells, and one shape of piece."""
    bitmap = "".join(f'<pair piece="{a}" result="{b}"/>' for a, b in pairs)
    return f"""<?xml version="1.0"?>
    <puzzle version="2"><gridType type="{grid}"/><colors><color/><color/></colors>
    <shapes><voxel x="2" y="2" z="1">{result}</voxel>{piece}</shapes>
    <problems><problem {rules}><shapes><shape id="1" {copies}/></shapes><result id="0"/>
    <bitmap>{bitmap}</bitmap><solutions><solution/></solutions></problem></problems></puzzle>"""


def read(content, **options):
    return tiling.read(
        io.BytesIO(content.encode() if isinstance(content, str) else content), **options
    )


def count(content, distinct=False, **options):
    return dancing.count(read(content, **options).problem, distinct=distinct)


@needs_field
def test_the_pelikan_burr():
    """The file itself has the number that BurrTools found."""
    packed = (FIELD / "more" / "PelikanBurr.xmpuzzle").read_bytes()
    assert b'assemblies="12"' in gzip.decompress(packed)
    assert count(packed, distinct=True) == 12


def test_zipped_or_not():
    assert count(file()) == count(gzip.compress(file().encode())) == 2
    assert count(file().encode("utf-16")) == 2
    assert count(file(), distinct=True) == 1


@pytest.mark.parametrize(
    ("parts", "assemblies"),
    [
        ({"result": "##__", "copies": ""}, 1),
        ({"result": "++++", "copies": 'min="0" max="2"'}, 1 + 4 + 2),
        ({"result": "#+++", "copies": 'min="0" max="2"'}, 2 + 2),
        ({"result": "++++", "copies": 'min="0" max="2"', "rules": 'maxHoles="2"'}, 4 + 2),
        ({"result": "++++", "copies": 'count="1"', "rules": 'maxHoles="0"'}, 4),
    ],
)
def test_ranges_and_variable_cells(parts, assemblies):
    assert count(file(**parts)) == assemblies


@pytest.mark.parametrize(
    ("result", "pairs", "assemblies"),
    [
        ("#1#1#2#2", [(0, 0)], 1),
        ("#1#1#2#2", [(0, 1)], 1),
        ("#1#1#2#2", [(0, 0), (0, 1)], 8),
        ("#1#1#2#2", [(1, 0)], 0),
        ("#1#1#1#1", [], 0),
        ("###2#2", [], 1),
    ],
)
def test_colours_go_where_the_problem_allows(result, pairs, assemblies):
    assert count(file(result, DOMINO.replace("##", "#1#"), pairs=pairs)) == assemblies


def test_a_piece_with_its_colours_elsewhere_is_another_assembly():
    """The coloured ends of two dominoes are side by side, or opposite."""
    marked = file(piece=DOMINO.replace("##", "#1#"))
    assert (count(marked), count(marked, distinct=True)) == (8, 2)
    with pytest.raises(dancing.InputError, match="colours elsewhere"):
        read(marked, laid=io.StringIO("AA\n.."))


def test_stored_solutions_may_be_many():
    assert count(file().replace("<solution/>", "<solution/>" * 600_000)) == 2


def test_x_runs_fastest_and_nothing_is_mirrored():
    bent = '<voxel x="3" y="2" z="1">####__</voxel>'
    assert read(file(piece=bent)).pieces[0].cells == {(0, 0, 0), (0, 1, 0), (0, 1, 1), (0, 1, 2)}


def test_a_choice_among_problems():
    one = '<problem name="one"><shapes><shape id="1"/></shapes><result id="1"/></problem>'
    both = file().replace("</problems>", f"{one}</problems>")
    assert [count(both, problem=choice) for choice in (1, "2", "one")] == [2, 1, 1]
    for choice in (None, 3, "two"):
        with pytest.raises(dancing.InputError, match="one of its problems: 1, 2 'one'"):
            read(both, problem=choice)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (file(grid=2), "type 2 is of spheres"),
        (file()[:-20], "the XML is broken: .* line 5"),
        (gzip.compress(file().encode())[:-30], "cannot be unpacked"),
        ('<?xml version="1.0"?>\n<opensudoku/>', "this XML is 'opensudoku'"),
        ("<html><p>###</p></html>", "this XML is 'html'"),
        ("<solutions/>", "this XML is 'solutions'"),
        ('<!DOCTYPE puzzle [<!ENTITY a "b">]><puzzle/>', "DOCTYPE"),
        ("<puzzle/>", "no problem"),
        ("<puzzle>" + "<a>" * 200_000, "the XML is broken"),
        ("<puzzle>" + "<a b=" * 250_000, "too many XML tags and attributes"),
        (file("###"), "shape 1: expected 4 cells, but found 3"),
        (file("##x#"), "shape 1: .* not 'x'"),
        (file("____"), "shape 1 has no cells"),
        (file(piece=""), "uses shape 2, but the file has 1"),
        (file(piece=DOMINO.replace("##", "#+")), "cannot have variable cells"),
        (file(piece=DOMINO.replace('"2"', '"9999999999"')), "limit is 250,000"),
        (file(copies='count="two"'), "<shape> needs a whole number as count, but has 'two'"),
        (file(copies='min="1"'), "as max, but has none"),
        (file(copies='min="2" max="1"'), "from 2 to 1 copies"),
        (file().replace('<result id="0"/>', ""), "no result"),
    ],
    ids=lambda value: value[:30] if len(value) < 70 and isinstance(value, str) else "",
)
def test_refusals(content, message):
    with pytest.raises(dancing.InputError, match=message):
        read(content)


def test_sizes_are_limited_packed_and_unpacked(monkeypatch):
    monkeypatch.setattr(scanning, "MOST_BYTES", 1000)
    padded = file().encode() + b" " * 1000
    with pytest.raises(dancing.InputError, match="unpacks to more than the limit of 1,000"):
        read(gzip.compress(padded))
    with pytest.raises(dancing.InputError, match="larger than the limit of 1,000"):
        read(padded)


def test_options_that_do_not_apply():
    with pytest.raises(dancing.InputError, match="do not apply"):
        read(file(), board="2x2")
    with pytest.raises(dancing.InputError, match="of a BurrTools file"):
        read("## #", problem=1)
