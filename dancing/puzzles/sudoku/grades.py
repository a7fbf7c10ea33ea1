"""How hard a puzzle is for a person. `grading` works that out."""

from typing import NamedTuple

# The least rating of each word, as in the Sudoku Exchange puzzle bank.
WORDS = {"easy": 0.0, "medium": 1.5, "hard": 2.5, "fiendish": 5.0}


class Grade(NamedTuple):
    """The hardest step that a puzzle needs.

    Attributes:
        rating: On Sudoku Explainer's scale, from 1.0; or 0.0 for a full grid.
        word: "easy", "medium", "hard" or "fiendish".
        technique: Such as "hidden single" or "X-wing".
    """

    rating: float
    word: str
    technique: str

    def __str__(self) -> str:
        return f"{self.rating:.1f} {self.word} ({self.technique})"


def word_for(rating: float) -> str:
    return [word for word, least in WORDS.items() if rating >= least][-1]
