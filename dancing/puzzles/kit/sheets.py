"""Many pictures together: on one sheet for a screen, or on pages to print."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from dancing import InputError
from dancing.formats.text import shown
from dancing.puzzles.kit import svg
from dancing.puzzles.kit.boards import board
from dancing.puzzles.kit.marks import Drawing, Label, Measure, Placed, paragraph, stacked
from dancing.puzzles.kit.picture import Picture, cells_of

PAPERS = {"a4": (793.7, 1122.5), "letter": (816.0, 1056.0)}

# The least scales. At 1, a cell is 8.5 mm wide.
_TO_READ, _TO_TICK, _TO_WRITE, _TO_WRITE_MORE = 0.58, 0.6, 0.88, 1.25
_MOST_SCALE = 1.6
_SMALLEST = 180  # a board that is smaller still gets so much room
_NEARLY_ALL = 0.7  # of a page: what a heading leaves
_MARGIN, _GAP = 48, 28
_CAPTION, _CAPTION_SIZE, _NOTE_SIZE = 22, 13, 14
_NOTES_WIDTH = 560  # on a sheet

Captioned = tuple[str, Picture]


def size_of(paper: str) -> tuple[float, float]:
    if paper.lower() not in PAPERS:
        raise InputError(f"expected paper to be one of {', '.join(PAPERS)}, not {shown(paper)}")
    return PAPERS[paper.lower()]


def sheet(pictures: Iterable[Picture]) -> str:
    """An SVG document of boards in rows, somewhat wider than it is tall."""
    drawings = []
    for picture in pictures:
        drawing = board(picture, svg.measure)
        if notes := _notes(picture.notes, max(drawing.width, _NOTES_WIDTH), svg.measure):
            drawing = stacked([drawing, stacked(notes)], _GAP)
        drawings.append(drawing)
    width = max((each.width for each in drawings), default=0) + _GAP
    height = max((each.height for each in drawings), default=0) + _GAP
    count = max(len(drawings), 1)
    down = math.ceil(count / math.ceil(math.sqrt(1.4 * count * height / width)))
    across = math.ceil(count / down)
    marks = [
        Placed(each, k % across * width + _GAP / 2, k // across * height + _GAP / 2)
        for k, each in enumerate(drawings)
    ]
    return svg.document([Drawing(across * width, down * height, marks)])


def pages(boards: Sequence[Captioned], paper: str, *, solved: bool, as_pdf: bool) -> bytes:
    """A document of loose pages, with even margins."""
    if as_pdf:
        from dancing.puzzles.kit import pdf
    width, height = size_of(paper)
    flow = Flow(width - 2 * _MARGIN, height - 2 * _MARGIN, pdf.measure if as_pdf else svg.measure)
    if solved and all(each.grid != "cube" for _, each in boards):  # solids must stay large
        flow.add_solutions([(caption, solution(each, flow.measure)) for caption, each in boards])
    else:
        flow.add_puzzles(boards)
    leaves = [Drawing(width, height, [Placed(stacked(p), _MARGIN, _MARGIN)]) for p in flow.pages]
    return pdf.document(leaves) if as_pdf else svg.document(leaves).encode()


def solution(picture: Picture, measure: Measure) -> Drawing:
    """A solved board, without any cages, whose sums would be too small to read."""
    layers = [
        [[cell and cell._replace(cage=None, corner="") for cell in row] for row in layer]
        for layer in picture.layers
    ]
    return board(picture._replace(layers=layers), measure)


class Flow:
    """Rows that fill pages from the top. Its width and height are those within the margins."""

    def __init__(self, width: float, height: float, measure: Measure) -> None:
        self.width, self.height, self.measure = width, height, measure
        self.pages: list[list[Drawing]] = [[]]

    @property
    def room(self) -> float:
        return self.height - sum(row.height for row in self.pages[-1])

    def turn(self) -> None:
        if self.pages[-1]:
            self.pages.append([])

    def add(self, *rows: Drawing, gap: float = 0) -> None:
        for row in rows:
            if row.height > self.room + 1:  # a pixel, for rounding
                self.turn()
            self.pages[-1].append(row)
        self.pages[-1].append(Drawing(0, gap))

    def write(self, label: Label, gap: float = 0) -> None:
        self.add(*paragraph(label, self.width, self.measure), gap=gap)

    def add_puzzles(self, puzzles: Sequence[Captioned]) -> list[int]:
        """Add puzzles, large enough to write in, and return the index of each one's page."""
        if any(picture.notes or picture.labels for _, picture in puzzles):
            return [self._add_with_notes(*each) for each in puzzles]
        cells = (cell for _, picture in puzzles for *_, cell in cells_of(picture.layers[0]))
        crowded = any(cell.corner or len(cell.text) > 1 for cell in cells)
        drawn = [(caption, board(picture, self.measure)) for caption, picture in puzzles]
        return self._add_boards(drawn, _TO_WRITE_MORE if crowded else _TO_WRITE)

    def add_solutions(self, solutions: Sequence[tuple[str, Drawing]]) -> None:
        self._add_boards(solutions, _TO_READ)

    def _add_boards(self, boards: Sequence[tuple[str, Drawing]], least: float) -> list[int]:
        """As many to a page as fit at the `least` scale, or else one.

        Every page is laid out as the first, which may have a heading.
        """
        room = self.room + _GAP

        def rows_to_a_page(each: tuple[str, Drawing]) -> int:
            return max(int(room // (max(each[1].height, _SMALLEST) * least + _CAPTION + _GAP)), 1)

        found = []
        for down, group in groupby(boards, rows_to_a_page):
            alike = list(group)
            width = max(drawing.width for _, drawing in alike)
            height = max(drawing.height for _, drawing in alike)
            captions = max(self.measure(caption) for caption, _ in alike) * _CAPTION_SIZE
            needed = max(max(width, _SMALLEST) * least, captions)
            across = max(int((self.width + _GAP) // (needed + _GAP)), 1)
            slot, step = (self.width + _GAP) / across, room / down
            scale = min((slot - _GAP) / width, (step - _CAPTION - _GAP) / height, _MOST_SCALE)
            tall = _CAPTION + height * scale
            for k in range(0, len(alike), across):
                row = [self._captioned(*each, scale) for each in alike[k : k + across]]
                marks = [
                    Placed(each, place * slot + (slot - _GAP - each.width) / 2, 0)
                    for place, each in enumerate(row)
                ]
                self.add(Drawing(self.width, tall, marks), gap=min(step - tall, 3 * _GAP))
                found += [len(self.pages) - 1] * len(row)
        return found

    def _add_with_notes(self, caption: str, picture: Picture) -> int:
        """The notes are in two columns below the board, or else in one that runs on."""
        drawing = board(picture, self.measure)
        column = (self.width - _GAP) / 2
        notes = _notes(picture.notes, column, self.measure)
        half = math.ceil(len(notes) / 2)
        left, right = stacked(notes[:half]), stacked(notes[half:])
        columns = [Placed(left, 0, 0), Placed(right, column + _GAP, 0)]
        rows = [Drawing(self.width, max(left.height, right.height), columns)]
        widest = min(self.width / drawing.width, 1)
        needed = _CAPTION + _GAP + rows[0].height
        if self.room < min(needed + _TO_WRITE * widest * drawing.height, _NEARLY_ALL * self.height):
            self.turn()
        scale = min(widest, (self.room - needed) / drawing.height)
        if scale < min(widest, _TO_TICK):
            scale = min(widest, (self.room - _CAPTION) / drawing.height)
            rows = _notes(picture.notes, self.width, self.measure)
        self.add(self._captioned(caption, drawing, scale), gap=_GAP)
        page = len(self.pages) - 1
        self.add(*rows, gap=_GAP)
        return page

    def _captioned(self, caption: str, drawing: Drawing, scale: float) -> Drawing:
        width = max(drawing.width * scale, self.measure(caption) * _CAPTION_SIZE)
        marks = Label(0, _CAPTION_SIZE, caption, _CAPTION_SIZE), Placed(drawing, 0, _CAPTION, scale)
        return Drawing(width, _CAPTION + drawing.height * scale, marks)


def _notes(notes: Iterable[str], width: float, measure: Measure) -> list[Drawing]:
    labels = (Label(0, 0, note, _NOTE_SIZE) for note in notes)
    return [stacked(paragraph(label, width, measure, indent=_NOTE_SIZE)) for label in labels]
