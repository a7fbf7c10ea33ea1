"""Setting a book in pages: the title, the contents, the sections and the answers."""

from collections.abc import Iterator, Sequence
from itertools import count

from dancing.puzzles.book.filling import Entry
from dancing.puzzles.book.recipe import Recipe, Section
from dancing.puzzles.kit.marks import Drawing, Label, Placed, beside, paragraph, stacked
from dancing.puzzles.kit.pdf import measure
from dancing.puzzles.kit.sheets import Flow, solution
from dancing.puzzles.logic import Table

_INNER, _OUTER, _TOP, _BOTTOM = 84, 48, 52, 76  # margins; the inner one, of 22 mm, is for binding
_FOOT = 44  # from a page number to the edge
_TITLE, _HEADING, _TEXT, _SMALL = 44, 26, 15, 12  # sizes
_NAME = 21  # the size in a logic grid's answer, which is then scaled down
_GAP = 24


def pages(
    recipe: Recipe, filled: Sequence[Sequence[Entry]], width: float, height: float
) -> list[Drawing]:
    headings = [*map(_heading, recipe.sections, filled), "Answers"]

    def front(starts: Sequence[int]) -> Flow:
        flow = Flow(width - _INNER - _OUTER, height - _TOP - _BOTTOM, measure)
        _add_title(flow, recipe.title, sum(map(len, filled)))
        _add_contents(flow, headings, starts)
        return flow

    flow = front([0] * len(headings))  # to be set again, once the pages are known
    opening, numbers = len(flow.pages), count(1)
    starts, answers = [], []
    for section, entries, heading in zip(recipe.sections, filled, headings, strict=False):
        starts.append(_open(flow, heading))
        names, rules = zip(*(section.kind.describe(each.puzzle) for each in entries), strict=True)
        sentences = dict.fromkeys(sentence for each in rules for sentence in each)
        flow.write(Label(0, 0, " ".join(sentences), _TEXT), _GAP)
        named = [(f"{name} {next(numbers)}", e) for name, e in zip(names, entries, strict=True)]
        places = flow.add_puzzles([(f"{n} · {e.difficulty}", e.puzzle.picture()) for n, e in named])
        for (name, entry), place in zip(named, places, strict=True):
            answers.append((f"{name} · page {place + 1}", _answer(entry)))
    starts.append(_open(flow, headings[-1]))
    flow.add_solutions(answers)
    flow.pages[:opening] = front(starts).pages
    return [_page(number, rows, width, height) for number, rows in enumerate(flow.pages, 1)]


def _heading(section: Section, entries: Sequence[Entry]) -> str:
    names = {section.kind.describe(entry.puzzle)[0] for entry in entries}
    heading = names.pop() if len(names) == 1 else "Mixed sudoku"
    if difficulty := section.keywords.get("difficulty"):
        heading = f"{difficulty} {heading}".capitalize()
    if size := section.keywords.get("size"):
        heading += ", {} by {}".format(*size if isinstance(size, tuple) else (size, size))
    return section.title or heading


def _open(flow: Flow, heading: str) -> int:
    """Begin a page with a heading, and return its number."""
    flow.turn()
    flow.write(Label(0, 0, heading, _HEADING, bold=True), _GAP / 3)
    return len(flow.pages)


def _add_title(flow: Flow, title: str, puzzles: int) -> None:
    flow.add(gap=flow.height / 4)
    flow.write(Label(flow.width / 2, 0, title, _TITLE, "middle", bold=True), _GAP)
    about = f"{puzzles} puzzles, with answers" if puzzles > 1 else "One puzzle, with its answer"
    flow.write(Label(flow.width / 2, 0, about, _TEXT + 4, "middle"))


def _add_contents(flow: Flow, headings: Sequence[str], starts: Sequence[int]) -> None:
    _open(flow, "Contents")
    for heading, start in zip(headings, starts, strict=True):
        lines = stacked(paragraph(Label(0, 0, heading, _TEXT), flow.width - 3 * _GAP, measure))
        number = Label(0, _TEXT, str(start), _TEXT, "end")
        marks = number._replace(x=_GAP), Placed(lines, 2 * _GAP, 0)
        flow.add(Drawing(flow.width, lines.height, marks), gap=_GAP / 3)


def _answer(entry: Entry) -> Drawing:
    """A logic grid's is a table, which is smaller than its staircase and quicker to read."""
    if not isinstance(entry.answer, Table):
        return solution(entry.answer.picture(), measure)

    def cells(names: Sequence[str]) -> Iterator[Drawing]:
        for name in names:
            yield Drawing(_NAME * measure(name), 1.4 * _NAME, [Label(0, _NAME, name, _NAME)])

    return beside(
        (stacked(cells(names)) for names in zip(*entry.answer.columns, strict=True)), _GAP
    )


def _page(number: int, rows: Sequence[Drawing], width: float, height: float) -> Drawing:
    """An odd page lies on the right, so it is bound on its left and numbered on its right."""
    if number % 2:
        left, foot = _INNER, Label(width - _OUTER, height - _FOOT, str(number), _SMALL, "end")
    else:
        left, foot = _OUTER, Label(_OUTER, height - _FOOT, str(number), _SMALL)
    return Drawing(width, height, [Placed(stacked(rows), left, _TOP), *[foot] * (number > 1)])
