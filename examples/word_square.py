"""A word square, with colours: six different words that agree on a letter wherever they cross."""

import dancing

WORDS = ["awe", "bat", "bed", "cat", "den", "ego", "ewe", "owl", "tea", "ten", "yes"]
SIZE = 3

rows = [[(r, c) for c in range(SIZE)] for r in range(SIZE)]
slots = {("across", k): row for k, row in enumerate(rows)}
slots |= {("down", k): [row[k] for row in rows] for k in range(SIZE)}

builder = dancing.Builder()
builder.primary(*slots)
builder.secondary(*WORDS)  # without a colour: each word is used at most once
builder.secondary(*(cell for row in rows for cell in row))  # a cell's colour is its letter
for slot, cells in slots.items():
    for word in WORDS:
        builder.option([slot, word], colors=dict(zip(cells, word, strict=True)))
problem = builder.build()

if solution := dancing.solve(problem):
    for row in rows:
        print(*(solution.colors[cell] for cell in row))
print(dancing.count(problem), "squares")
