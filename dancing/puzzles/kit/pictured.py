"""Boards that a notebook shows."""

from abc import ABC, abstractmethod

from dancing.puzzles.kit.picture import Picture


class Pictured(ABC):
    """A board that can be drawn, and so shows as a picture in a notebook."""

    @abstractmethod
    def picture(self) -> Picture:
        """How the board looks."""

    def _repr_svg_(self) -> str:
        from dancing.puzzles.kit.sheets import sheet

        return sheet([self.picture()])
