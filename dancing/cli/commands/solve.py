"""`dancing solve`."""

from fnmatch import fnmatchcase

import dancing
from dancing.cli.answer import answer
from dancing.cli.command import command
from dancing.cli.forms import Form
from dancing.cli.options import Options, own


@command(
    ("dancing solve problem.dlx", "count the solutions"),
    ("dancing solve matrix.csv -s --limit 1", "print one"),
    ("dancing solve roster.dlx --best 3", "the three cheapest"),
    without=["svg", "pdf", "paper"],
)
def solve(
    options: Options,
    format: str | None = own(
        "--format NAME", "dlx, cover, matrix, orlib, scp, rail, mps or lp (default: by content)."
    ),
    header: bool | None = own(
        "--header/--no-header", "Whether a matrix's first row names its items."
    ),
    branch_first: str | None = own(
        "--branch-first PATTERN", "Branch first on the items whose names match, as in '#*'."
    ),
    why: bool = own("--why", "If there is no solution, name items that clash."),
) -> None:
    """Solve an exact cover problem from a FILE or a pipe.

    It reads Knuth's DLX with colours, bounds and costs, the dialect of aaw/cover and xcover,
    0/1 matrices, OR-Library's set partitioning and covering, and MPS and LP files, gzipped or
    not. Given costs it finds the cheapest solution; `--count` and `--sample` ignore them.
    """
    problem = dancing.read(options.source(), format=format, header=header)
    if branch_first is not None:
        problem = problem.branch_first(_matching(problem, branch_first))
    if options.distinct:
        if problem.costs is not None and not options.count:
            options.refuse("a search for the cheapest (--count ignores costs)", "distinct")
        problem = problem.without_costs().with_all_symmetries()
    if why:
        from dancing.cli.conflict import answer_why

        answer_why(options, problem)
    elif problem.format == "orlib" and not format:
        answer(options, Form(problem), reason=lambda: _perhaps_rail(problem))
    else:
        answer(options, Form(problem))


def _matching(problem: dancing.Problem, pattern: str) -> list[object]:
    """A name such as `x[1]` stands for itself too."""
    names = [x for x in problem.primary if str(x) == pattern or fnmatchcase(str(x), pattern)]
    if not names:
        raise dancing.InputError(f"--branch-first: no primary item matches {pattern!r}")
    return names


def _perhaps_rail(problem: dancing.Problem) -> str:
    reason = dancing.explain(problem) or "no options cover each item exactly once"
    return f"{reason}; if items may be covered more than once, add --format rail"
