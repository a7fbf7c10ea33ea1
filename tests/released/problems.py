"""The problems behind the stored files, and their answers by means that share no code with ours.

A checkpoint holds its problem's fingerprint, so the items and options here must keep their order.
"""

import math
from itertools import product

import dancing


def queens_solutions(n, columns=()):
    """Every way to place n queens, as each row's column."""
    row = len(columns)
    if row == n:
        yield columns
    for column in range(n):
        if all(abs(column - other) not in (0, row - r) for r, other in enumerate(columns)):
            yield from queens_solutions(n, (*columns, column))


def square_symmetries(n):
    """The eight symmetries of a square board, as functions of a cell."""

    def symmetry(down, across, turned):
        def image(cell):
            row, column = cell[::-1] if turned else cell
            return n - 1 - row if down else row, n - 1 - column if across else column

        return image

    return [symmetry(*choices) for choices in product((False, True), repeat=3)]


def ring_symmetries(n):
    return [lambda k, a=a, b=b: (a * k + b) % n for a in (1, -1) for b in range(n)]


def class_of(pieces, symmetries):
    """The least image of a solution, which is given as pieces made of cells."""
    return min(
        tuple(sorted(tuple(sorted(map(image, piece))) for piece in pieces)) for image in symmetries
    )


def covers(cells, pieces):
    """Every way to cover the cells with the pieces."""
    if not cells:
        yield ()
        return
    first = min(cells)
    for piece in pieces:
        if first in piece and cells.issuperset(piece):
            yield from ((piece, *rest) for rest in covers(cells.difference(piece), pieces))


def domino_pieces(n):
    across = [((r, c), (r, c + 1)) for r in range(n) for c in range(n - 1)]
    return across + [((c, r), (d, s)) for (r, c), (s, d) in across]


def dominoes(n):
    cells = list(product(range(n), repeat=2))
    mirrors = [{cell: image(cell) for cell in cells} for image in square_symmetries(n)[1:3]]
    return dancing.Problem.from_options(domino_pieces(n), primary=cells).with_symmetries(*mirrors)


def ring_pieces(n):
    return [(k,) for k in range(n)] + [(k, (k + 1) % n) for k in range(n)]


def ring(n):
    """Beads taken singly or in pairs. Its orbits are too large to split on with the whole group."""
    turn, mirror = {k: (k + 1) % n for k in range(n)}, {k: -k % n for k in range(n)}
    problem = dancing.Problem.from_options(ring_pieces(n), primary=range(n))
    return problem.with_symmetries(turn, mirror)


def langford(n):
    places = [(k, i, i + k + 1) for k in range(1, n + 1) for i in range(2 * n - k - 1)]
    return dancing.Problem.from_options([(f"d{k}", i, j) for k, i, j in places])


def price(row, column):
    return int(1000 * math.modf((row + 1) * (column + 2) * (row + 2 * column + 3) / math.e)[0])


def priced_queens(n):
    builder = dancing.Builder()
    builder.primary(*(f"{line}{k}" for line in "rc" for k in range(n)))
    builder.secondary(*(f"{line}{k}" for line in "ab" for k in range(2 * n - 1)))
    for r, c in product(range(n), repeat=2):
        builder.option([f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c + n - 1}"], cost=price(r, c))
    return builder.build()


def shifts():
    """A problem with all that only notes can hold in a DLX file."""
    builder = dancing.Builder()
    builder.primary("early shift", ("day", 2))
    builder.primary("Zoë", times=(1, 2))
    builder.secondary("the van", 7)
    builder.option(
        ["early shift", "Zoë", "the van"], colors={"the van": "north"}, cost=3, label="a"
    )
    builder.option(
        [("day", 2), "Zoë", "the van"], colors={"the van": "north"}, cost=4, label=(1, 2)
    )
    builder.option([("day", 2), "the van"], colors={"the van": "south"}, cost=1, label="é | b")
    builder.option([("day", 2), 7], cost=2, label={"k": [None]})
    builder.option([("day", 2)], cost=0, label=4)
    builder.option(["early shift"], cost=0, label=5.5)
    return builder.build().restrict(include=[0], exclude=[4])
