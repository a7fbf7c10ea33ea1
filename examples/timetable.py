"""A school's week, read from CSV. If the hard rules clash, it says which."""

import csv
import sys
from itertools import product
from pathlib import Path

import dancing

DAYS, PERIODS = ["Mon", "Tue", "Wed", "Thu", "Fri"], [1, 2, 3, 4]
LAST_PERIOD, TWICE_A_DAY, DROPPED = 0.5, 2, 25  # how much each is minded


def rows(name):
    with Path(__file__).with_name("timetable").joinpath(name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


courses = rows("courses.csv")
away = {row["teacher"]: row["away"].split() for row in rows("teachers.csv")}
classes, teachers = (sorted({row[column] for row in courses}) for column in ("class", "teacher"))

builder = dancing.Builder()
builder.secondary(*product(classes + teachers, DAYS, PERIODS))  # in one place at a time
for row in rows("rooms.csv"):  # rooms of a kind are alike, so they are counted and not named
    builder.primary(*product([row["room"]], DAYS, PERIODS), times=(0, int(row["number"])))

for row in courses:
    course, teacher = (row["class"], row["subject"]), row["teacher"]
    builder.primary(course, times=int(row["lessons"]))
    builder.option([course], cost=DROPPED, label=(*course, None, None))  # slack, for one lesson
    for day in (day for day in DAYS if day not in away.get(teacher, [])):
        builder.secondary(once_a_day := (*course, day))
        for period in PERIODS:
            items = [course, *((who, day, period) for who in (row["class"], teacher, row["room"]))]
            cost, label = LAST_PERIOD * (period == PERIODS[-1]), (*course, day, period)
            builder.option([*items, once_a_day], cost=cost, label=label)
            builder.option(items, cost=cost + TWICE_A_DAY, label=label)  # pays to break that rule

problem = builder.build()
if not (found := dancing.cheapest(problem)):
    sys.exit(f"These rules cannot hold together: {dancing.conflict(problem)}")

lessons = {(name, day, period): subject for name, subject, day, period in found[0].labels}
for name in classes:
    print(name, *(f"{day:8}" for day in DAYS))
    for period in PERIODS:
        print(f"{period:2}", *(f"{lessons.get((name, day, period), '-'):8}" for day in DAYS))
for name, subject, day, _ in found[0].labels:
    if day is None:
        print(f"{name} loses a lesson of {subject}")
print("cost", found[0].cost)
