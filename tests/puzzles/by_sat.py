"""Counting solutions up to 2 with a SAT solver, on clauses that owe nothing to our encodings."""

from itertools import combinations, product

from pysat.formula import IDPool
from pysat.solvers import Solver


def count(cells, values, groups, givens=(), banned=()):
    """Each cell has a value. Those of a group differ, and add up to its total unless that is 0."""
    var = IDPool().id
    clauses = [[var((cell, value)) for value in values] for cell in cells]
    clauses += [[-var((c, a)), -var((c, b))] for c in cells for a, b in combinations(values, 2)]
    clauses += [[var(given)] for given in givens]
    clauses += [[-var(fact) for fact in facts] for facts in banned]
    for k, (total, group) in enumerate(groups):
        clauses += [[-var((a, v)), -var((b, v))] for v in values for a, b in combinations(group, 2)]
        if len(group) == len(values):
            clauses += [[var((cell, value)) for cell in group] for value in values]
        if total:
            sets = [each for each in combinations(values, len(group)) if sum(each) == total]
            clauses.append([var((k, "set", each)) for each in sets])
            for each, cell in product(sets, group):
                clauses.append([-var((k, "set", each)), *(var((cell, v)) for v in each)])
    with Solver(bootstrap_with=clauses) as solver:
        if not solver.solve():
            return 0
        facts = {var(fact) for fact in product(cells, values)}
        solver.add_clause([-literal for literal in solver.get_model() if literal in facts])
        return 1 + solver.solve()


def sudoku(puzzle):
    cells, givens = sorted(set().union(*puzzle.houses)), puzzle.givens
    groups = [*((0, house) for house in puzzle.houses), *puzzle.cages]
    facts = [((r, c), givens[r][c]) for r, c in cells if givens[r][c]]
    return count(cells, range(1, puzzle.n + 1), groups, facts)


def kakuro_runs(puzzle):
    squares = {(r, c): each for r, row in enumerate(puzzle.rows) for c, each in enumerate(row)}
    for (r, c), clue in squares.items():
        for total, (down, across) in zip(clue or (), ((1, 0), (0, 1)), strict=False):
            run = []
            while squares.get(at := (r + down * (len(run) + 1), c + across * (len(run) + 1))) == 0:
                run.append(at)
            if run:
                yield total, run


def kakuro(puzzle):
    runs = list(kakuro_runs(puzzle))
    return count(sorted({cell for _, run in runs for cell in run}), range(1, 10), runs)


def logic(puzzle):
    columns = range(len(puzzle.lines[0]))
    placings = (
        (clue, dict(zip(clue.symbols, at, strict=True)))
        for clue in puzzle.clues
        for at in product(columns, repeat=len(clue.symbols))
    )
    banned = [list(at.items()) for clue, at in placings if not clue.holds(at)]
    symbols = [symbol for line in puzzle.lines for symbol in line]
    groups = [(0, line) for line in puzzle.lines]
    return count(symbols, columns, groups, zip(puzzle.lines[0], columns, strict=True), banned)
