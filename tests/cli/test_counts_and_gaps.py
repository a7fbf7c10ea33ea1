"""`--by-cost`, `--by-option`, `--gap` and `--branch-first`."""

import csv
import io
from xml.etree import ElementTree

import pytest

from tests.cli.running import run

PRICED = "a b\na b |1\na |1\nb |1.5\nb |1.5\n"


def table(result):
    assert result.status == 0, result.err
    return [*csv.reader(io.StringIO(result.out))]


def test_by_cost():
    assert table(run("solve --by-cost", stdin=PRICED)) == [
        ["cost", "solutions"],
        ["1", "1"],
        ["2.5", "2"],
    ]
    (summary,) = run("solve --by-cost --json", stdin=PRICED).records
    assert (summary["by_cost"], summary["solutions"]) == ([[1, 1], [2.5, 2]], 3)


def test_by_option():
    rows = table(run("solve --by-option", stdin=PRICED))
    assert [row[::2] for row in rows[1:]] == [["0", "1"], ["1", "2"], ["2", "1"], ["3", "1"]]
    assert run("solve --by-option --json", stdin=PRICED).records[0]["by_option"] == [1, 2, 1, 1]


def test_a_label_is_no_formula():
    rows = table(run("solve --by-option", stdin="=1+1 @x\n=1+1\n@x\n"))
    assert [row[1] for row in rows[1:]] == ["'=1+1", "'@x"]


@pytest.mark.usefixtures("ticking")
def test_a_partial_table_says_so():
    result = run("queens 30 --by-option --timeout 0.05")
    assert result.status == 3
    assert result.out.startswith("option,label,solutions so far\n")


def texts(file):
    return [each.text for each in ElementTree.parse(file).iter("{http://www.w3.org/2000/svg}text")]


def test_a_heat_map_of_queens(tmp_path):
    assert run("queens 4 --by-option --svg", file := tmp_path / "heat.svg").status == 0
    outer, inner = ["0", "50", "50", "0"], ["50", "0", "0", "50"]
    assert [each for each in texts(file) if each.isdigit()] == outer + 2 * inner + outer


def test_a_heat_map_for_each_piece(tmp_path):
    assert run("pentominoes --board 3x20 --by-option --svg", file := tmp_path / "a.svg").status == 0
    assert sum("percent of 8 solutions" in each for each in texts(file)) == 12


@pytest.mark.parametrize(
    "flags",
    ["--by-cost --by-option", "--by-cost -s", "--by-option --distinct", "--by-cost --gap 0.1"],
)
def test_two_questions_are_refused(flags):
    assert flags.split()[0] in run(f"solve {flags}", stdin=PRICED).refusal


@pytest.mark.parametrize("gap", ["-0.1", "1", "nan"])
def test_a_gap_is_a_share(gap):
    assert "gap" in run(f"solve --gap={gap}", stdin=PRICED).refusal


def test_a_gap_comes_with_its_bound():
    (summary,) = run("solve --gap 0.9 --json", stdin=PRICED).records[-1:]
    assert summary["complete"]
    assert 0.1 * summary["cost"] <= summary.get("bound", summary["cost"]) <= 1


def test_branching_first_changes_no_answer():
    assert run("solve --count --branch-first 'b*'", stdin=PRICED).out == "3 solutions\n"
    assert "'c*'" in run("solve --count --branch-first 'c*'", stdin=PRICED).refusal
