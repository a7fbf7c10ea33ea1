"""What the common options print, shown on `queens` and `solve`."""

import json
import random
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

import dancing
from dancing.cli.app import COMMANDS
from dancing.puzzles.queens import Queens
from tests.cli.running import run
from tests.support import brute_force, problems

SMALL = "a b | x\na x:r\nb x:r\na b\n"
ENDLESS = "queens -n 24"


def boards(text):
    assert text.endswith("\n") and not text.endswith("\n\n")
    return text[:-1].split("\n\n")


def test_a_count_is_the_only_output():
    assert run("queens") == (0, "92 solutions\n", "")
    assert run("queens -n 1") == (0, "1 solution\n", "")


def test_boards_are_printed_as_the_library_prints_them():
    puzzle = Queens(8)
    wanted = [str(puzzle.decode(each)) for each in dancing.solutions(puzzle.problem)]
    result = run("queens -n 8 -s")
    assert sorted(boards(result.out)) == sorted(wanted)
    assert result.err == "92 solutions\n"


def test_json_has_options_and_grids_and_then_a_summary():
    *found, summary = run("queens -n 6 -s --json").records
    puzzle = Queens(6)
    assert sorted(found, key=str) == sorted(
        (
            {"options": list(each.options), "grid": puzzle.decode(each).grid}
            for each in dancing.solutions(puzzle.problem)
        ),
        key=str,
    )
    assert list(summary) == ["solutions", "complete", "nodes", "kernel", "seconds", "methods"]
    assert (summary["solutions"], summary["complete"]) == (4, True)


@pytest.mark.parametrize("flags", ["-j 2", "-j auto -d 0", "-j 1 -d 50"])
def test_workers_add_their_totals(flags):
    result = run(f"queens -n 7 -s --json -z {flags}")
    *found, summary = result.records
    assert len({tuple(each["options"]) for each in found}) == summary["solutions"] == 40
    assert {"subsearches", "messages"} <= set(summary)
    assert "subsearches:" in result.err


def test_statistics_go_to_standard_error():
    result = run("queens -n 6 -z --kernel links --exhaustive")
    table = dict(map(str.strip, line.split(":", 1)) for line in result.err.splitlines())
    assert result.out == "4 solutions\n"
    assert table["matrix"] == "34 items (22 secondary), 36 options, 144 entries"
    assert (table["kernel"], table["solutions"]) == ("links", "4")
    assert int(table["nodes"]) > 4


@settings(max_examples=40)
@given(problems(costs=True))
def test_solve_lists_what_brute_force_finds(tmp_path_factory, problem):
    file = tmp_path_factory.getbasetemp() / "random.dlx"
    dancing.write(problem, file)
    *found, _ = run("solve --count -s --json", file).records
    assert sorted(tuple(each["options"]) for each in found) == brute_force(problem)
    for each in found:
        assert each.get("cost", 0) == sum(problem.option(k).cost for k in each["options"])


def test_solve_prints_each_option_with_its_number():
    assert sorted(boards(run("solve -s", stdin=SMALL).out)) == ["0: a x:r\n1: b x:r", "2: a b"]


def test_every_way_to_name_the_file(tmp_path):
    (file := tmp_path / "small.dlx").write_text(SMALL)
    results = {run("solve", file), run("solve --format dlx -f", file)}
    results |= {run(f"solve {how}", stdin=SMALL) for how in ("", "-", "-f -")}
    assert results == {(0, "2 solutions\n", "")}


def test_an_initial_position():
    result = run("queens - -s", stdin=".Q..\n....\n....\n....\n")
    assert result.out == ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"


def test_a_warning_is_one_line():
    status, out, err = run("solve", stdin="a | x\na\nx\n")
    assert (status, out, err.count("\n")) == (0, "1 solution\n", 1)
    assert err.startswith("dancing: warning: ") and "never chosen" in err


def test_a_limit_is_labelled_and_is_no_failure():
    assert run("queens --limit 5") == (
        0,
        "5 solutions so far (partial: stopped early at --limit)\n",
        "",
    )
    *found, summary = run("queens --limit 5 -s --json").records
    assert (len(found), summary["solutions"], summary["complete"]) == (5, 5, False)
    assert run("queens --limit 93").out == "92 solutions\n"


def test_a_timeout_is_labelled_and_never_says_no_solution():
    items = [f"i{k}" for k in range(21)]
    pairs = [f"{a} {b}" for k, a in enumerate(items) for b in items[:k]]
    result = run("solve --exhaustive --timeout 0.05", stdin="\n".join([" ".join(items), *pairs]))
    assert result.status == 3
    assert result.out == "0 solutions so far (partial: stopped early at --timeout)\n"
    assert "No solution" not in result.err
    result = run(f"{ENDLESS} --timeout 0.05 --json")
    assert (result.status, result.records[-1]["complete"]) == (3, False)


@pytest.mark.parametrize("form", ["", "--json"])
def test_an_output_file_has_each_solution_once_across_resumptions(tmp_path, form):
    output = tmp_path / "found"
    files = ("--output", output, "--checkpoint", tmp_path / "saved")
    assert "resumes" in run(f"queens --limit 30 {form}", *files).err
    for _ in range(2):  # the second time it is finished already
        assert "92" in run(f"queens {form}", *files).out
    whole = run(f"queens -s {form}").out
    if form:
        assert sorted(output.read_text().splitlines()) == sorted(whole.splitlines()[:-1])
    else:
        assert sorted(boards(output.read_text())) == sorted(boards(whole))


def test_a_resumed_listing_says_what_it_leaves_out(tmp_path):
    first, second = (run("queens -s --limit 60 --checkpoint", tmp_path / "saved") for _ in "12")
    assert len({*boards(first.out), *boards(second.out)}) == 92
    assert second.err == "Not printed again: 60 solutions from earlier runs\n92 solutions\n"


def test_batches_are_printed_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr("dancing.cli.questions._PIECE_ENTRIES", 20)
    out = run("queens -s --output", tmp_path / "found").out
    assert len(set(boards(out))) == len(boards(out)) == 92
    assert (tmp_path / "found").read_text() == out


def test_a_sheet_holds_every_solution(tmp_path):
    assert run("queens -n 6 --svg", tmp_path / "a.svg").out == "4 solutions\n"
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert "".join(root.itertext()).count("♛") == 4 * 6
    assert "nothing to draw" in run("queens -n 3 --svg", tmp_path / "b.svg").err


def test_a_full_sheet_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("dancing.cli.sheet._MOST_CELLS", 100)
    result = run("queens --svg", tmp_path / "a.svg")
    assert (result.out, "only the first 2" in result.err) == ("92 solutions\n", True)


def test_an_export_solves_the_same(tmp_path):
    position = "......\n.....Q\n" + "......\n" * 4
    assert run("queens - --export", tmp_path / "q.dlx", stdin=position) == (0, "", "")
    assert run("solve", tmp_path / "q.dlx").out == run("queens -", stdin=position).out
    assert run("solve", stdin=run("queens --export - -p").out).out == "92 solutions\n"


def test_an_estimate_past_all_floats_says_so():
    assert "too many nodes" in run("tiling --board 60x60 --pieces dominoes --estimate").out


def test_a_long_estimate_says_that_a_count_may_be_quick():
    assert "may be quick" in run("tiling --board 14x14 --pieces dominoes --estimate").err
    assert "may be quick" not in run("queens -n 6 --estimate").err


def test_an_estimate_is_labelled():
    assert "about 4 solutions" in run("queens -n 6 --estimate --seed 1").out
    guess = json.loads(run("queens -n 6 --estimate --json").out)
    assert (guess["solutions"], guess["estimate"], guess["complete"]) == (4, True, False)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_plain_narrow_and_has_examples(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    status, out, err = run(f"{command} -h")
    assert (status, err, out) == (0, "", run(f"{command} --help").out)
    assert f"  dancing {command}" in out.partition("Examples:")[2]
    assert out.isascii() and "\x1b" not in out
    assert max(map(len, out.splitlines())) <= 80
    assert run(f"{command} --version").out == f"dancing {dancing.__version__}\n"


PRICED = "a b c\na |1\nb |1\nc |1\na b |1\n"


def test_costs_ask_for_the_cheapest():
    assert run("solve", stdin=PRICED) == (0, "cost 2\n2: c |1\n3: a b |1\n", "cheapest cost 2\n")
    *found, summary = run("solve --best 5 --json", stdin=PRICED).records
    assert found == [{"options": [2, 3], "cost": 2}, {"options": [0, 1, 2], "cost": 3}]
    assert (summary["solutions"], summary["complete"], summary["cost"]) == (2, True, 2)
    assert run("solve --count", stdin=PRICED).out == "2 solutions\n"
    assert "--count ignores costs" in run("solve --limit 1", stdin=PRICED).refusal


def test_the_cheapest_can_go_to_a_file(tmp_path):
    result = run("solve --best 2 --output", tmp_path / "best", stdin=PRICED)
    assert result.out == "cheapest cost 2 (2 solutions, up to 3)\n"
    assert (tmp_path / "best").read_text() == run("solve --best 2", stdin=PRICED).out


def test_the_cheapest_so_far_is_called_unproved(ticking):
    digits = random.Random(1)
    lines = run("queens -n 16 --export -").out.splitlines()
    priced = "\n".join(lines[:2] + [f"{line} |{digits.randrange(1000)}" for line in lines[2:]])
    result = run("solve --best 100000 --kernel plain --timeout 1", stdin=priced)
    cost, bound = map(int, re.findall(r"\d+", result.err))
    assert (result.status, "unproved" in result.err) == (3, True)
    assert result.out.startswith(f"cost {cost} (unproved)\n")
    assert 0 < bound <= cost


@pytest.mark.parametrize(("flags", "out"), [("", "0 solutions\n"), ("-s", "")])
def test_no_solution_comes_with_the_reason(flags, out):
    result = run(f"solve {flags}", stdin="a lonely\na\n")
    assert (result.status, result.out) == (0, out)
    assert result.err.startswith("No solution: ") and "lonely" in result.err
    assert run("solve --json", stdin="a lonely\na |3\n").records[0]["cost"] is None


def test_distinct_counts_and_lists_classes():
    assert run("queens --distinct").out == "12 distinct solutions\n"
    assert run("queens -n 10 --distinct").out == "92 distinct solutions\n"
    assert len(set(boards(run("queens --distinct -s").out))) == 12


def test_a_sample_is_printed_and_repeats_with_its_seed():
    result = run("queens --sample 7 --seed 0")
    assert result == run("queens --sample 7 --seed 0") != run("queens --sample 7 --seed 1")
    assert set(boards(result.out)) <= set(boards(run("queens -s").out))
    assert (len(boards(result.out)), result.err) == (7, "7 drawn from 92 solutions\n")
    *found, summary = run("solve --sample 3 --json --memory 10M", stdin=PRICED).records
    assert (len(found), summary["drawn"], summary["solutions"]) == (3, 3, 2)
    assert run("queens -n 3 --sample 2") == (0, "", "No solution\n")


def test_a_sample_that_is_cut_short_draws_nothing():
    status, out, err = run(f"{ENDLESS} --sample 1 --timeout 0.05")
    assert (status, out, "nothing drawn (partial" in err) == (3, "", True)
