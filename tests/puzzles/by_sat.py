"""Counting solutions up to 2 with a SAT solver, on clauses that owe nothing to our encodings."""

from itertools import combinations, product

from pysat.formula import IDPool
from pysat.solvers import Solver


def counts(cells, values, groups, cases=((),), banned=()):
    """A count for each case, which lists given pairs (cell, value).

    The values of a group differ, and add up to its total unless that is 0.
    """
    var = IDPool().id
    clauses = [[var((cell, value)) for value in values] for cell in cells]
    clauses += [[-var((c, a)), -var((c, b))] for c in cells for a, b in combinations(values, 2)]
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
    facts = {var(fact) for fact in product(cells, values)}
    found = []
    with Solver(bootstrap_with=clauses) as solver:
        for k, case in enumerate(cases):
            givens, another = list(map(var, case)), var((k, "another"))
            if solvable := solver.solve(givens):
                solver.add_clause(
                    [-another, *(-true for true in solver.get_model() if true in facts)]
                )
            found.append(solvable and 1 + solver.solve([*givens, another]))
            solver.add_clause([-another])
    return found


def sudokus(puzzles):
    """All must have the houses and cages of the first."""
    first = puzzles[0]
    cells = sorted(set().union(*first.houses))
    groups = [*((0, house) for house in first.houses), *first.cages]
    grids = (puzzle.givens for puzzle in puzzles)
    cases = ([((r, c), grid[r][c]) for r, c in cells if grid[r][c]] for grid in grids)
    return counts(cells, range(1, first.n + 1), groups, cases)


def sudoku(puzzle):
    return sudokus([puzzle])[0]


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
    return counts(sorted({cell for _, run in runs for cell in run}), range(1, 10), runs)[0]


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
    fixed = zip(puzzle.lines[0], columns, strict=True)
    return counts(symbols, columns, groups, [fixed], banned)[0]
