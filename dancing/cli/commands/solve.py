"""`dancing solve`."""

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
    format: str | None = own("--format NAME", "dlx, cover, orlib or matrix (default: by content)."),
    header: bool | None = own(
        "--header/--no-header", "Whether a matrix's first row names its items."
    ),
    why: bool = own("--why", "If there is no solution, name items that clash."),
) -> None:
    """Solve an exact cover problem from a FILE or a pipe.

    It reads Knuth's DLX with colours, bounds and costs, the dialect of aaw/cover and xcover,
    OR-Library set partitioning, and 0/1 matrices. Given costs it finds the cheapest solution;
    `--count` and `--sample` ignore them.
    """
    problem = dancing.read(options.source(), format=format, header=header)
    if options.distinct:
        if problem.costs is not None and not options.count:
            options.refuse("a search for the cheapest (--count ignores costs)", "distinct")
        problem = problem.without_costs().with_all_symmetries()
    if why:
        from dancing.cli.conflict import answer_why

        answer_why(options, problem)
    else:
        answer(options, Form(problem))
