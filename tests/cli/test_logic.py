import pytest

from tests.cli.running import ROOT, run

EXAMPLES = ROOT / "examples" / "logic"
every_solver = pytest.mark.parametrize("solver", ["dlx", "per_col_dlx", "per_cell_dlx", "brute"])


@every_solver
def test_one_solution(solver):
    assert run(f"logic --alg={solver}", EXAMPLES / "allotments.gr") == (
        0,
        '1 Dev "sweet peas" Mon\n2 Ben beans Tue\n3 Ada leeks Wed\n4 Cleo kale Thu\n',
        "1 solution (unique)\n",
    )


@every_solver
def test_several_solutions(solver):
    puzzle = "1 2 3\nx y [red]z\n%%\n< x y\n< x [red]z"
    tables = run(f"logic --alg {solver}", stdin=puzzle).out.strip().split("\n\n")
    assert sorted(tables) == ["1 x\n2 [red]z\n3 y", "1 x\n2 y\n3 [red]z"]
    assert run(f"logic --alg {solver} --count", stdin=puzzle).out == "2 solutions\n"
    assert run(f"logic --alg {solver} --json", stdin=puzzle).records[0]["grid"][0] == ["1", "x"]


@every_solver
def test_clashing_clues_come_with_their_lines(solver):
    result = run(f"logic --alg={solver}", EXAMPLES / "clash.gr")
    assert (result.status, result.out) == (0, "")
    assert result.err.splitlines() == [
        "No solution: these 3 clues clash",
        "  line 6: < red green",
        "  line 8: = green dog",
        "  line 10: < dog red",
    ]


def test_brute_force_times_out():
    lines = [" ".join(f"{letter}{k}" for k in range(20)) for letter in "ab"]
    result = run("logic --alg=brute --timeout 0.05", stdin="\n".join([*lines, "%%", "= a19 b0"]))
    assert result.status == 3
    assert "partial" in result.err


def test_refusals():
    assert "--alg needs one of" in run("logic --alg=magic", stdin="").refusal
    assert "line 4: 'q'" in run("logic", stdin="a b\nx y\n%%\n= a q").refusal


def test_symbols_in_another_code_page_are_refused():
    assert "Windows-1251" in run("logic", stdin="1 2\nПн Вт\n%%\n".encode("cp1251")).refusal
