"""Solving a book from its PDF alone, as a reader would. It shares no code with the product."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, pairwise, product

from pypdf import PdfReader
from pysat.formula import IDPool
from pysat.solvers import Cadical153

CAPTION = re.compile(r"(.+) (\d+) · (?:page (\d+)|(\w+))")


@dataclass
class Printed:
    """What follows a caption: texts as (x, y, size, text), lines by pen, and the dark cells."""

    name: str
    page: int
    refers_to: str | None
    texts: list = field(default_factory=list)
    lines: dict = field(default_factory=lambda: defaultdict(list))
    dark: list = field(default_factory=list)

    @cached_property
    def side(self):
        """Of a cell: the least distance between two level lines."""
        lines = self.lines["heavy"] + self.lines["light"]
        levels = sorted({a[1] for a, b in lines if a[1] == b[1]})
        return min(upper - lower for lower, upper in pairwise(levels))

    def __getitem__(self, point):
        """A point as (row, column), in cells."""
        lines = self.lines["heavy"]
        left, top = min(a[0] for a, _ in lines), max(a[1] for a, _ in lines)
        return (top - point[1]) / self.side, (point[0] - left) / self.side

    def cell(self, point):
        return tuple(int(axis) for axis in self[point])

    def walls(self, pen):
        """The pairs of cells that a line of this pen parts."""
        for ends in self.lines[pen]:
            (r, c), (to_r, to_c) = sorted(tuple(map(round, self[end])) for end in ends)
            yield from (((r - 1, k), (r, k)) for k in range(c, to_c))
            yield from (((k, c - 1), (k, c)) for k in range(r, to_r))

    def dark_cells(self):
        for corners in self.dark:
            (r, c), *_, (to_r, to_c) = sorted(tuple(map(round, self[each])) for each in corners)
            yield from product(range(r, to_r), range(c, to_c))

    def digits(self):
        """Large numbers within the grid, which leaves out sums and the page's number."""
        side, last = self.side, max(self.walls("heavy"))[0][0]
        large = [text for text in self.texts if text[2] > 0.45 * side and text[3].isdigit()]
        return {self.cell(text): int(text[3]) for text in large if self[text][0] < last + 1}


def read(file):
    """The puzzles and the answers, each by number."""
    found = {False: {}, True: {}}
    for number, page in enumerate(PdfReader(file).pages, 1):
        _read_page(page, number, found)
    return found[False], found[True]


def _read_page(page, number, found):
    current, path, state = Printed("", number, None), [], {}

    def placed(x, y, m):
        return m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]

    def on_text(text, cm, tm, _font, size):
        nonlocal current
        x, y = placed(tm[4], tm[5], cm)
        if caption := CAPTION.fullmatch(text := text.strip()):
            current = Printed(caption[1], number, caption[3])
            found[bool(caption[3])][int(caption[2])] = current
        elif text and y > 45:  # above the page's number
            current.texts.append((x, y, size * cm[0], text))

    def on_operator(operator, operands, cm, _tm):
        state[operator] = operands
        if operator == b"m":
            path.append([])
        if operator in (b"m", b"l"):
            path[-1].append(placed(*map(float, operands), cm))
        elif operator == b"S":
            pen = "dashed" if state[b"d"][0] else "heavy" if state[b"w"][0] > 2 else "light"
            current.lines[pen] += path
        elif operator == b"f" and state[b"rg"][0] < 0.5:
            current.dark += path
        if operator in (b"S", b"f"):
            path.clear()

    page.extract_text(visitor_text=on_text, visitor_operand_before=on_operator)


def check(file):
    """Assert that each puzzle has one solution, which is its answer; return their names."""
    puzzles, answers = read(file)
    assert list(puzzles) == list(answers) == list(range(1, len(puzzles) + 1))
    seen = []
    for number, puzzle in puzzles.items():
        answer = answers[number]
        assert (answer.name, int(answer.refers_to)) == (puzzle.name, puzzle.page)
        if puzzle.name == "Logic grid":
            rules, printed = _logic(puzzle), _table(answer)
        else:
            rules = _kakuro(puzzle) if puzzle.name == "Kakuro" else _sudoku(puzzle)
            printed = answer.digits()
        assert _solutions(*rules) == [printed], f"{puzzle.name} {number}"
        assert rules not in seen
        seen.append(rules)
    return [puzzle.name for puzzle in puzzles.values()]


def _solutions(domains, groups, tables):
    """Up to two. A group's values differ; a table is some unknowns, and the values allowed them."""
    ids = IDPool()
    with Cadical153() as sat:
        for unknown, values in domains.items():
            sat.add_clause([ids.id((unknown, v)) for v in values])
            for a, b in combinations(values, 2):
                sat.add_clause([-ids.id((unknown, a)), -ids.id((unknown, b))])
        for a, b in (pair for group in groups for pair in combinations(group, 2)):
            for v in set(domains[a]) & set(domains[b]):
                sat.add_clause([-ids.id((a, v)), -ids.id((b, v))])
        for k, (unknowns, rows) in enumerate(tables):
            sat.add_clause([ids.id(("row", k, j)) for j in range(len(rows))])
            for j, row in enumerate(rows):
                for unknown, allowed in zip(unknowns, row, strict=True):
                    held = [ids.id((unknown, v)) for v in allowed if v in domains[unknown]]
                    sat.add_clause([-ids.id(("row", k, j)), *held])
        found = []
        while len(found) < 2 and sat.solve():
            true = set(sat.get_model())
            found.append({u: v for u in domains for v in domains[u] if ids.id((u, v)) in true})
            sat.add_clause([-ids.id(each) for each in found[-1].items()])
    return found


def _sum(cells, total, highest):
    sets = [s for s in combinations(range(1, highest + 1), len(cells)) if sum(s) == total]
    return cells, [[digits] * len(cells) for digits in sets]


def _regions(cells, walls):
    walls, region = set(walls), {cell: frozenset([cell]) for cell in cells}
    for r, c in cells:
        for other in ((r + 1, c), (r, c + 1)):
            if other in region and ((r, c), other) not in walls:
                joined = region[r, c] | region[other]
                region |= dict.fromkeys(joined, joined)
    return sorted(map(sorted, set(region.values())))


def _sudoku(printed):
    n = max(printed.walls("heavy"))[1][0]
    cells, givens = list(product(range(n), repeat=2)), printed.digits()
    groups = [[cell for cell in cells if cell[axis] == k] for axis in (0, 1) for k in range(n)]
    groups += _regions(cells, printed.walls("heavy"))
    cages = _regions(cells, printed.walls("dashed")) if printed.lines["dashed"] else []
    totals = {printed.cell(text): int(text[3]) for text in printed.texts}
    domains = {cell: [givens[cell]] if cell in givens else range(1, n + 1) for cell in cells}
    return domains, groups + cages, [_sum(cage, totals[cage[0]], n) for cage in cages]


def _kakuro(printed):
    rows, columns = (max(wall[1][axis] for wall in printed.walls("heavy")) for axis in (0, 1))
    white = set(product(range(rows), range(columns))) - set(printed.dark_cells())
    sums = []
    for text in printed.texts:
        (r, c), run = printed.cell(text), []
        down = printed[text][0] - r > 0.6
        while (r := r + down, c := c + 1 - down) in white:
            run.append((r, c))
        sums.append(_sum(run, int(text[3]), 9))
    return dict.fromkeys(sorted(white), range(1, 10)), [run for run, _ in sums], sums


_CLUES = {
    "Of (.+) and (.+), which do not go together, one goes with (.+) and the other with (.+)": (
        lambda a, b, c, d: a != b and {a, b} == {c, d}
    ),
    "No two of (.+), (.+), (.+) and (.+) go together": lambda *at: len(set(at)) == 4,
    "(.+) goes with exactly one of (.+) and (.+)": lambda a, b, c: (a == b) != (a == c),
    "(.+) does not go with (.+)": lambda a, b: a != b,
    "(.+) goes with (.+)": lambda a, b: a == b,
    "(.+) is somewhere left of (.+)": lambda a, b: a < b,
    "(.+) is somewhere right of (.+)": lambda a, b: a > b,
    "(.+) is just left of (.+)": lambda a, b: a + 1 == b,
    "(.+) is next to (.+)": lambda a, b: abs(a - b) == 1,
}


def _logic(printed):
    width = min(b[1] for a, b in printed.walls("heavy") if a[0] == b[0] and b[1] > 0)
    side = max(b[1] for _, b in printed.walls("heavy"))
    words = [text[3] for text in printed.texts]
    names = words[:width] + words[side : 2 * side]
    domains = {name: [k] if k < width else range(width) for k, name in enumerate(names)}
    tables = []
    notes = re.sub(r"^From left to right.+?\.", "", " ".join(words[2 * side :]))
    for clue in re.findall(r"\d+\. (.+?)\.", notes):
        found, holds = next((m, _CLUES[p]) for p in _CLUES if (m := re.fullmatch(p, clue)))
        places = product(range(width), repeat=len(found.groups()))
        tables.append((found.groups(), [[[k] for k in at] for at in places if holds(*at)]))
    return domains, [names[k : k + width] for k in range(0, len(names), width)], tables


def _table(printed):
    levels = sorted({text[1] for text in printed.texts}, reverse=True)
    return {text[3]: levels.index(text[1]) for text in printed.texts}
