"""`dancing book`."""

from dataclasses import fields

from dancing import InputError
from dancing.cli import progress, sheet, streams
from dancing.cli.command import command
from dancing.cli.options import Options
from dancing.cli.report import counted


@command(
    ("dancing book winter.toml --pdf winter.pdf", "make the book"),
    ("dancing book winter.toml --pdf us.pdf --paper letter", "on other paper"),
    without={field.name for field in fields(Options)} - {"file", "pdf", "paper", "jobs"},
)
def book(options: Options) -> None:
    """Make a book of puzzles to print, with rules and answers.

    FILE is a recipe in TOML. The same recipe always gives the same book.

    ```
    title = "Winter puzzles"
    paper = "letter"
    seed = 7                # another number gives other puzzles
    [[section]]
    puzzle = "sudoku"       # or kakuro, logic
    difficulty = "easy"     # also size, variant, diagonal, symmetric, title
    count = 12
    [[section]]
    puzzle = "kakuro"
    file = "mine.txt"       # in place of count; relative to the recipe
    ```
    """
    from dancing.puzzles.book import make

    if options.pdf is None:
        raise InputError("name the book: dancing book RECIPE.toml --pdf FILE")
    with progress.counter() as show:
        made = make(options.source(), paper=options.paper, workers=options.workers, progress=show)
    sheet.save(options.pdf, made.pdf)
    streams.note(f"{options.pdf}: {counted(made.puzzles, 'puzzle')} on {made.pages} pages")
