"""The reference problems, as the lines of a file in Knuth's DLX format, and their answers."""

import io
import random
from collections.abc import Iterable
from itertools import combinations, permutations, product

import dancing

Cell = tuple[int, ...]
Lines = tuple[list[str], list[str], list[list[str]]]  # primary, secondary, options

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
PENTOMINOES = {
    "F": ".##/##./.#.", "I": "#####", "L": "####/#...", "N": "##../.###",
    "P": "###/##.", "T": "###/.#./.#.", "U": "#.#/###", "V": "#../#../###",
    "W": "#../##./.##", "X": ".#./###/.#.", "Y": "####/.#..", "Z": "##./.#./.##",
}  # fmt: skip


def name(prefix: str, *coordinates: int) -> str:
    return prefix + "".join(DIGITS[c] for c in coordinates)


def box(*sides: int) -> list[Cell]:
    return list(product(*map(range, sides)))


def orientations(picture: str, dimensions: int) -> list[tuple[Cell, ...]]:
    cells = [
        (r, c, 0)[:dimensions]
        for r, row in enumerate(picture.split("/"))
        for c, mark in enumerate(row)
        if mark == "#"
    ]
    found = set()
    for axes in permutations(range(dimensions)):
        for signs in product((1, -1), repeat=dimensions):
            turned = sorted(
                tuple(s * cell[a] for a, s in zip(axes, signs, strict=True)) for cell in cells
            )
            found.add(
                tuple(tuple(x - o for x, o in zip(cell, turned[0], strict=True)) for cell in turned)
            )
    return sorted(found)


def tiling(board: list[Cell], pieces: dict[str, str], once: bool = True) -> Lines:
    inside, options = set(board), []
    for piece, picture in pieces.items():
        for shape, origin in product(orientations(picture, len(board[0])), board):
            cells = [tuple(x + o for x, o in zip(cell, origin, strict=True)) for cell in shape]
            if inside.issuperset(cells):
                options.append([piece] * once + [name("", *cell) for cell in cells])
    return [name("", *cell) for cell in board] + list(pieces) * once, [], options


def queens(n: int) -> Lines:
    middle_out = sorted(range(n), key=lambda k: abs(2 * k - n + 1))
    return (
        [name(line, k) for k in middle_out for line in "rc"],
        [name(line, k) for line in "ab" for k in range(2 * n - 1)],
        [
            [name("r", r), name("c", c), name("a", r + c), name("b", r - c + n - 1)]
            for r, c in box(n, n)
        ],
    )


def langford(n: int) -> Lines:
    return (
        [name("d", k) for k in range(1, n + 1)] + [name("s", s) for s in range(2 * n)],
        [],
        [
            [name("d", k), name("s", s), name("s", s + k + 1)]
            for k in range(1, n + 1)
            for s in range(2 * n - k - 1)
        ],
    )


def transversals(n: int) -> Lines:
    """Transversals of the cyclic Latin square."""
    options = [[name("r", r), name("c", c), name("s", (r + c) % n)] for r, c in box(n, n)]
    return [name(kind, k) for kind in "rcs" for k in range(n)], [], options


def partitions(n: int) -> Lines:
    items = [name("e", k) for k in range(n)]
    return items, [], [list(s) for size in range(1, n + 1) for s in combinations(items, size)]


def from_options(options: list[list[str]]) -> Lines:
    return list(dict.fromkeys(item for option in options for item in option)), [], options


def sudoku_holes(side: int, holes: int, seed: int) -> Lines:
    """Refill the holes punched in a patterned sudoku grid with boxes `side` wide."""
    n = side * side
    rng = random.Random(seed)

    def option(r: int, c: int, d: int) -> list[str]:
        block = r // side * side + c // side
        return [name("p", r, c), name("r", r, d), name("c", c, d), name("b", block, d)]

    cells = sorted(box(n, n), key=lambda _: rng.random())
    taken = {i for r, c in cells[holes:] for i in option(r, c, (r * side + r // side + c) % n)}
    candidates = (option(r, c, d) for r, c in sorted(cells[:holes]) for d in range(n))
    return from_options([o for o in candidates if taken.isdisjoint(o)])


def random_words(length: int, count: int, rng: random.Random) -> list[str]:
    words: set[str] = set()
    while len(words) < count:
        words.add("".join(DIGITS[10 + int(26 * rng.random() ** 2)] for _ in range(length)))
    return sorted(words)


def word_rectangle(rows: int, columns: int, count: int, seed: int) -> Lines:
    """Colours: every row and column of the grid spells a made-up word."""
    rng = random.Random(seed)
    across, down = random_words(columns, count, rng), random_words(rows, count, rng)
    options = [
        [name("A", r)] + [f"{name('', r, c)}:{x}" for c, x in enumerate(word)]
        for r, word in product(range(rows), across)
    ] + [
        [name("D", c)] + [f"{name('', r, c)}:{x}" for r, x in enumerate(word)]
        for c, word in product(range(columns), down)
    ]
    primary = [name("A", r) for r in range(rows)] + [name("D", c) for c in range(columns)]
    return primary, [name("", *cell) for cell in box(rows, columns)], options


def edge_matching(n: int, colours: int, seed: int) -> Lines:
    """Colours: cut an n by n grid with coloured edges into tiles, and put it together again."""
    rng = random.Random(seed)

    def edges(r: int, c: int) -> list[str]:
        return [name("h", r, c), name("v", r, c + 1), name("h", r + 1, c), name("v", r, c)]

    border = {name("h", s, k) for s in (0, n) for k in range(n)}
    border |= {name("v", k, s) for s in (0, n) for k in range(n)}
    inner = sorted({e for cell in box(n, n) for e in edges(*cell)} - border)
    paint = {e: 1 + int(colours * rng.random()) for e in inner}
    options = []
    for tile, cell, turn in product(box(n, n), box(n, n), range(4)):
        sides = [paint.get(e, 0) for e in edges(*tile)]
        laid = list(zip(edges(*cell), sides[turn:] + sides[:turn], strict=True))
        if all((e in border) == (colour == 0) for e, colour in laid):
            matches = [f"{e}:{DIGITS[colour]}" for e, colour in laid if colour]
            options.append([name("t", *tile), name("p", *cell), *matches])
    return [name(kind, *cell) for kind in "pt" for cell in box(n, n)], inner, options


def domination(n: int, count: int) -> Lines:
    """Multiplicities: `count` queens that occupy or attack every square."""
    board = box(n, n)
    options = [
        ["Q"] + [name("", x, y) for x, y in board if x == r or y == c or abs(x - r) == abs(y - c)]
        for r, c in board
    ]
    return [f"{count}|Q"] + [f"1:{count}|{name('', *cell)}" for cell in board], [], options


def repeated_tiling(board: list[Cell], pieces: dict[str, str], copies: str) -> Lines:
    """Multiplicities: `copies` gives the least and most uses of each piece."""
    items, _, options = tiling(board, pieces)
    return [f"{copies}|{i}" if i in pieces else i for i in items], [], options


def priced(problem: Lines, seed: int) -> Lines:
    """Costs: every option gets a price from 0 to 9999."""
    rng = random.Random(seed)
    primary, secondary, options = problem
    return primary, secondary, [[*o, f"|{int(10000 * rng.random())}"] for o in options]


def without(board: list[Cell], holes: Iterable[Cell]) -> list[Cell]:
    return sorted(set(board) - set(holes))


TETROMINOES = {"I": "####", "O": "##/##", "T": "###/.#.", "L": "###/#..", "S": "##./.##"}

# name: (how to make it, its number of solutions)
SPEED_SUITE = {
    "pentominoes-6x10": (lambda: tiling(box(10, 6), PENTOMINOES), 9356),
    "pentacubes-2x5x6": (lambda: tiling(box(6, 5, 2), PENTOMINOES), 2112),
    "queens-14": (lambda: queens(14), 365_596),
    "langford-13": (lambda: langford(13), 0),
    "transversals-13": (lambda: transversals(13), 1_030_367),
    "partitions-13": (lambda: partitions(13), 27_644_437),
    "sudoku-25": (lambda: sudoku_holes(5, 318, seed=1), 10_505),
    "words-4x5": (lambda: word_rectangle(4, 5, 700, seed=1), 406),
    "edges-7x7": (lambda: edge_matching(7, 6, seed=1), 32),
    "domination-8": (lambda: domination(8, 5), 4860),
    "tetrominoes-6x8": (lambda: repeated_tiling(box(8, 6), TETROMINOES, "2:3"), 420_976),
}
# Other sizes and seeds of the same families. Their counts are checked against the peers'.
COUSINS = {
    "pentominoes-5x12": (lambda: tiling(box(12, 5), PENTOMINOES), 4040),
    "pentacubes-2x3x10": (lambda: tiling(box(10, 3, 2), PENTOMINOES), 96),
    "queens-13": (lambda: queens(13), 73_712),
    "langford-12": (lambda: langford(12), 216_288),
    "transversals-14": (lambda: transversals(14), 0),
    "partitions-12": (lambda: partitions(12), 4_213_597),
    "sudoku-25-b": (lambda: sudoku_holes(5, 312, seed=2), None),
    "words-4x4": (lambda: word_rectangle(4, 4, 600, seed=2), None),
    "edges-6x6": (lambda: edge_matching(6, 5, seed=2), None),
    "domination-7": (lambda: domination(7, 5), None),
    "tetrominoes-4x11": (lambda: repeated_tiling(box(11, 4), TETROMINOES, "1:3"), None),
}
OTHERS = {
    "scott": (lambda: tiling(without(box(8, 8), product((3, 4), repeat=2)), PENTOMINOES), 520),
    "sudoku-25-long": (lambda: sudoku_holes(5, 322, seed=1), 13_673),
    "y-15x15": (lambda: tiling(box(15, 15), {"Y": PENTOMINOES["Y"]}, once=False), 1696),
    "priced-queens-24": (lambda: priced(queens(24), seed=1), None),
    "dominoes-14x14": (
        lambda: tiling(box(14, 14), {"D": "##"}, once=False),
        112202208776036178000000,
    ),
}
EVERY = SPEED_SUITE | COUSINS | OTHERS


def shuffled(lines: Lines, seed: int) -> Lines:
    """The same problem with its items and options in another order."""
    rng = random.Random(seed)
    primary, secondary, options = (rng.sample(part, len(part)) for part in lines)
    return primary, secondary, options


def as_text(lines: Lines) -> str:
    primary, secondary, options = lines
    header = [*primary, "|", *secondary] if secondary else primary
    return "".join(" ".join(line) + "\n" for line in [header, *options])


def as_problem(lines: Lines) -> dancing.Problem:
    return dancing.read(io.StringIO(as_text(lines)), format="dlx")


PROBLEMS = {key: lambda make=make: as_problem(make()) for key, (make, _) in EVERY.items()}
