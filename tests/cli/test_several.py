"""Several kakuros or logic grids in one file: what --generate writes is read back."""

import io
from xml.etree import ElementTree

import pytest

import dancing
from dancing.puzzles import kakuro, logic
from tests.cli.running import run

UNIQUE, LOOSE, IMPOSSIBLE = (f"1 2\nx y\n%%\n{clues}" for clues in ("< x y\n", "", "= x y\n"))
THREE = "\n".join([UNIQUE, LOOSE, IMPOSSIBLE])


@pytest.mark.parametrize(("name", "module"), [("kakuro", kakuro), ("logic", logic)])
def test_generated_puzzles_are_read_back(name, module, tmp_path):
    made = run(f"{name} --generate 3 -n 5 --seed 1").out
    *records, _ = run(f"{name} --generate 3 -n 5 --seed 1 --json").records
    assert [str(each) for each in module.read_each(io.StringIO(made))] == [
        record["puzzle"] for record in records
    ]
    *answers, summary = run(f"{name} --json", stdin=made).records
    assert [answer["grid"] for answer in answers] == [record["grid"] for record in records]
    assert (summary["puzzles"], summary["solutions"], summary["complete"]) == (3, 3, True)
    assert run(f"{name} --count", stdin=made).out == "1\n1\n1\n"
    alone = [run(f"{name} -", stdin=record["puzzle"]).out for record in records]
    assert run(f"{name} -", stdin=made).out == "\n".join(alone)
    sheet, solved = tmp_path / "sheet.svg", tmp_path / "solved.svg"
    run(f"{name} --unsolved --svg", sheet, "--answers", solved, stdin=made)
    assert all(" 3 · " in file.read_text(encoding="utf-8") for file in (sheet, solved))


def test_each_gets_its_own_verdict(tmp_path):
    unique, loose, impossible = run("logic --svg", tmp_path / "a.svg", stdin=THREE).out.split(
        "\n\n"
    )
    assert unique == "1 x\n2 y"
    assert loose.endswith("\n# not unique")
    assert impossible == "no solution: this clue cannot hold\n  line 13: = x y\n"
    assert len(ElementTree.parse(tmp_path / "a.svg").findall(".//*[@class='board']")) == 2
    assert run("logic --count", stdin=THREE).out == "1\n2\n0\n"
    assert [record.get("line") for record in run("logic --json", stdin=THREE).records] == [
        *(1, 6, 10, None)
    ]


def test_the_time_limit_is_for_the_whole_file():
    status, out, err = run("logic --timeout 1e-9", stdin=THREE)
    assert (status, out, "0 puzzles so far (partial" in err) == (3, "", True)


def test_what_needs_one_puzzle_is_refused():
    assert "many puzzles" in run("logic --export -", stdin=THREE).refusal
    with pytest.raises(dancing.InputError, match="line 6: a second puzzle"):
        logic.read(io.StringIO(THREE))


def test_logic_grids_with_no_blank_line_between_are_parted_if_there_is_no_doubt():
    assert run("logic --count", stdin=UNIQUE + UNIQUE).out == "1\n1\n"
    numbered = "1 2 3\nx y z\n%%\n= 1 x\n< y z\n"  # its first line is a clue too
    assert run("logic --count", stdin=f"{numbered}\n{numbered}").out == "1\n1\n"
    assert "as a new puzzle from line 6" in run("logic", stdin=numbered * 2).refusal
    assert "line 5: 'q'" in run("logic", stdin=f"{numbered[:-2]}q\n\n{numbered}").refusal


def test_labels_and_a_closing_divider_make_no_puzzle():
    assert "labels" in run("logic", stdin="N: 1 2\nL: a b\n%%\n= 1 a").refusal
    assert "delete the last %%" in run("logic", stdin="1 2\na b\n%%\n= 1 a\n%%").refusal
    colons = logic.Logic([["N:", "1"], ["L:", "a"]])
    assert logic.read(io.StringIO(str(colons))).lines == colons.lines
