"""The answers of the examples that model a problem from scratch."""

import runpy
from collections import Counter
from decimal import Decimal
from itertools import permutations, product
from pathlib import Path

from tests.support import least_cost

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(name, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [name])
    names = runpy.run_path(str(EXAMPLES / name))
    return names, capsys.readouterr().out.splitlines()


def test_roster(monkeypatch, capsys):
    """The printed roster keeps the hard rules, and costs what the soft ones say."""
    names, lines = run("roster.py", monkeypatch, capsys)
    rows, cost = {line[:2]: "".join(line.split()[1:]) for line in lines[:8]}, 0
    for nurse in names["staff"]:
        row = rows[nurse["nurse"]]
        worked = {day for day, shift in enumerate(row, 1) if shift != "."}
        leave, wishes = ({*map(int, nurse[key].split())} for key in ("leave", "wishes off"))
        assert not worked & leave
        assert not any(pair in row for pair in ("LE", "NE", "NL"))
        assert row.count("N") <= int(nurse["nights"])
        cost += max(len(worked) - int(nurse["shifts"]), 0) * Decimal(nurse["overtime"])
        cost += 20 * len(worked & wishes) + 35 * max(len(worked & {6, 7, 13, 14}) - 2, 0)
    for shift, day in product(names["shifts"], range(14)):
        lacking = int(shift["weekend" if day % 7 > 4 else "weekday"])
        lacking -= sum(row[day] == shift["shift"][0].upper() for row in rows.values())
        assert lacking >= 0
        cost += lacking * Decimal(shift["agency"])
    assert lines[-1] == f"cost {cost}: the least possible"
    assert cost == least_cost(names["problem"])


def test_timetable(monkeypatch, capsys):
    names, lines = run("timetable.py", monkeypatch, capsys)
    courses = {(row["class"], row["subject"]): row for row in names["courses"]}
    lessons = [
        (courses[lines[top][:2], subject], day, period)
        for top, period in product((0, 5, 10), range(1, 5))
        for day, subject in zip(names["DAYS"], lines[top + period].split()[1:], strict=True)
        if subject != "-"
    ]
    for course in courses.values():
        assert sum(row is course for row, _, _ in lessons) == int(course["lessons"])
    assert len({(row["teacher"], *when) for row, *when in lessons}) == len(lessons)
    assert not any(day in names["away"].get(row["teacher"], ()) for row, day, _ in lessons)
    assert max(Counter((row["room"], *when) for row, *when in lessons).values()) <= 2
    repeats = len(lessons) - len({(row["class"], row["subject"], day) for row, day, _ in lessons})
    cost = 2 * repeats + sum(period == 4 for _, _, period in lessons) / 2
    assert lines[-1] == f"cost {cost}"
    assert cost == least_cost(names["problem"])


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
