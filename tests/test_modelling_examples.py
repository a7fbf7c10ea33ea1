"""The answers of the examples that model a problem from scratch."""

import runpy
from collections import Counter
from decimal import Decimal
from itertools import pairwise, permutations, product
from pathlib import Path

from tests.support import least_cost

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(name, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [name])
    names = runpy.run_path(str(EXAMPLES / name))
    return names, capsys.readouterr().out.splitlines()


def pay_for(table, staff, shifts):
    """What a printed roster costs, once it is seen to keep every rule."""
    days, kinds = table[0].split()[:-1], {shift["shift"]: shift for shift in shifts}
    weeks, pay = {line.split()[0]: line.split()[1:-1] for line in table[1:-1]}, 0
    for person in staff:
        week = weeks[person["name"]]
        worked = {day: kind for day, kind in zip(days, week, strict=True) if kind != "-"}
        hours = sum(int(kinds[kind]["hours"]) for kind in worked.values())
        assert int(person["least hours"]) <= hours <= int(person["most hours"])
        assert len(worked) <= 5
        assert not {*worked, *week} & {*person["cannot work"].split()}
        assert not any(
            b in kinds[a]["not followed by"].split() for a, b in pairwise(week) if a != "-"
        )
        pay += hours * Decimal(person["hourly pay"])
    for shift, day in product(shifts, range(7)):
        need = int(shift["weekend" if day > 4 else "weekday"])
        assert [week[day] for week in weeks.values()].count(shift["shift"]) == need
    assert table[-1] == f"pay {pay}"
    return pay


def test_roster(monkeypatch, capsys):
    names, lines = run("roster.py", monkeypatch, capsys)
    planned, mended, clash = (part.split("\n") for part in "\n".join(lines).split("\n\n"))
    assert pay_for(planned, names["staff"], names["shifts"]) == least_cost(names["week"])
    least = least_cost(names["week"].restrict(exclude=names["away"]))
    assert least <= pay_for(mended[1:], names["staff"], names["shifts"]) <= least / Decimal("0.99")
    assert next(line for line in mended[1:] if "Dev" in line).split()[1:3] == ["-", "-"]
    assert clash[2:] == ["  Ben hours from 32 to 40", "  Ben shifts from 0 to 3"]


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
