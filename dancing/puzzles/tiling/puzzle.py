"""A tiling: its rules, and the passage from them to exact cover and back."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property

import dancing
from dancing import InputError
from dancing.puzzles.kit import Picture, Pictured, cell_name, listed
from dancing.puzzles.tiling import geometry, obstacles
from dancing.puzzles.tiling.board import Board
from dancing.puzzles.tiling.encoding import Encoding
from dancing.puzzles.tiling.geometry import Cell, Cells, Shape
from dancing.puzzles.tiling.grids import grid_named
from dancing.puzzles.tiling.layout import Layout, Look, Placement, fixed_looks
from dancing.puzzles.tiling.names import board_shape, named_pieces
from dancing.puzzles.tiling.piece import Marks, Piece, moved_marks, sort_into_kinds, unmarked


class Tiling(Pictured):
    """A board to be covered by pieces. Pieces that are congruent are copies of one piece.

    Args:
        board: Its cells, or a name such as "6x10" or "hexagon-4". It is moved to the origin.
        pieces: `Piece`s, or names such as "pentominoes" or "L4:4".
        flips: Whether a piece may become its mirror image. By default a flat puzzle's pieces may
            be turned over, unless they are one-sided or may not rotate; a solid one's only rotate.
        spare: Whether copies may stay unused.
        gaps: Whether any cell may stay uncovered.
        laid: The cells of each piece that is on the board from the start.
        grid: "square", "hex" or "triangle". By default, that of the pieces.
        torus: Whether the opposite sides of the box around the board are joined.
        rotations: Whether pieces may be rotated.
        optional: Cells of the board that may stay uncovered.
        most_gaps: How many cells may stay uncovered, of those that `gaps` or `optional` allow.
        marks: By cell of the board. A piece's marked cell lies only on that mark, or on none.
        matches: The pairs (piece's mark, board's mark) that go together, in place of equal ones.
        mirrors_apart: Whether to leave the reflections out of the problem's symmetries.
    """

    _marks_show = False  # whether a piece that covers the same cells with its marks moved differs

    def __init__(
        self,
        board: str | Cells,
        pieces: str | Iterable[Piece],
        *,
        flips: bool | None = None,
        spare: bool = False,
        gaps: bool = False,
        laid: Iterable[Cells] = (),
        grid: str | None = None,
        torus: bool = False,
        rotations: bool = True,
        optional: Cells = (),
        most_gaps: int | None = None,
        marks: Marks | None = None,
        matches: Iterable[tuple[Hashable, Hashable]] | None = None,
        mirrors_apart: bool = False,
    ) -> None:
        self.pieces = _checked_pieces(pieces, grid)
        self.grid = self.pieces[0].grid
        self._grid = lattice = grid_named(self.grid)
        shape = board_shape(unmarked(board, marks), lattice)
        origin = lattice.corner(shape)
        self.board = geometry.moved(shape, origin)
        dimension = max(map(geometry.dimension, [shape, *(piece.cells for piece in self.pieces)]))
        usual = dimension == 2 and rotations
        flipping = [usual and not p.one_sided if flips is None else flips for p in self.pieces]
        self.flips = all(flipping)
        if dimension > 2 and rotations and flips is None:
            _require_no_turning_over(self.pieces, shape)
        self.spare, self.gaps, self.torus, self.rotations = spare, gaps, torus, rotations
        if most_gaps is not None and not (isinstance(most_gaps, int) and most_gaps >= 0):
            raise InputError(f"most_gaps must be a whole number from 0, not {most_gaps!r}")

        def moved_onto(cells: Cells, name: str) -> Shape:
            part = geometry.checked(cells, name)
            if outside := part - shape:
                raise InputError(f"{name} is off the board at {min(outside)}")
            return geometry.moved(part, origin)

        chosen = listed(optional, "optional cells")
        self.optional = moved_onto(chosen, "an optional cell") if chosen else frozenset()
        self.laid = tuple(moved_onto(cells, "a laid piece") for cells in laid)
        numbered = Board(
            lattice,
            self.board,
            dimension,
            torus,
            self.board if gaps else self.optional,
            moved_marks(marks, shape, origin, "the board"),
            None if matches is None else set(matches),
        )
        motions = lattice.motions(dimension)[: None if rotations else 2]
        allowed = {True: motions, False: tuple(m for m in motions if not m.reflects)}
        moving = ((p, allowed[bool(f)]) for p, f in zip(self.pieces, flipping, strict=True))
        kinds = sort_into_kinds(moving, lattice)
        self._kinds = [kind._replace(least=0) for kind in kinds] if spare else kinds
        self._encoding = Encoding(
            numbered, self._kinds, allowed[self.flips], most_gaps, mirrors_apart, self._marks_show
        )
        self._laid_options = self._identify_laid()

    @cached_property
    def problem(self) -> dancing.Problem:
        """The puzzle as exact cover, with the board's symmetries declared."""
        problem = self._encoding.problem(impossible=self._obstacle() is not None)
        return problem.restrict(include=self._laid_options)

    def decode(self, solution: dancing.Solution) -> Layout:
        """The layout that a solution of `problem` stands for."""
        return self._layout(solution.options)

    def explain(self, *, quick: bool = False) -> str | None:
        """Why there is no solution, if that shows without a search; if `quick`, by area alone."""
        return self._wrong_area() if quick else self._obstacle() or dancing.explain(self.problem)

    def _wrong_area(self) -> str | None:
        return obstacles.by_area(self._kinds, len(self.board), self._encoding.most_gaps)

    def _obstacle(self) -> str | None:
        encoding = self._encoding
        if reason := self._wrong_area():
            return reason
        for kind, placements in zip(self._kinds, encoding.placements, strict=True):
            if kind.least and not len(placements):
                return f"piece {kind.name} fits nowhere on the board"
        if cell := encoding.out_of_reach():
            return f"no piece can cover {cell_name(cell)}"
        return None

    def picture(self) -> Picture:
        return self._layout(self._laid_options).picture()

    def _layout(self, options: Iterable[int]) -> Layout:
        found: Iterable[Placement] = filter(None, map(self._encoding.placement, options))
        ordered = tuple(sorted(found, key=lambda placement: placement.cells))
        return Layout(self.board, ordered, self.laid, self._fixed_looks, self._grid, self.torus)

    @cached_property
    def _fixed_looks(self) -> dict[str, Look] | None:
        single = all(kind.most in (0, 1) for kind in self._kinds)
        return fixed_looks([kind.name for kind in self._kinds]) if single else None

    def _identify_laid(self) -> list[int]:
        """The option of each laid piece."""
        options, uses = [], Counter[int]()
        covered: set[Cell] = set()
        for shape in self.laid:
            where = f"laid at {cell_name(min(shape))}"
            what = f"the shape of size {len(shape)} {where}"
            if shared := covered & shape:
                raise InputError(f"two laid pieces cover {cell_name(min(shared))}")
            found = self._encoding.options_covering(shape)
            if not found:
                off = "flips" if self.rotations else "rotations"
                hint = "" if self.flips and self.rotations else f", as {off} are off"
                raise InputError(f"{what} is none of the pieces{hint}")
            if len(found) > 1:
                one, other, *_ = (f"piece {self._kinds[k].name}" for k in found.values())
                other = "the same with its colours elsewhere" if other == one else other
                raise InputError(f"{what} could be {one} or {other}")
            ((option, k),) = found.items()
            uses[k] += 1
            if uses[k] > (kind := self._kinds[k]).most_in(len(self.board)):
                raise InputError(f"piece {kind.name} {where} is one copy too many")
            covered |= shape
            options.append(option)
        return options


def _require_no_turning_over(pieces: Iterable[Piece], board: Shape) -> None:
    """In a solid puzzle a flat piece turns over by rotating, even if the board has one layer."""
    for piece in pieces:
        if piece.one_sided and geometry.dimension(piece.cells) == 2 and geometry.is_flat(board):
            raise InputError(
                f"piece {piece.name} is one-sided, but would turn over in a solid puzzle: "
                "give the board as rows and columns, and only flat pieces"
            )


def _checked_pieces(pieces: str | Iterable[Piece], grid: str | None) -> tuple[Piece, ...]:
    checked, cells = [], 0
    for piece in named_pieces(pieces, grid=grid) if isinstance(pieces, str) else pieces:
        if not isinstance(piece, Piece):
            raise InputError(f"expected a Piece, not {type(piece).__name__}")
        if piece.grid != (grid := grid_named(piece.grid if grid is None else grid).name):
            raise InputError(f"piece {piece.name} has grid={piece.grid!r}, the tiling {grid!r}")
        geometry.require_few_cells(cells := cells + len(piece.cells))
        checked.append(piece)
    if not checked:
        raise InputError("a tiling needs at least one piece")
    return tuple(checked)
