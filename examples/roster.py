"""A shift roster, with bounds and costs: the three rosters that people mind least."""

import dancing

SHIFTS = ["Sat early", "Sat late", "Sun early", "Sun late"]
RELUCTANCE = {  # for each shift; below 0 is a wish
    "Ana": [1, 4, -2, 5],
    "Ben": [3, 1, 4, 2],
    "Cai": [2, 6, 3, 1],
}

builder = dancing.Builder()
builder.primary(*SHIFTS, times=(1, 2))  # each shift gets one or two people
builder.primary(*RELUCTANCE, times=(1, 2))  # and each person one or two shifts
for person, costs in RELUCTANCE.items():
    for shift, cost in zip(SHIFTS, costs, strict=True):
        builder.option([person, shift], cost=cost, label=f"{person} {shift}")
problem = builder.build()

print(dancing.count(problem), "rosters")
for roster in dancing.cheapest(problem, k=3):
    print(f"cost {roster.cost}:", ", ".join(roster.labels))
