"""The further options of the commands whose puzzles can be generated and printed."""

import re
from dataclasses import dataclass

from dancing import InputError
from dancing.cli.options import Options, option
from dancing.puzzles.kit import shown

_SETTING = "Setting puzzles"
_WITH_GENERATE = (
    "generate difficulty seed jobs scheduler timeout json svg pdf paper answers unsolved"
)
_WITH_UNSOLVED = "file unsolved svg pdf paper answers timeout"


@dataclass(frozen=True, kw_only=True)
class SetterOptions(Options):
    generate: int | None = option(
        _SETTING, "--generate N", "Make N puzzles with one solution each."
    )
    difficulty: str | None = option(
        _SETTING, "--difficulty WORD", "easy, medium, hard or fiendish."
    )
    unsolved: bool = option(_SETTING, "--unsolved", "Have --pdf or --svg draw FILE's puzzles.")
    answers: str | None = option(
        _SETTING, "--answers FILE", "Draw their solutions apart: .pdf or .svg."
    )

    @property
    def setting(self) -> bool:
        return bool(self.generate or self.unsolved)

    @property
    def drawing(self) -> bool:
        return super().drawing or self.answers is not None

    def need_generate(self, **flags: object) -> None:
        """Refuse these flags of a command's own, if they were given without --generate."""
        for name, value in flags.items():
            if value and self.generate is None:
                raise InputError(f"--{name} needs --generate")

    def _check_combination(self) -> None:
        self.need_generate(difficulty=self.difficulty)
        if self.generate is not None:
            if self.generate < 1:
                raise InputError(f"--generate needs a number from 1 up, not {self.generate}")
            self.allow_only("--generate", *_WITH_GENERATE.split())
            if self.scheduler is not None:
                self.refuse("--scheduler", "jobs")
        elif self.unsolved:
            self.allow_only("--unsolved", *_WITH_UNSOLVED.split())
            if self.svg is None and self.pdf is None:
                raise InputError("--unsolved needs --svg or --pdf")
        elif self.answers is not None:
            raise InputError("--answers needs --generate or --unsolved")
        else:
            super()._check_combination()

    def _outputs(self) -> tuple[str, ...]:
        return (*super()._outputs(), "answers")


def sides(flag: str, size: str) -> tuple[int, int]:
    """One number, or two such as 10x12."""
    if not (found := re.fullmatch(r"([0-9]{1,6})(?:[xX]([0-9]{1,6}))?", size)):
        raise InputError(f"{flag} needs rows and columns, such as 3x4, not {shown(size)}")
    return int(found[1]), int(found[2] or found[1])
