"""A week's roster with hours, read from CSV: planned, mended after an absence, and tightened."""

import csv
import sys
from decimal import Decimal
from pathlib import Path

import dancing

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def rows(name):
    with Path(__file__).with_name("roster").joinpath(name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, restval=""))


def model(most_shifts):
    """An item for each rule, and an option for each shift that someone could work."""
    builder, slots = dancing.Builder(), [(day, shift) for day in DAYS for shift in shifts]
    for day, shift in slots:
        need = shift["weekend" if day in ("Sat", "Sun") else "weekday"]
        builder.primary((day, shift["shift"]), times=int(need))
    for person in staff:
        name, barred = person["name"], person["cannot work"].split()
        if unknown := {*barred} - {*DAYS, *(shift["shift"] for shift in shifts)}:
            sys.exit(f"{name} cannot work {' '.join(sorted(unknown))}: no such day or shift")
        hours, turns = (name, "hours"), (name, "shifts")
        builder.primary(hours, times=(int(person["least hours"]), int(person["most hours"])))
        builder.primary(turns, times=(0, most_shifts))
        builder.secondary(*((name, "one shift on", day) for day in DAYS))
        # A shift takes its own rest, and that of each shift which may not follow it.
        rests = {(day, s["shift"]): (name, "rest before", day, s["shift"]) for day, s in slots}
        builder.secondary(*rests.values())
        for today, day in enumerate(DAYS):
            for shift in shifts:
                kind, length = shift["shift"], int(shift["hours"])
                if day in barred or kind in barred:
                    continue
                too_soon = shift["not followed by"].split() if day != DAYS[-1] else []
                builder.option(
                    [(day, kind), turns, (name, "one shift on", day), rests[day, kind]]
                    + [rests[DAYS[today + 1], other] for other in too_soon],
                    weights={hours: length},
                    cost=length * Decimal(person["hourly pay"]),
                    label=(name, day, kind),
                )
    return builder.build()


def show(roster):
    worked = {(name, day): kind for name, day, kind in roster.labels}
    print(" " * 5, *(f"{day:5}" for day in DAYS), "hours")
    for name in (person["name"] for person in staff):
        week = [worked.get((name, day), "-") for day in DAYS]
        hours = sum(int(shift["hours"]) * week.count(shift["shift"]) for shift in shifts)
        print(f"{name:5}", *(f"{kind:5}" for kind in week), f"{hours:5}")
    print(f"pay {roster.cost:.2f}\n")


def plan(problem, **keywords):
    """Print the cheapest roster and return it, or else print the rules that clash."""
    for roster in dancing.cheapest(problem, **keywords):
        show(roster)
        return roster
    print("No roster: these rules clash")
    for rule in dancing.conflict(problem):
        print(" ", *rule, "from {} to {}".format(*problem.bounds.get(rule, (0, 1))))
    return None


staff, shifts = rows("staff.csv"), rows("shifts.csv")
week = model(most_shifts=5)
planned = plan(week)

print("Dev is away on Monday and Tuesday:")
labels = [week.option(k).label for k in range(week.option_count)]
away = [k for k, (name, day, _) in enumerate(labels) if name == "Dev" and day in DAYS[:2]]
plan(week.restrict(exclude=away), hint=planned, gap=0.01)

print("With at most 3 shifts each:")
plan(model(most_shifts=3))
