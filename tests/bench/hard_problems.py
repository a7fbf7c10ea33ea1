"""Problems for which it is hard to find one solution, or to prove that there is none.

A name is FAMILY-SIZE, as in qwh-35. Random families draw their instance from the seed. Any seed
but 0 also shuffles the items and options, so the fixed families vary too. Item names have at most
8 characters and colours one, as Knuth's programs require.
"""

import random
import string
from itertools import combinations, permutations, product

COLOURS = string.digits + string.ascii_letters
FAMILIES = {}


def family(function):
    """Register function(size, rng) -> (primary items, secondary items, options)."""
    FAMILIES[function.__name__] = function
    return function


def items_of(options):
    return list(dict.fromkeys(item for option in options for item in option))


# Latin squares and sudoku


def scramble(grid, band, rng):
    """Randomise by switching cycles between two rows (or columns) of one band."""
    n = len(grid)
    for _ in range(20 * n):
        for _ in range(n):
            top = rng.randrange(n // band) * band
            a, b = (grid[top + i] for i in rng.sample(range(band), 2))
            where = {symbol: column for column, symbol in enumerate(a)}
            cycle = [rng.randrange(n)]
            while where[b[cycle[-1]]] != cycle[0]:
                cycle.append(where[b[cycle[-1]]])
            for column in cycle:
                a[column], b[column] = b[column], a[column]
        grid = [list(row) for row in zip(*grid, strict=True)]
    return grid


def completion(grid, holes, box=0):
    """Refill the holes of a Latin square, or of a sudoku with boxes of side `box`."""

    def needs(r, c, v):
        boxed = [f"b{r // box * box + c // box}.{v}"] if box else []
        return [f"p{r}.{c}", f"r{r}.{v}", f"c{c}.{v}", *boxed]

    primary = sorted(item for r, c in holes for item in needs(r, c, grid[r][c]))
    unmet = set(primary)
    options = (needs(r, c, v) for r, c in sorted(holes) for v in range(len(grid)))
    return primary, [], [option for option in options if unmet.issuperset(option)]


def latin_square(n, rng):
    """Row by row, each a random perfect matching of columns to their unused symbols."""
    unused = [list(range(n)) for _ in range(n)]

    def augment(column, seen):
        for symbol in unused[column]:
            if symbol not in seen:
                seen.add(symbol)
                if symbol not in owner or augment(owner[symbol], seen):
                    owner[symbol] = column
                    return True
        return False

    grid = []
    for _ in range(n):
        owner = {}
        for symbols in unused:
            rng.shuffle(symbols)
        for column in rng.sample(range(n), n):
            augment(column, set())
        grid.append(sorted(owner, key=owner.get))
        for column, symbol in enumerate(grid[-1]):
            unused[column].remove(symbol)
    return scramble(grid, n, rng)


@family
def qwh(n, rng):
    """Quasigroup with 1.6 n^1.55 holes, the phase transition. Solvable."""
    holes = rng.sample(list(product(range(n), repeat=2)), round(1.6 * n**1.55))
    return completion(latin_square(n, rng), holes)


@family
def sudoku(n, rng):
    """n x n sudoku (n a square) with 45% givens. Solvable."""
    box = round(n**0.5)
    grid = [[(r % box * box + r // box + c) % n for c in range(n)] for r in range(n)]
    holes = rng.sample(list(product(range(n), repeat=2)), round(0.55 * n * n))
    return completion(scramble(grid, box, rng), holes, box)


@family
def mols(n, rng):
    """Two orthogonal Latin squares, first rows and one first column in order. None for 6."""
    options = [
        [f"p{r}.{c}", f"a{r}.{x}", f"b{c}.{x}", f"c{r}.{y}", f"d{c}.{y}", f"o{x}.{y}"]
        for r, c, x, y in product(range(n), repeat=4)
        if (r or x == y == c) and (c or x == r)
    ]
    return items_of(options), [], options


# Graphs


def colouring(n, edges, k):
    secondary = [f"e{e}.{c}" for e in range(len(edges)) for c in range(k)]
    options = [
        [f"v{v}"] + [f"e{e}.{c}" for e, ends in enumerate(edges) if v in ends]
        for v, c in product(range(n), range(k))
    ]
    return [f"v{v}" for v in range(n)], secondary, options


@family
def colour(n, rng):
    """3-colour a graph of mean degree 4.6 with a planted colouring. Solvable."""
    pairs = [(u, v) for u, v in combinations(range(n), 2) if (u - v) % 3]
    names = rng.sample(range(n), n)
    return colouring(n, [(names[u], names[v]) for u, v in rng.sample(pairs, round(2.3 * n))], 3)


@family
def nocolour(n, rng):
    """3-colour a random graph of mean degree 5. Almost surely none."""
    return colouring(n, rng.sample(list(combinations(range(n), 2)), round(2.5 * n)), 3)


@family
def graceful(n, rng):
    """Label a random tree of n <= 62 vertices gracefully. Conjectured solvable."""
    edges = [(v, rng.randrange(v)) for v in range(1, n)]
    options = [
        [
            f"e{u}",
            f"d{abs(a - b)}",
            f"v{u}:{COLOURS[a]}",
            f"v{v}:{COLOURS[b]}",
            f"l{a}:{COLOURS[u]}",
            f"l{b}:{COLOURS[v]}",
        ]
        for u, v in edges
        for a, b in permutations(range(n), 2)
    ]
    primary = [f"{kind}{i}" for kind in "ed" for i in range(1, n)]
    return primary, [f"{kind}{i}" for kind in "vl" for i in range(n)], options


# Designs and sequences


@family
def langford(n, rng):
    """Langford pairs. None unless n is 0 or 3 modulo 4."""
    options = [
        [f"d{k}", f"s{i}", f"s{i + k + 1}"] for k in range(1, n + 1) for i in range(2 * n - k - 1)
    ]
    return items_of(options), [], options


@family
def sts(v, rng):
    """Steiner triple system. Solvable if v is 1 or 3 modulo 6."""
    options = [[f"{a}.{b}", f"{a}.{c}", f"{b}.{c}"] for a, b, c in combinations(range(v), 3)]
    return items_of(options), [], options


@family
def queens(n, rng):
    """n queens. Solvable."""
    options = [
        [f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c + n - 1}"] for r, c in product(range(n), repeat=2)
    ]
    primary = [f"{kind}{i}" for i in range(n) for kind in "rc"]
    return primary, [f"{kind}{i}" for i in range(2 * n - 1) for kind in "ab"], options


# Tilings


def normal(cells):
    low = [min(axis) for axis in zip(*cells, strict=True)]
    return tuple(sorted(tuple(x - m for x, m in zip(cell, low, strict=True)) for cell in cells))


def orientations(cells):
    """Every image under rotation and reflection."""
    dimensions = len(cells[0])
    return sorted(
        {
            normal([tuple(cell[a] * s for a, s in zip(axes, signs, strict=True)) for cell in cells])
            for axes in permutations(range(dimensions))
            for signs in product((1, -1), repeat=dimensions)
        }
    )


def polyominoes(size):
    shapes = {((0, 0),)}
    for _ in range(size - 1):
        shapes = {
            orientations((*shape, cell))[0]
            for shape in shapes
            for r, c in shape
            for cell in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))
            if cell not in shape
        }
    return sorted(shapes)


def tiling(board, pieces):
    """`pieces` lists (name or None, copies, cells); an unnamed piece has any number of copies."""
    names = {cell: ".".join(map(str, cell)) for cell in sorted(board)}
    options = []
    for name, _, cells in pieces:
        for shape, anchor in product(orientations(cells), names):
            placed = [
                tuple(x + a - o for x, a, o in zip(c, anchor, shape[0], strict=True)) for c in shape
            ]
            if all(cell in names for cell in placed):
                options.append(([name] if name else []) + [names[cell] for cell in placed])
    counted = [name if k == 1 else f"{k}|{name}" for name, k, _ in pieces if name]
    return [*names.values(), *counted], [], options


@family
def mutilated(n, rng):
    """Dominoes on an n x n board (n even) less two opposite corners. None."""
    board = set(product(range(n), repeat=2)) - {(0, 0), (n - 1, n - 1)}
    return tiling(board, [(None, 0, [(0, 0), (0, 1)])])


@family
def hexominoes(_, rng):
    """The 35 hexominoes on 15 x 15 less a central 3 x 5. Solvable. The size is ignored."""
    board = set(product(range(15), repeat=2)) - set(product(range(6, 9), range(5, 10)))
    return tiling(board, [(f"H{i}", 1, shape) for i, shape in enumerate(polyominoes(6))])


@family
def partridge(n, rng):
    """k squares of side k, for k = 1..n, in one square. None for 2..7, solvable for 8."""
    pieces = [(f"S{k}", k, list(product(range(k), repeat=2))) for k in range(1, n + 1)]
    return tiling(product(range(n * (n + 1) // 2), repeat=2), pieces)


@family
def edges(n, rng):
    """Edge matching, n x n, with 3 frame colours and n - 1 inner ones. Solvable."""

    def sides(r, c):
        return [f"h{r}.{c}", f"v{r}.{c + 1}", f"h{r + 1}.{c}", f"v{r}.{c}"]

    paint = {}
    for line, i in product(range(1, n), range(n)):
        palette = "XYZ" if i in (0, n - 1) else COLOURS[: n - 1]
        paint[f"h{line}.{i}"], paint[f"v{i}.{line}"] = rng.choice(palette), rng.choice(palette)
    cells = list(product(range(n), repeat=2))
    tiles = [[paint.get(side) for side in sides(r, c)] for r, c in rng.sample(cells, n * n)]
    options = []
    for (r, c), (t, tile) in product(cells, enumerate(tiles)):
        for turned in dict.fromkeys(tuple(tile[k:] + tile[:k]) for k in range(4)):
            faces = list(zip(sides(r, c), turned, strict=True))
            if all((side in paint) == bool(colour) for side, colour in faces):
                options.append([f"p{r}.{c}", f"t{t}"] + [f"{s}:{x}" for s, x in faces if x])
    primary = [f"p{r}.{c}" for r, c in cells] + [f"t{t}" for t in range(n * n)]
    return primary, list(paint), options


# Rosters


def nurses(n, rng, most_nights):
    """28 days of early, late and night shifts; n is a multiple of 10."""
    demand = {"E": 3 * n // 10, "L": n // 5, "N": n // 5}
    primary = [f"{k}|{shift}{day}" for day in range(28) for shift, k in demand.items()]
    secondary, options, absent = [], [], [0] * 28
    for p in range(n):
        primary += [f"19:20|all{p}", f"0:{most_nights}|nt{p}", f"0:6|we{p}"]
        primary += [f"0:5|w{p}.{week}" for week in range(4)]
        away = rng.sample(range(28), 3)
        while any(absent[day] == 3 * n // 10 for day in away):  # leave every day enough staff
            away = rng.sample(range(28), 3)
        for day in range(28):
            absent[day] += day in away
            secondary += [f"{kind}{p}.{day}" for kind in "dxy"]
            for shift in demand if day not in away else ():
                option = [f"{shift}{day}", f"all{p}", f"w{p}.{day // 7}", f"d{p}.{day}"]
                option += [f"we{p}"] if day % 7 > 4 else []
                if shift == "N":  # x: no day shift after a night
                    option += [f"nt{p}", f"x{p}.{day}"]
                elif day:
                    option += [f"x{p}.{day - 1}"]
                if shift == "L":  # y: no early after a late
                    option += [f"y{p}.{day}"]
                elif shift == "E" and day:
                    option += [f"y{p}.{day - 1}"]
                options.append(option)
    return primary, secondary, options


@family
def roster(n, rng):
    """A tight roster for n nurses, with bounds and rest rules. Usually solvable."""
    return nurses(n, rng, 6)


@family
def noroster(n, rng):
    """The same with 5 nights each, where 5.6 are needed. None."""
    return nurses(n, rng, 5)


@family
def pricedroster(n, rng):
    """The tight roster, with a cost from 0 to 9 for each shift that a nurse may take."""
    primary, secondary, options = nurses(n, rng, 6)
    return primary, secondary, [[*option, f"|{rng.randrange(10)}"] for option in options]


def problem(name, seed):
    """The primary items, secondary items and options of, say, "qwh-35"."""
    kind, _, size = name.partition("-")
    rng = random.Random(seed)
    primary, secondary, options = FAMILIES[kind](int(size), rng)
    if seed:
        rng.shuffle(primary)
        rng.shuffle(options)
    return primary, secondary, options


def text(name, seed):
    """The problem in Knuth's DLX format."""
    primary, secondary, options = problem(name, seed)
    header = [*primary, *(["|", *secondary] if secondary else [])]
    return "".join(" ".join(line) + "\n" for line in [header, *options])
