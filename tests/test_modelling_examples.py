"""The answers of the examples that model a problem from scratch."""

import runpy
from itertools import permutations, product
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(name, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [name])
    names = runpy.run_path(str(EXAMPLES / name))
    return names, capsys.readouterr().out.splitlines()


def test_roster(monkeypatch, capsys):
    names, lines = run("roster.py", monkeypatch, capsys)
    reluctance = [cost for costs in names["RELUCTANCE"].values() for cost in costs]
    costs = sorted(
        sum(cost * works for cost, works in zip(reluctance, roster, strict=True))
        for roster in product((0, 1), repeat=12)
        if all(sum(roster[k : k + 4]) in (1, 2) for k in (0, 4, 8))
        and all(sum(roster[k::4]) in (1, 2) for k in range(4))
    )
    assert lines[0] == f"{len(costs)} rosters" == "270 rosters"
    assert [line.partition(":")[0] for line in lines[1:]] == [f"cost {cost}" for cost in costs[:3]]


def test_langford(monkeypatch, capsys):
    _, (sequence, count) = run("langford.py", monkeypatch, capsys)
    row = list(map(int, sequence.split()))
    assert all(row.count(k) == 2 and row[row.index(k) + k + 1] == k for k in range(1, 8))
    assert count.startswith("52 ")  # twice the 26 of OEIS A014552


def test_word_square(monkeypatch, capsys):
    names, (*square, count) = run("word_square.py", monkeypatch, capsys)
    squares = [
        rows
        for rows in permutations(names["WORDS"], 3)
        if len({*rows, *map("".join, zip(*rows, strict=True))} & set(names["WORDS"])) == 6
    ]
    assert tuple(line.replace(" ", "") for line in square) in squares
    assert count == f"{len(squares)} squares"
