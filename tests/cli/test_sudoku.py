import select
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.cli.running import ROOT, run, start
from tests.puzzles import sudoku_samples as samples

EASY, LIST = ROOT / "examples/sudoku/easy.txt", ROOT / "examples/sudoku/list.txt"
SMALL = "1234 3412 .... ....\n"
CLASH = "7.......7" + "." * 72 + "\n"


def test_the_empty_grid_is_counted_on_workers():
    result = run("sudoku -n 4 -j 3 -z")
    assert (result.status, result.out) == (0, "288 solutions\n")
    assert "subsearches" in result.err


def test_one_puzzle_prints_nine_lines_of_nine_digits():
    result = run("sudoku", stdin=EASY.read_text())
    grid = [list(map(int, row)) for row in result.out.splitlines()]
    assert samples.completes(grid, [[8] + [0] * 8] + [[0] * 9] * 8)
    assert result.err == "1 solution (unique)\n"
    assert run("sudoku --json", EASY).records[0]["grid"] == grid
    example = [sys.executable, "-m", "examples.sudoku"]
    assert subprocess.check_output(example, cwd=ROOT, text=True) == result.out


def test_none_and_several_are_told_apart():
    assert run("sudoku", stdin=CLASH) == (0, "", "No solution: r1c1 and r1c9 both hold 7\n")
    several = run("sudoku", stdin=SMALL)
    assert len(set(several.out.strip().split("\n\n"))) == 4
    assert several.err == "4 solutions (not unique)\n"
    assert run("sudoku --count", stdin=SMALL).out == "4 solutions\n"


def test_an_easy_puzzle_never_loads_numba():
    script = "import sys, dancing.cli as c; sys.exit(c.main() or 'numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, "sudoku", EASY], cwd=ROOT).returncode == 0


def test_the_reasoning_comes_before_the_solutions():
    steps, grid = run("sudoku -v", EASY).out.split("\n\n")
    assert grid == run("sudoku", EASY).out
    assert "the only place for" in steps
    assert run("sudoku -v --json", EASY).records[-1]["solutions"] == 1
    assert run("sudoku -n 9 -v --timeout 0.05").status == 3


@pytest.mark.parametrize("flags", ["", "-j 2"])
def test_a_list_gets_a_line_for_each_puzzle(flags):
    alone = run("sudoku", LIST).out.splitlines()
    assert [len(line) for line in alone[:3]] == [81] * 3
    assert alone[3][81:] == " (not unique)"
    assert alone[4] == "no solution: r1c1 and r1c8 both hold 9"
    result = run(f"sudoku {flags}", stdin=LIST.read_text() * 8)
    lines = result.out.splitlines()
    assert (result.status, len(lines)) == (0, 40)
    assert all(line == alone[k % 5] for k, line in enumerate(lines) if k % 5 != 3)


def test_a_malformed_line_keeps_its_place():
    result = run("sudoku --count", stdin=SMALL + "123\n" + CLASH)
    first, fault, last = result.out.splitlines()
    assert (result.status, first, last) == (2, "4", "0")
    assert fault.startswith("error: standard input, line 2: ")
    assert "line 2" in result.err


def test_a_control_byte_costs_only_its_own_line():
    result = run("sudoku --count", stdin=SMALL + "12\0" + SMALL[3:] + SMALL)
    assert [line.split()[0] for line in result.out.splitlines()] == ["4", "error:", "4"]


def test_empty_rows_and_columns_between_tabs_are_blanks():
    grid = "1\t\t\t\n\t\t\t\n\t3\t\t\n\t\t\t\n"
    tabbed, plain = (run("sudoku", stdin=text).out for text in (grid, "1........3......"))
    assert set(tabbed.strip().split("\n\n")) == set(plain.strip().split("\n\n")) != {""}


@pytest.mark.parametrize("flags", ["--kernel plain", "--kernel links", "--kernel links -j 2"])
def test_a_list_has_the_common_summary(flags):
    once, twice = (run(f"sudoku --json --count {flags}", stdin=SMALL * k) for k in (2, 4))
    summary = twice.records[-1]
    assert summary.keys() >= run(f"sudoku --json {flags}", stdin=SMALL).records[-1].keys()
    assert (summary["solutions"], summary["kernel"]) == (16, flags.split()[1])
    assert summary["nodes"] == 2 * once.records[-1]["nodes"] > 0
    assert summary.get("messages", 4) == summary.get("subsearches", 4) == 4


def test_a_capped_count_is_labelled():
    assert run("sudoku --count --limit 3", stdin=SMALL * 2).out.count("3 (partial") == 2
    assert "known to be unique" in run("sudoku --limit 1", stdin=SMALL * 2).err
    result = run("sudoku --count --timeout 0.2", stdin=("." * 81 + "\n") * 2)
    assert (result.status, result.out) == (3, "")
    assert "partial" in result.err


def test_a_list_as_json_and_as_a_picture(tmp_path):
    result = run("sudoku --json -z --svg", tmp_path / "a.svg", LIST)
    *answers, summary = result.records
    assert [(each["line"], each["solutions"]) for each in answers[2:]] == [(4, 1), (5, 2), (6, 0)]
    assert (len(answers[0]["options"]), summary["puzzles"]) == (81, 5)
    assert "puzzles a second" in result.err
    assert len(ElementTree.parse(tmp_path / "a.svg").findall(".//*[@class='board']")) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot watch a pipe")
def test_a_program_can_wait_for_each_answer():
    with start("sudoku --count", stdin=subprocess.PIPE) as process:
        for sent, expected in [(SMALL * 2, ["4", "4"]), ("12\n", ["error:"]), (CLASH, ["0"])]:
            process.stdin.write(sent)
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 60)[0]
            assert [process.stdout.readline().split()[0] for _ in expected] == expected


@pytest.mark.parametrize(
    ("line", "stdin", "message"),
    [
        ("sudoku", None, "give a FILE"),
        ("sudoku -n 5", None, "4, 6, 8, 9, 12, 16 or 25"),
        ("sudoku missing.txt", None, "no such file"),
        ("sudoku -n 9 -", SMALL, "this puzzle has size 4"),
        ("sudoku", CLASH[1:], "not 80"),
        ("sudoku -v", SMALL * 2, "-v explains one puzzle"),
        ("sudoku -p", SMALL * 2, "-p does not go with a file of many"),
    ],
)
def test_refusals(line, stdin, message):
    assert message in run(line, stdin=stdin).refusal


def test_a_terminal_gets_two_solutions_and_where_they_differ():
    result = run("sudoku", stdin="1" + "." * 80, terminal=True)
    assert (result.status, result.out.count("┌")) == (0, 2)
    assert "-s prints all" in result.err
    two = run("sudoku", stdin="..34 3412 ..43 4321", terminal=True)
    assert two.err == "These two differ in 4 cells: r1c1 r1c2 r3c1 r3c2\n2 solutions (not unique)\n"
    assert run("sudoku", EASY, terminal=True).err == "1 solution (unique)\n"
    assert "both hold 7" in run("sudoku", stdin=CLASH, terminal=True).err
    assert run("sudoku -s", stdin=SMALL, terminal=True).out.count("┌") == 4


def test_a_size_does_not_hide_a_piped_puzzle():
    assert run("sudoku -n 4 --count", stdin=SMALL).out == "4 solutions\n"
