import io
import random
from itertools import chain, permutations, product

import pytest

import dancing
from dancing.puzzles import sudoku
from dancing.puzzles.sudoku import Cage, Sudoku
from tests.cli.running import run
from tests.puzzles import sudoku_samples as samples
from tests.support import FIELD, needs_field


def text(rows):
    return rows.replace(" / ", "\n") + "\n"


JIGSAW = text("4 4 / - - - 2 / - - - 1 / - - 3 - / - - - - / 1 1 1 2 / 1 2 2 2 / 3 3 3 4 / 3 4 4 4")
KILLER = text("4 4 / 3 - 7 - / 4 6 5 5 / - - - - / 7 - 3 - / 1 1 2 2 / 3 4 5 6 / 3 4 5 6 / 7 7 8 8")
LATIN = [
    rows
    for rows in permutations(permutations((1, 2, 3, 4)), 4)
    if all(len(set(column)) == 4 for column in zip(*rows, strict=True))
]
PLACES = list(product(range(4), repeat=2))


def solved(puzzle):
    boards = map(puzzle.decode, dancing.solutions(puzzle.problem))
    return sorted(tuple(map(tuple, board.grid)) for board in boards)


def brute_force(houses, cages=()):
    def differ(grid, cells):
        return len({grid[r][c] for r, c in cells}) == len(cells)

    return sorted(
        grid
        for grid in LATIN
        if all(differ(grid, cells) for cells in [*houses, *(cells for _, cells in cages)])
        and all(sum(grid[r][c] for r, c in cells) == total for total, cells in cages)
    )


@pytest.mark.parametrize("seed", range(20))
def test_houses_and_cages_agree_with_brute_force(seed):
    rng = random.Random(seed)
    grid = samples.full_grid(rng, 4)
    houses = [rng.sample(PLACES, rng.randint(2, 4)) for _ in range(seed % 3)]
    groups = [rng.sample(PLACES, rng.randint(1, 3)) for _ in range(seed % 4)]
    cages = [Cage(sum(grid[r][c] for r, c in cells), cells) for cells in groups]
    puzzle = Sudoku(4, houses=houses, cages=cages)
    expected = brute_force([*samples.houses(4), *houses], cages)
    assert solved(puzzle) == expected
    assert sum("solution" in line for line in puzzle.narrate()) == len(expected)
    assert [answer.solutions for answer in sudoku.solve_each([puzzle], limit=None)] == [
        len(expected)
    ]


def test_the_empty_diagonal_grid_of_size_4_has_48_solutions():
    assert run("sudoku -n 4 --diagonal").out == "48 solutions\n"
    assert run("sudoku --diagonal --count", stdin=("1" + "." * 15 + "\n") * 2).out == "12\n12\n"


@pytest.mark.parametrize(
    "form",
    [
        JIGSAW,
        JIGSAW.removeprefix("4 4\n"),
        JIGSAW.replace("1 1 1 2", "\n1 1 1 2"),
        JIGSAW.removeprefix("4 4\n").replace("1 1 1 2", "\n1 1 1 2"),
        JIGSAW.replace(" ", ","),
        JIGSAW.replace(" ", "\t").replace("-", ""),
        JIGSAW.replace(" ", ",").replace("-", "").replace("1,1,1,2", ",,,\n1,1,1,2"),
        JIGSAW.replace("-", "0"),
        JIGSAW.replace("-", ".").replace("1 1 1 2", "-------\n1 1 1 2"),
        text("...2 / ...1 / ..3. / .... / AAAB / ABBB / CCCD / CDDD"),
    ],
)
def test_a_jigsaw_is_one_puzzle(form):
    assert run("sudoku", stdin=form).out == "3412\n2341\n1234\n4123\n"
    assert str(sudoku.parse(form)) == JIGSAW.strip()


@pytest.mark.parametrize("heading", ["4 4\n", ""])
def test_a_jigsaw_may_have_no_givens(heading):
    empty = Sudoku(4, regions=["1112", "1222", "3334", "3444"])
    puzzle = sudoku.parse(heading + str(empty).removeprefix("4 4\n"))
    assert (puzzle.houses, puzzle.givens) == (empty.houses, empty.givens)


def test_regions_under_a_title_do_not_pass_for_a_sudoku():
    result = run("sudoku", stdin=JIGSAW.replace("1 1 1 2", "Regions\n1 1 1 2"))
    assert result.status == 2
    assert "line 7: these look like the regions of a jigsaw" in result.err


def test_it_is_not_guessed_which_empty_row_is_spare():
    form = text(",,, / ,,,2 / ,4,, / ,,,1 / ,,, / 1,2,2,2 / 1,1,3,2 / 4,1,3,3 / 4,4,4,3")
    assert run("sudoku", stdin=form).status == 2


def test_a_killer():
    puzzle = sudoku.parse(KILLER)
    assert puzzle.cages[2] == Cage(4, ((1, 0), (2, 0)))
    assert solved(puzzle) == brute_force([*samples.houses(4)], puzzle.cages)
    assert len(solved(puzzle)) == 2
    assert str(puzzle) == KILLER.strip()
    assert sudoku.parse(KILLER.replace(" ", "\t").replace("-", "")).cages == puzzle.cages
    assert "the cage of 3 at r1c1 holds 1+2, the only set" in run("sudoku -v", stdin=KILLER).out
    exported = dancing.read(io.StringIO(run("sudoku --export -", stdin=KILLER).out))
    assert dancing.count(exported) == 2
    unreachable = sudoku.parse(KILLER.replace("3 - 7", "9 - 7"))
    assert unreachable.explain() == "the cage of 9 at r1c1 is out of reach for 2 cells"


@pytest.mark.parametrize("between", ["", "\n"])
def test_variants_and_plain_grids_share_a_file(between):
    plain = text("4 4 / 1 - - - / - - 2 - / - 3 - - / - - - 4")
    content = between.join([plain, JIGSAW, KILLER, plain, plain, JIGSAW, plain])
    assert run("sudoku --count", stdin=content).out.split() == list("1121111")


def test_a_samurai_has_five_grids():
    puzzle = Sudoku(samurai=True)
    grid = puzzle.decode(dancing.solve(puzzle.problem)).grid
    for top, left in [(0, 0), (0, 12), (6, 6), (12, 0), (12, 12)]:
        part = [row[left : left + 9] for row in grid[top : top + 9]]
        assert samples.completes(part, part)
    assert sum(row.count(0) for row in grid) == 72
    givens = samples.thinned(random.Random(0), grid, 0.3)
    assert sudoku.parse(str(Sudoku(9, givens, samurai=True))).givens == givens
    givens[0][10] = 1
    with pytest.raises(dancing.InputError, match="r1c11 holds a digit, but is in no grid"):
        Sudoku(9, givens, samurai=True)


@pytest.mark.parametrize(
    "form",
    [
        "ab12 1.....2..3.....4 1.2",
        "id,puzzle / 7,1.....2..3.....4",
        '<opensudoku> / <game data="1000002003000004"/> / </opensudoku>',
        "1 2 4 3 / 3 4 2 1 / 24 3 1 12 / 2 12 13 4",
        "1xxx / xx2x / x3xx / xxx4",
    ],
)
def test_small_puzzles_in_other_dress(form):
    assert run("sudoku", stdin=text(form)).out == "1243\n3421\n4312\n2134\n"


def test_pencil_marks_rule_out_other_digits():
    rows = ["12 12 34 134", "34 34 1234 12", "1234 1234 1234 124", "1234 1234 1234 23"]
    marks = " ".join(rows).split()
    expected = [
        grid
        for grid in brute_force([*samples.houses(4)])
        if all(str(grid[r][c]) in marks[4 * r + c] for r, c in PLACES)
    ]
    assert solved(sudoku.parse("\n".join(rows))) == expected != []


def test_a_crowded_house_is_seen_without_a_search():
    rows = ["." * 16] * 12 + [f"{'1234':.>{end}}".ljust(16, ".") for end in (4, 8, 12)]
    puzzle = sudoku.parse("".join(rows) + "5".rjust(16, "."))
    assert puzzle.explain() == "row 16 has 3 places for 1, 2, 3, 4"
    assert run("sudoku --json", stdin=str(puzzle)).records[-1]["nodes"] <= 1
    exported = run("sudoku --export -", stdin=str(puzzle)).out
    givens = [k * 16 + digit - 1 for k, digit in enumerate(chain(*puzzle.givens)) if digit]
    dancing.write(Sudoku(16).problem.restrict(include=givens), expected := io.StringIO())
    assert exported == expected.getvalue()


@pytest.mark.parametrize(
    ("flags", "content", "message"),
    [
        ("", JIGSAW.replace("3 4 4 4", "3 3 4 4"), "line 6: region 3, at r3c1, has 5 cells, not 4"),
        ("", KILLER.replace("3 - 7", "- - 7"), "line 2: cage '1', at r1c1, needs one sum"),
        ("", KILLER.replace("3 - 7", "3 2 7"), "but has '3', '2'"),
        ("", JIGSAW.replace("3 4 4 4\n", ""), "expected 4 rows"),
        ("--variant killer", JIGSAW, "cage '1', at r1c1, needs one sum, but has none"),
        ("--variant jigsaw", KILLER, "region 1, at r1c1, has 2 cells"),
        ("--variant jigsaw", text("1... / ..2. / .3.. / ...4"), "expected a jigsaw"),
        ("--variant samurai", JIGSAW, "expected a samurai"),
        ("--variant windoku", JIGSAW, "jigsaw, killer or samurai"),
    ],
)
def test_faults_are_named(flags, content, message):
    assert message in run(f"sudoku {flags}", stdin=content).refusal


@pytest.mark.parametrize(
    "keywords",
    [
        {"houses": [[(0, 0), (4, 0)]]},
        {"houses": [PLACES[:5]]},
        {"houses": [[1, 2]]},
        {"cages": [(2.5, [(0, 0)])]},
        {"cages": [(3, [(0, 0), (0, 0)])]},
        {"regions": ["aabb"] * 3},
        {"samurai": True},
    ],
)
def test_bad_arguments_are_refused(keywords):
    with pytest.raises(dancing.InputError):
        Sudoku(4, **keywords)


@needs_field
@pytest.mark.parametrize(
    "name", ["jigsaw_641", "jigsaw_649", "killer_70", "killer_682", "samurai_121", "samurai_265"]
)
def test_published_solutions(name):
    published = (FIELD / "more" / f"{name}.solution.txt").read_text().replace("-", "0")
    rows = tuple(tuple(map(int, line.split())) for line in published.splitlines()[1:])
    assert solved(sudoku.read(FIELD / "more" / f"{name}.txt")) == [rows]
