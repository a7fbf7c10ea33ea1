"""A fortnight's roster for a ward, read from CSV. Soft rules are slack options with a price."""

import csv
from decimal import Decimal
from pathlib import Path

import dancing

DAYS = range(1, 15)  # from a Monday
WEEKEND = {6, 7, 13, 14}
REFUSED_WISH, BUSY_WEEKEND = 20, 35  # what each counts for, in money


def rows(name):
    with Path(__file__).with_name("roster").joinpath(name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def at_least(times, item, price, label):
    """A soft rule: each cover that the item lacks is made up by a slack option, at a price."""
    for _ in range(times):
        builder.option([item], cost=price, label=("slack", label))


staff, shifts = rows("staff.csv"), rows("shifts.csv")
builder = dancing.Builder()

for day in DAYS:
    for shift in shifts:
        post, need = (shift["shift"], day), int(shift["weekend" if day in WEEKEND else "weekday"])
        builder.primary(post, times=need)
        at_least(need, post, Decimal(shift["agency"]), f"agency nurse, {post[0]} on day {day}")

for row in staff:
    nurse = row["nurse"]
    leave, wishes = ({*map(int, row[column].split())} for column in ("leave", "wishes off"))
    nights, rest, weekends = ((nurse, rule) for rule in ("nights", "days off", "weekend days off"))
    builder.primary(nights, times=(0, int(row["nights"])))
    # "At most 10 shifts" can be made soft once it is put as "at least 4 days off".
    days_off = len(DAYS) - int(row["shifts"])
    builder.primary(rest, times=(days_off, None))
    at_least(days_off, rest, Decimal(row["overtime"]), f"overtime for {nurse}")
    builder.primary(weekends, times=(2, None))
    at_least(2, weekends, BUSY_WEEKEND, f"an extra weekend day for {nurse}")

    # A shift takes the nurse's next morning or afternoon, so that no other can.
    builder.secondary(*((nurse, day, shift["shift"]) for day in range(1, 16) for shift in shifts))
    for day in DAYS:
        builder.primary((nurse, day))
        builder.option(
            [(nurse, day), rest] + [weekends] * (day in WEEKEND), label=(nurse, day, ".")
        )
        for shift in shifts if day not in leave else ():
            name = shift["shift"]
            items = [(nurse, day), (name, day), (nurse, day, name)] + [nights] * (name == "night")
            items += [(nurse, day + 1, barred) for barred in shift["not followed by"].split()]
            cost = REFUSED_WISH * (day in wishes)
            builder.option(items, cost=cost, label=(nurse, day, name[0].upper()))

problem = builder.build()
try:
    found, remark = dancing.cheapest(problem, timeout=60), "the least possible"
except dancing.Incomplete as stop:
    found, remark = stop.best, f"none costs less than {stop.bound}"

for roster in found:
    for row in staff:
        print(row["nurse"], *(label[2] for label in roster.labels if label[0] == row["nurse"]))
    print(*(label[1] for label in roster.labels if label[0] == "slack"), sep="\n")
    print(f"cost {roster.cost}: {remark}")
