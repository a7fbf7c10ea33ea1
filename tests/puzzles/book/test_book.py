import re

import pytest
from pypdf import PdfReader

from tests.cli.running import ROOT, run
from tests.puzzles.book import reading_back

FOURS = '[[section]]\npuzzle = "sudoku"\nsize = 4\ncount = 2\n'
FROM_FILE = '[[section]]\npuzzle = "{}"\nfile = "mine.txt"\n'
UNIQUE = "1.....2..3.....4\n"
MIXED = f"""
title = "<b>Łódź</b> & (more)"
section = [
    {{puzzle = "sudoku", difficulty = "easy", count = 7}},
    {{puzzle = "sudoku", variant = "jigsaw", n = 5, count = 1, title = "Зима, χειμώνας"}},
    {{puzzle = "sudoku", variant = "killer", box = "3x2", count = 2}},
    {{puzzle = "kakuro", size = "5x6", count = 2}},
    {{puzzle = "logic", size = "3x4", count = 2}},
    {{puzzle = "logic", file = '{ROOT / "examples/logic/allotments.gr"}'}},
]
"""


@pytest.fixture
def make(tmp_path):
    def make(recipe, flags="-j 0", mine=""):
        (tmp_path / "mine.txt").write_text(mine, encoding="utf-8")
        (tmp_path / "recipe.toml").write_text(recipe, encoding="utf-8")
        return run(f"book {flags} --pdf", make.pdf, tmp_path / "recipe.toml")

    make.pdf = tmp_path / "book.pdf"
    return make


def page_texts(file):
    return [page.extract_text() for page in PdfReader(file).pages]


@pytest.mark.parametrize(("paper", "size"), [("a4", [595, 842]), ("letter", [612, 792])])
def test_a_book_can_be_solved_from_its_pages(make, paper, size):
    assert make(MIXED, f"-j 0 --paper {paper}").status == 0
    names = ["Sudoku"] * 7 + ["Jigsaw sudoku"] + ["Killer sudoku"] * 2
    assert reading_back.check(make.pdf) == names + ["Kakuro"] * 2 + ["Logic grid"] * 3
    assert [round(side) for side in PdfReader(make.pdf).pages[0].mediabox[2:]] == size

    title, contents, *_ = pages = page_texts(make.pdf)
    assert title.startswith("<b>Łódź</b> & (more)\n")
    listed = re.findall(r"^(\d+) (.+)$", contents, re.MULTILINE)
    assert len(listed) == 7 and listed[1][1] == "Зима, χειμώνας"
    assert all(pages[int(page) - 1].startswith(f"{heading}\n") for page, heading in listed)
    assert [text.split()[-1] for text in pages[1:]] == [str(k + 2) for k in range(len(pages) - 1)]
    assert "dashed cage" in pages[int(listed[2][0]) - 1] and "cage" not in pages[2]


def test_the_wider_margin_is_at_the_binding(make):
    make(FOURS.replace("count = 2", "count = 24"))
    puzzles, _ = reading_back.read(make.pdf)
    left = {each.page: each.lines["heavy"][0][0][0] for each in reversed(puzzles.values())}
    assert left[3] - left[4] > 25


def test_the_recipe_alone_decides_the_bytes(make):
    def made(recipe, flags="-j 0"):
        assert make(recipe, flags).status == 0
        return make.pdf.read_bytes()

    assert made(FOURS) == made(FOURS, "-j 2") != made("seed = 1\n" + FOURS)


def test_no_puzzle_appears_twice(make):
    first = run("sudoku --generate 1 -n 4 --seed 3").out
    assert make(f"{FOURS}seed = 3\n" * 2 + FROM_FILE.format("sudoku"), mine=first).status == 0
    assert len(reading_back.check(make.pdf)) == 5


@pytest.mark.parametrize(
    ("puzzle", "mine", "message"),
    [
        ("sudoku", UNIQUE + "1" + "." * 15, "mine.txt, line 2: this puzzle is not unique"),
        ("sudoku", UNIQUE + "\n11" + "." * 14, "mine.txt, line 3: this puzzle has no solution"),
        ("sudoku", UNIQUE * 2, "line 2: this puzzle is in the book already, from "),
        ("sudoku", UNIQUE + UNIQUE[1:], "mine.txt, line 2: "),
        ("kakuro", "\n- 5\\ 5\\\n\\5 . .\n\\5 . .", "mine.txt, line 2: this puzzle is not unique"),
        ("logic", "a b\nx y\n%%\n", "mine.txt, line 1: this puzzle is not unique"),
        ("logic", "a b\nx 猫\n%%\n= a x", "line 1: the font of the PDF lacks U+732B CJK"),
    ],
)
def test_a_faulty_puzzle_is_refused_by_its_line(make, puzzle, mine, message):
    assert message in make(FROM_FILE.format(puzzle), mine=mine).refusal
    assert not make.pdf.exists()


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ('puzzle = "soduku"\ncount = 1', "one of sudoku, kakuro, logic, not 'soduku'"),
        ("count = 1", "expected puzzle to be one of"),
        ('puzzle = "logic"\ncuont = 1', "not 'cuont'"),
        ('puzzle = "kakuro"\ncount = 1\nvariant = "killer"', "not 'variant'"),
        ('puzzle = "logic"\ncount = "3"', "count needs a whole number"),
        ('puzzle = "logic"\ncount = true', "count needs a whole number"),
        ('puzzle = "logic"\ncount = 0', "a count from 1 up"),
        ('puzzle = "logic"\ncount = 1\nfile = "a"', "does not go with file"),
        ('puzzle = "logic"\nfile = "absent.gr"', "absent.gr"),
        ('puzzle = "logic"\ncount = 1\nsize = "big"', "not 'big'"),
        ('puzzle = "sudoku"\ncount = 1\nsize = 7', "not 7"),
        ('puzzle = "sudoku"\ncount = 1\ndifficulty = "evil"', "not 'evil'"),
        ('puzzle = "sudoku"\ncount = 1\ntitle = "Snow ☃"', "lacks U+2603 SNOWMAN"),
    ],
)
def test_a_slip_is_named_before_any_work(make, monkeypatch, slip, message):
    monkeypatch.setattr("dancing.puzzles.book.filling._generated", pytest.fail)
    refusal = make(f"{FOURS}[[section]]\n{slip}").refusal
    assert "recipe.toml, section 2: " in refusal and message in refusal


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("", "at least one [[section]]"),
        ('[section]\npuzzle = "logic"', "section needs [[section]]"),
        ("seed = 1\ntitle = Winter", "line 2"),
        ('paper = "a5"\n' + FOURS, "one of a4, letter, not 'a5'"),
    ],
)
def test_a_slip_in_the_whole(make, recipe, message):
    assert message in make(recipe).refusal
