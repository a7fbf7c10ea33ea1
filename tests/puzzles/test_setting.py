import io
from xml.etree import ElementTree

import pytest

import dancing
from dancing.puzzles import kakuro, logic, sudoku
from dancing.puzzles.kit.setting import by_dead_ends
from tests.cli.running import ROOT, run
from tests.puzzles import by_sat


def texts(path):
    return [each.text for each in ElementTree.parse(path).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("n", "variant", "diagonal"),
    [
        *((n, None, False) for n in (4, 6, 9, 12)),
        (9, None, True),
        (5, "jigsaw", False),
        (6, "jigsaw", True),
        (13, "jigsaw", False),
        (6, "killer", False),
        (9, "killer", False),
        (9, "samurai", False),
    ],
)
def test_a_new_sudoku_reads_back_and_is_unique(n, variant, diagonal):
    flags = f"{'--diagonal' * diagonal} {f'--variant {variant}' if variant else ''}"
    text = run(f"sudoku --generate 1 -n {n} --seed 1 {flags}").out
    puzzle = sudoku.parse(text, variant=variant, diagonal=diagonal)
    assert (puzzle.n, by_sat.sudoku(puzzle)) == (n, 1)
    assert variant or text.count("\n") == 1


def test_no_given_can_be_spared():
    for puzzle in sudoku.generate(3, 6, seed=2):
        for r, c in {cell for house in puzzle.houses for cell in house}:
            givens = puzzle.givens
            given, givens[r][c] = givens[r][c], 0
            assert not given or by_sat.sudoku(sudoku.Sudoku(6, givens)) == 2


def test_givens_may_be_symmetric():
    for line in run("sudoku --generate 5 --symmetric --seed 1").out.split():
        assert [mark == "." for mark in line] == [mark == "." for mark in reversed(line)]


@pytest.mark.parametrize("word", ["easy", "medium", "hard", "fiendish"])
def test_a_sudoku_has_the_grade_that_is_wished(word):
    (puzzle,) = sudoku.generate(difficulty=word, seed=3)
    assert puzzle.grade().word == word


@pytest.mark.parametrize(
    "command", ["sudoku", "sudoku -n 4 --variant killer", "kakuro -n 5", "logic -n 3"]
)
def test_a_seed_gives_the_same_puzzles_however_many_and_on_any_workers(command):
    few, more = (run(f"{command} --seed 7 --generate {rest}").out for rest in ("2", "5 -j 2"))
    assert few and more.startswith(few)
    assert run(f"{command} --seed 8 --generate 2").out != few


def test_a_seed_gives_the_same_puzzles_on_any_machine():
    assert run("sudoku --generate 1 --seed 1").out == (
        "..2...........23.....7..1...6...1...38....75....9...8...61....5..95...4724...7...\n"
    )
    board = run("kakuro --generate 1 -n 3 --seed 1").out
    assert " ".join(board.split()) == r"- 13\ 6\ \5 . . \14 . ."
    assert (
        run("logic --generate 1 -n 2x3 --seed 1").out
        == "1st 2nd 3rd\nDoctor Pilot Sailor\n%%\n1 Sailor Pilot\nA Sailor Doctor\n"
    )


@pytest.mark.parametrize("word", [None, "medium"])
def test_a_new_kakuro_is_unique_and_looks_published(word):
    (made,) = kakuro.generate(size=(7, 9), difficulty=word, seed=4)
    puzzle = kakuro.read(io.StringIO(str(made)))
    assert by_sat.kakuro(puzzle) == 1
    assert all(total and 2 <= len(cells) <= 7 for total, cells in by_sat.kakuro_runs(puzzle))
    white = [square == 0 for row in puzzle.rows[1:] for square in row[1:]]
    assert white == white[::-1] and len(white) == 48
    assert not word or by_dead_ends(puzzle.problem) == word


@pytest.mark.parametrize("size", [(3, 8), (4, 6), (7, 4), (4, 8)])
def test_a_narrow_kakuro_can_be_made(size):
    (made,) = kakuro.generate(size=size, seed=1)
    assert by_sat.kakuro(made) == 1


@pytest.mark.parametrize("word", [None, "easy", "medium"])
def test_a_new_logic_grid_is_unique(word):
    (made,) = logic.generate(size=(3, 4), difficulty=word, seed=1)
    puzzle = logic.read(io.StringIO(str(made)))
    assert (len(puzzle.lines), by_sat.logic(puzzle), len(list(puzzle.brute_force()))) == (3, 1, 1)
    assert by_sat.logic(logic.Logic(puzzle.lines, puzzle.clues[1:])) == 2 or word
    guesses = [event for event in dancing.trace(puzzle.problem) if event.branches > 1]
    assert not word or bool(guesses) == (word != "easy")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sudoku --generate 1 -n 4 --difficulty fiendish", "1000 attempts gave no fiendish puzzle"),
        ("sudoku --generate 1 --difficulty evil", "easy, medium, hard or fiendish"),
        ("sudoku --generate 1 --variant killer --symmetric", "no givens"),
        ("sudoku --generate 1 --variant samurai -n 4", "size 9"),
        ("sudoku --generate 0", "from 1 up"),
        ("sudoku --generate 1 --count", "--count does not go with --generate"),
        ("sudoku --difficulty easy", "needs --generate"),
        ("sudoku --answers a.svg", "needs --generate or --unsolved"),
        ("sudoku --generate 1 --svg a.svg --answers a.svg", "the same file"),
        ("kakuro --generate 1 -n 2", "sides from 3 to 32"),
        ("kakuro --generate 1 -n 9x4", "at most 8 long"),
        ("logic --generate 1 -n big", "-n needs rows and columns"),
        ("logic --unsolved", "needs --svg"),
    ],
)
def test_refusals(line, message):
    assert message in run(line).refusal


def test_a_time_limit_keeps_what_was_made():
    result = run("kakuro --generate 100 -n 30 --timeout 0.05 --json")
    assert (result.status, result.records) == (3, [{"puzzles": 0, "complete": False}])


def test_sheets_keep_the_solutions_apart(tmp_path):
    sheet, answers = tmp_path / "sheet.svg", tmp_path / "answers.svg"
    *made, _ = run("sudoku --generate 7 --seed 1 --json --svg", sheet, "--answers", answers).records
    expected = {sheet: [], answers: []}
    for k, each in enumerate(made, 1):
        expected[sheet] += [f"Sudoku {k} · {each['grade']}", *each["puzzle"].replace(".", "")]
        expected[answers] += [f"Sudoku {k} · solution", *(str(d) for r in each["grid"] for d in r)]
    assert {path: texts(path) for path in expected} == expected
    assert ElementTree.parse(sheet).getroot().get("height") == str(2 * 1123)


def test_a_sheet_from_a_file_names_faulty_puzzles(tmp_path):
    result = run("sudoku --unsolved --svg", tmp_path / "a.svg", ROOT / "examples/sudoku/list.txt")
    assert result == (0, "", "Sudoku 4: not unique\nSudoku 5: no solution\n")
    assert "Sudoku 5 · no solution" in texts(tmp_path / "a.svg")


def test_a_sheet_does_not_drop_pencil_marks(tmp_path):
    marks = "1 2 4 3\n3 4 2 1\n24 3 1 12\n2 12 13 4\n"
    assert "pencil marks" in run("sudoku --unsolved --svg", tmp_path / "a.svg", stdin=marks).refusal


def test_a_logic_grid_is_drawn_with_its_clues_in_words(tmp_path):
    source, picture = ROOT / "examples/logic/allotments.gr", tmp_path / "a.svg"
    run("logic --unsolved --svg", picture, source)
    assert {"sweet peas", "2. leeks is just left of kale."} <= set(texts(picture))
    assert "●" not in texts(picture)
    assert run("logic --svg", picture, source, terminal=True).out.startswith("1 Dev")
    assert texts(picture).count("●") == 4 * 6


def test_other_wishes_with_one_seed_give_unrelated_puzzles():
    wishes = [{}, {"difficulty": "easy"}, {"difficulty": "medium"}, {"symmetric": True}]
    puzzles = [puzzle for wish in wishes for puzzle in sudoku.generate(5, seed=5, **wish)]
    assert len({str(each.decode(dancing.solve(each.problem))) for each in puzzles}) == 20
