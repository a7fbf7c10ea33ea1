"""A week's roster with hours, read from CSV: planned, mended after an absence, and tightened."""

import csv
from decimal import Decimal
from pathlib import Path

import dancing

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def rows(name):
    with Path(__file__).with_name("roster").joinpath(name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def model(most_shifts):
    """An item for each rule, and an option for each shift that someone could work."""
    builder = dancing.Builder()
    for day in DAYS:
        for shift in shifts:
            need = shift["weekend" if day in ("Sat", "Sun") else "weekday"]
            builder.primary((day, shift["shift"]), times=int(need))
    for person in staff:
        name, barred = person["name"], person["cannot work"].split()
        hours, turns = (name, "hours"), (name, "shifts")
        builder.primary(hours, times=(int(person["least hours"]), int(person["most hours"])))
        builder.primary(turns, times=(0, most_shifts))
        # A person's day takes one shift. A shift also blocks those that may not follow it.
        builder.secondary(*((name, day) for day in DAYS))
        builder.secondary(*((name, day, shift["shift"]) for day in DAYS for shift in shifts))
        for today, day in enumerate(DAYS):
            for shift in shifts:
                kind, length = shift["shift"], int(shift["hours"])
                if day in barred or kind in barred:
                    continue
                too_soon = shift["not followed by"].split() if day != DAYS[-1] else []
                builder.option(
                    [(day, kind), turns, (name, day), (name, day, kind)]
                    + [(name, DAYS[today + 1], other) for other in too_soon],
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


staff, shifts = rows("staff.csv"), rows("shifts.csv")
week = model(most_shifts=5)
(planned,) = dancing.cheapest(week)
show(planned)

print("Dev is away on Monday and Tuesday:")
labels = [week.option(k).label for k in range(week.option_count)]
away = [k for k, (name, day, _) in enumerate(labels) if name == "Dev" and day in DAYS[:2]]
(mended,) = dancing.cheapest(week.restrict(exclude=away), hint=planned.options, gap=0.01)
show(mended)

print("With at most 3 shifts each, these rules clash:")
tight = model(most_shifts=3)
for rule in dancing.conflict(tight):
    print(" ", *rule, "from {} to {}".format(*tight.bounds.get(rule, (0, 1))))
