"""Reading linear programs, through HiGHS. Rows become items, and columns labelled options."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.formats.text import Text, shown
from dancing.model import limits
from dancing.model.costs import Unit, checked_cost, with_objective
from dancing.model.errors import InputError
from dancing.model.matrix import Flags, Longs, Matrix
from dancing.model.problem import Problem

Floats = NDArray[np.float64]

_OPENINGS = {
    "mps": r"(\s*\*.*\n)*+\s*(NAME\b.*\n\s*(\*.*\n\s*)*+)?(ROWS|OBJSENSE\b.*|OBJNAME\b.*)\s*\n",
    "lp": r"(?i)(\s*\\.*\n)*+\s*(min|max)(imi[sz]e|imum)?[\s:]",
}
# Lines that lack a value, which HiGHS takes for 0.
_NO_VALUE = {
    "COLUMNS": r"(?m)^[ \t]+\S+([ \t]+\S+[ \t]+\S+)?[ \t]+\S+[ \t]*$",
    "RHS": r"(?m)^[ \t].*(?<!\S)(?![-+]?(\.?\d|(?i:inf)))\S+[ \t]*$",
}
_HELP = r"= help: (.*)"
_HARMLESS = r"are summed|with spaces|spaces in names"  # after any other warning, data is lost


def linear_format(text: Text) -> str | None:
    """The format of linear programs that the text begins like."""
    return next((name for name, start in _OPENINGS.items() if re.match(start, text.string)), None)


def read_mps(text: Text) -> Problem:
    model, warned = _parsed(text, "mps")
    for section in re.finditer(r"(?ms)^(COLUMNS|RHS|RANGES)\b.*?(?=^[A-Z])", text.string):
        lacking = re.compile(_NO_VALUE.get(section[1], _NO_VALUE["RHS"]))
        if not warned and (bare := lacking.search(text.string, *section.span())):
            line = _line_at(text, bare.start())
            raise text.error(line, "expected a value after each row's name")
    named = re.search(r"(?im)^[ \t]*OBJNAME\s+(\S+)", text.string)
    if named and [named[1]] != re.findall(r"(?m)^[ \t]+N[ \t]+(\S+)", text.string)[:1]:
        fault = f"the objective {shown(named[1])} must be the first row of type N"
        raise text.error(_line_at(text, named.start()), fault)
    return _Program(text, model).problem(_maximizes(text))


def _maximizes(text: Text) -> bool:
    """HiGHS passes over PuLP's comment, and takes any word that it does not know for "min"."""
    senses = set()
    for said in re.finditer(r"(?im)^(?:\*SENSE:|[ \t]*OBJSENSE\s)\s*(\S*)", text.string):
        senses.add(said[1][:3].upper())
        if not re.fullmatch("(?i)(min|max)(imi[sz]e|imum)?", said[1]) or len(senses) > 1:
            fault = f"expected one sense, MIN or MAX, but found {shown(said[1])}"
            raise text.error(_line_at(text, said.start(1)), fault)
    return "MAX" in senses


def read_lp(text: Text) -> Problem:
    model, _ = _parsed(text, "lp")
    return _Program(text, model).problem(model.lp_.sense_.name == "kMaximize")


def _parsed(text: Text, format: str) -> tuple[Any, bool]:
    """HiGHS's model, and whether that came with a harmless warning."""
    from tempfile import TemporaryDirectory

    import highspy

    highs, log = highspy.Highs(), list[str]()
    highs.setOptionValue("log_to_console", False)
    highs.cbLogging.subscribe(lambda event: log.append(event.message))
    with TemporaryDirectory() as folder:  # it reads only files, and goes by their suffix
        copy = Path(folder, f"model.{format}")
        copy.write_bytes(text.string.encode(errors="replace"))
        try:
            highs.readModel(str(copy))
        except UnicodeDecodeError:  # a message that quotes half a character
            log.append("ERROR: expected a name or a number")
    warnings = [message for message in log if message.startswith(("WARNING", "ERROR"))]
    for message in warnings:
        if not re.search(_HARMLESS, message):
            place = re.search(r"--> .*:(\d+):\d+\n", message)
            cause = message.split("\n")[0].partition(":")[2].replace(str(copy), "it").strip()
            cause = "; ".join([re.sub("(:| is) ignored$", "", cause), *re.findall(_HELP, message)])
            raise text.error(int(place[1]) if place else None, f"{cause} (read as format {format})")
    return highs.getModel(), bool(warnings)


def _line_at(text: Text, place: int) -> int:
    return 1 + text.string.count("\n", 0, place)


class _Names(NamedTuple):
    """Those of the rows, or of the columns."""

    text: Text
    kind: str
    names: Sequence[str]

    def refuse(self, faulty: Any, fault: str) -> None:
        """Raise an error that names the first of these, given by number, if there are any."""
        if len(faulty):
            name = self.names[min(faulty)]
            found = re.search(rf"(?<![^\s+-]){re.escape(name)}(?![^\s:<=>+-])", self.text.string)
            line = _line_at(self.text, found.start()) if found else None
            raise self.text.error(line, f"{self.kind} {shown(name)} {fault}")

    def require_different(self) -> None:
        times = Counter(self.names)
        twice = [k for k, name in enumerate(self.names) if times[name] > 1]
        self.refuse(twice, f"has the name of another {self.kind}")


class _Program:
    """A model whose variables and coefficients are checked to be an exact cover problem's."""

    def __init__(self, text: Text, model: Any) -> None:
        self._text, self._lp = text, (lp := model.lp_)
        self._columns = _Names(text, "column", lp.col_names_)
        self._rows = _Names(text, "row", [name.replace("HiGHS_R", "#") for name in lp.row_names_])
        with text.at(None):
            if not lp.num_col_:
                raise InputError("expected a linear program, but found no columns")
            limits.require_within(lp.num_col_, limits.OPTIONS, "options")
            limits.require_within(lp.num_row_, limits.ITEMS, "items")
        self._rows.require_different()
        hessian = model.hessian_  # which has a 0 on the diagonal for each other column
        squared = np.array(hessian.index_, np.int64)[np.flatnonzero(hessian.value_)]
        self._columns.refuse(squared, "is in a quadratic objective, but costs must be linear")
        self._repeats = self._checked_repeats()
        matrix = lp.a_matrix_
        self._owners = np.repeat(np.arange(lp.num_col_), np.diff(matrix.start_))  # by entry
        self._items = np.array(matrix.index_, np.int64)
        values = np.array(matrix.value_)
        self._weights = self._checked_weights(values)
        self._bounds = self._checked_bounds(self._rows_with(values < 0))

    def problem(self, maximizing: bool) -> Problem:
        lower, upper = self._bounds.T
        # A row that no whole sum satisfies is an item that no option covers.
        impossible = lower > upper
        kept = ~impossible[self._items]
        self._bounds[impossible] = 1
        owners, items, weights = self._owners[kept], self._items[kept], self._weights[kept]

        # A row of at most one is quicker as a secondary item, but an option needs a primary one.
        secondary = (lower == 0) & (upper == 1) & ~self._rows_with(self._weights > 1)
        anchored = np.bincount(owners[~secondary[items]], minlength=len(self._repeats)) > 0
        secondary[items[~anchored[owners]]] = False
        loose = np.flatnonzero(np.bincount(owners, minlength=len(anchored)) == 0)
        most = self._repeats[loose]
        own = [f"{self._columns.names[k]}<={n}" for k, n in zip(loose.tolist(), most, strict=True)]
        names = np.array([*self._rows.names, *own], object)
        names[np.flatnonzero(impossible)] += " (which no whole sum satisfies)"
        bounds = np.concatenate([self._bounds, np.stack([0 * most, most], axis=1)])
        secondary = np.pad(secondary, (0, len(own)))

        items = np.append(items, len(lower) + np.arange(len(own)))
        costs, unit = self._objective(maximizing)
        matrix = Matrix.of_entries(
            len(names),
            len(anchored),
            np.append(owners, loose),
            secondary.argsort(kind="stable").argsort()[items],
            bounds=bounds[~secondary],
            costs=costs,
            weights=np.pad(weights, (0, len(own)), constant_values=1),
            repeats=self._repeats.clip(1),
        )
        primary, others = tuple(names[~secondary]), tuple(names[secondary])
        with self._text.at(None):
            problem = Problem(primary, others, matrix, (), tuple(self._columns.names), unit)
        return problem.restrict(exclude=np.flatnonzero(self._repeats == 0))

    def _checked_repeats(self) -> Longs:
        lp, columns = self._lp, self._columns
        whole = [kind.name == "kInteger" for kind in lp.integrality_] or [False] * lp.num_col_
        lower, upper = np.ceil(lp.col_lower_), np.floor(lp.col_upper_)
        faults = {
            "is not a whole number": ~np.array(whole),
            "does not start from 0": (lower != 0) | (upper < 0),
            "has no upper bound": upper == np.inf,
            f"has an upper bound past the limit of {limits.BOUND:,}": upper > limits.BOUND,
        }
        _refuse_first(columns, faults, np.arange(lp.num_col_))
        repeats: Longs = upper.astype(np.int64)
        return repeats

    def _checked_weights(self, values: Floats) -> Longs:
        mixed = self._rows_with(values < 0) & self._rows_with(values > 0)
        faults = {
            "has coefficients of both signs": mixed[self._items],
            "has a coefficient that is not whole": values != np.rint(values),
            f"has a coefficient past the limit of {limits.BOUND:,}": abs(values) > limits.BOUND,
        }
        _refuse_first(self._rows, faults, self._items)
        weights: Longs = abs(values).astype(np.int64)
        return weights

    def _checked_bounds(self, negative: Flags) -> Longs:
        """A pair for each row, once it is turned so that its coefficients are positive."""
        given = np.array([self._lp.row_lower_, self._lp.row_upper_])
        lower, upper = np.where(negative, -given[::-1], given)
        loads = self._weights * self._repeats[self._owners].astype(float)
        slack = (upper > limits.BOUND) & (upper >= np.bincount(self._items, loads, len(upper)))
        past = (lower > limits.BOUND) | (upper > limits.BOUND) & ~slack
        self._rows.refuse(np.flatnonzero(past), f"has a bound past the limit of {limits.BOUND:,}")
        pairs = np.ceil(lower).clip(0), np.floor(upper).clip(-1, limits.UNBOUNDED)
        return np.stack(pairs, axis=1).astype(np.int64)

    def _rows_with(self, entries: Flags) -> Flags:
        return np.bincount(self._items[entries], minlength=self._lp.num_row_) > 0

    def _objective(self, maximizing: bool) -> tuple[Longs | None, Unit]:
        sign = -1 if maximizing else 1
        given = sign * np.append(self._lp.col_cost_, self._lp.offset_)  # the constant comes last
        if not given.any():
            return None, Unit()
        past = np.flatnonzero(~(abs(given[:-1]) <= limits.COST))
        self._columns.refuse(past, f"has a cost beyond the limit of ±{limits.COST:,}")
        with self._text.at(None):
            *costs, constant = map(checked_cost, given.tolist())
            decimals = {k: cost for k, cost in enumerate(costs) if not isinstance(cost, int)}
            return with_objective([*map(int, costs)], decimals, sign, constant)


def _refuse_first(names: _Names, faults: dict[str, Flags], owners: Longs) -> None:
    """Each fault has flags, and `owners` says which row or column each flag is about."""
    firsts = [(owners[flags].min(), fault) for fault, flags in faults.items() if flags.any()]
    if firsts:
        first, fault = min(firsts, key=lambda each: each[0])
        names.refuse([first], f"{fault}, so this is no exact cover problem")
