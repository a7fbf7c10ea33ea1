"""The files that a run writes: finding out, before any work, that each can be and harms nothing."""

import os
import re
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from dancing import InputError
from dancing.puzzles.kit import shown
from dancing.runtime import files


class _Kind(NamedTuple):
    name: str
    opening: bytes  # a pattern for how every such file begins
    suffix: str = ""


_PICTURE = _Kind("an SVG picture", rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<svg\b", ".svg")
_PAGES = _Kind("a PDF", rb"%PDF-", ".pdf")
# By flag. A search itself knows the files of --output and --checkpoint when it sees them.
_KINDS = {
    "--svg": _PICTURE,
    "--pdf": _PAGES,
    "--answers": _PICTURE,
    "--export": _Kind("an exported problem", rb"\| [0-9,]+ primary item"),
}
# Other programs open a file of such a name as what it says.
_FORMATS = ".svg .svgz .pdf .ps .eps .png .jpg .jpeg .gif .bmp .tif .tiff .webp .doc .docx .xls"
_FORMATS += " .xlsx .ods .odt .lp .mps .npy .zip .gz .bz2 .xz .zst"
_OPENING_BYTES = 4096


def check(targets: dict[str, str], source: str | None) -> None:
    """Refuse any of these files, by flag, that a run which reads `source` should not write."""
    for flag, target in targets.items():
        if target == "-":
            if flag != "--export":
                raise InputError(f"{flag} needs the name of a file, not -")
            continue
        try:
            _require_writable(flag, target)
            if _holds_input(target, source):
                raise InputError(f"{flag} {target} would overwrite the input")
            _require_kind(flag, Path(target))
        except OSError as error:
            raise InputError(f"{flag} {shown(target)}: {error.strerror}") from None
    for first, second in combinations(targets, 2):
        if _same_file(targets[first], targets[second]):
            raise InputError(f"{first} and {second} name the same file")


def _require_writable(flag: str, target: str) -> None:
    path = Path(target)
    if path.is_dir() or target.endswith(("/", os.sep)):
        raise InputError(f"{flag} needs the name of a file, but {shown(target)} is a folder")
    if not path.parent.is_dir():
        raise InputError(f"{flag} {target}: there is no folder {path.parent}")
    needed = [path] if path.exists() else []
    if not files.is_stream(path):  # the new file is written beside the old
        needed.append(Path(os.path.realpath(path)).parent)
    for place in needed:
        if not os.access(place, os.W_OK):
            raise InputError(f"{flag} {target}: no permission to write to {place}")


def _require_kind(flag: str, path: Path) -> None:
    kind, suffix = _KINDS.get(flag), path.suffix.lower()
    if flag == "--answers" and suffix == ".pdf":
        kind = _PAGES
    if suffix in _FORMATS.split() and suffix != (kind and kind.suffix):
        cure = "--pdf does" if (flag, suffix) == ("--svg", ".pdf") else "choose another name"
        raise InputError(f"{flag} {path}: it does not write a {suffix} file; {cure}")
    if kind and (head := files.head(path, _OPENING_BYTES)) and not re.match(kind.opening, head):
        raise InputError(
            f"{flag} would overwrite {path}, which is not {kind.name}: "
            f"put the name of a new file after {flag}"
        )


def _holds_input(target: str, source: str | None) -> bool:
    if source not in (None, "-"):
        return _same_file(target, source)
    try:
        return Path(target).is_file() and os.path.samestat(Path(target).stat(), os.fstat(0))
    except OSError:
        return False


def _same_file(first: str, second: str) -> bool:
    try:
        return Path(first).samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)
