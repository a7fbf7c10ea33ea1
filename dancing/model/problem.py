"""The frozen problem that every verb takes."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, starmap
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dancing.model import limits
from dancing.model.arguments import listed
from dancing.model.costs import MOST_UNITS, Cost, Unit
from dancing.model.errors import InputError
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.model.numbering import orbits_of

if TYPE_CHECKING:
    from dancing.model.found import FoundGroup
    from dancing.model.group import Group


class _Option(NamedTuple):
    items: tuple[Any, ...]  # primary and secondary, coloured ones included
    colors: dict[Any, Any]
    cost: Cost
    label: Any


class Option(_Option):
    """One option of a problem, in the user's own names. It unpacks as its first four attributes."""

    weights: Mapping[Any, int] = MappingProxyType({})  # by primary item, where that is not 1
    repeat: int = 1


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """An exact cover problem. Make one with `from_options`, `from_matrix`, `Builder` or `read`.

    Attributes:
        primary: The names of the items that must be covered.
        secondary: The names of the items that may be.
        included: The numbers of the options chosen beforehand.
        excluded: The numbers of the options ruled out.
        format: That of the file that it was read from, if any.
    """

    primary: tuple[Any, ...]
    secondary: tuple[Any, ...]
    # The underscored fields are for dancing's own modules, and no part of the public API.
    _matrix: Matrix
    _color_names: tuple[Hashable, ...] = ()  # colour c of the matrix is _color_names[c - 1]
    _labels: Sequence[Any] | None = None
    _unit: Unit = field(default=Unit())  # of the costs in the matrix
    included: tuple[int, ...] = field(default=(), kw_only=True)
    excluded: tuple[int, ...] = field(default=(), kw_only=True)
    format: str | None = field(default=None, kw_only=True)
    _first: tuple[int, ...] = field(default=(), kw_only=True)  # primary items to branch on first
    _symmetries: Group | None = field(default=None, kw_only=True)  # read through `_group`
    _all_symmetries: bool = field(default=False, kw_only=True)
    _unlisted: str | None = field(default=None, kw_only=True)  # why `distinct` is refused
    _orbits: tuple[Longs, Longs] | None = field(default=None, kw_only=True)  # of items and options

    def __post_init__(self) -> None:
        if self.has_multiples:
            self._require_summable()

    @staticmethod
    def from_options(
        options: Mapping[Any, Iterable[Hashable]] | Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = (),
    ) -> Problem:
        """Make a problem from the items of each option. A mapping's keys become labels.

        Without `primary`, every item that is met and is not in `secondary` is primary.

        >>> Problem.from_options({"A": [1, 4], "B": [2, 3]})
        <Problem: 4 primary items, 0 secondary items, 2 options>
        """
        from dancing.model.draft import fields_from_options

        return with_warning(Problem(*fields_from_options(options, primary, secondary)))

    @staticmethod
    def from_matrix(matrix: Any, *, secondary: Iterable[Hashable] | None = ()) -> Problem:
        """Make a problem from 0s and 1s: a NumPy or SciPy array, nested lists or a pandas frame.

        Each row is an option, and each column an item. A frame's columns name the items, and its
        index labels the options; other columns are named by their numbers from 0.

        >>> Problem.from_matrix([[1, 1, 0], [0, 2, 1]])
        Traceback (most recent call last):
        dancing.model.errors.InputError: row 1, column 1 (from 0): expected 0 or 1, but found 2
        """
        from dancing.model.incidence import fields_from_matrix

        return with_warning(Problem(*fields_from_matrix(matrix, secondary)))

    @staticmethod
    def from_entries(
        entries: Iterable[tuple[int, int]], *, secondary: Iterable[int] | None = ()
    ) -> Problem:
        """Make a problem from the (row, column) of each 1 in its matrix, in any order.

        The matrix is just large enough for them and for `secondary`. A pair may be repeated.

        >>> Problem.from_entries([(1, 0), (0, 2), (0, 1)], secondary=[2])
        <Problem: 2 primary items, 1 secondary items, 2 options>
        """
        from dancing.model.incidence import fields_from_entries

        return with_warning(Problem(*fields_from_entries(entries, secondary)))

    @property
    def option_count(self) -> int:
        """How many options there are, those ruled out included."""
        return self._matrix.option_count

    @property
    def entry_count(self) -> int:
        """How many 1s the matrix has."""
        return len(self._matrix.items)

    @property
    def has_multiples(self) -> bool:
        """Whether any entry has a weight, or any option may repeat."""
        return self._matrix.has_weights or self._matrix.repeats is not None

    @cached_property
    def costs(self) -> NDArray[Any] | None:
        """The cost of each option, in an array that is read-only; or None if there are none."""
        if (units := self._matrix.costs) is None:
            return None
        if self._unit.places or self.maximize:
            different, places = np.unique(units, return_inverse=True)
            kind = object if self._unit.places else np.int64
            units = np.array([*map(self._unit.cost, different.tolist())], kind)[places]
        return np.broadcast_to(units, units.shape)

    @property
    def maximize(self) -> bool:
        """Whether its file asks for the greatest cost, which `cheapest` then finds."""
        return self._unit.sign < 0

    def without_costs(self) -> Problem:
        """A new problem with no costs, so that `with_all_symmetries` need not keep them."""
        return replace(self, _matrix=replace(self._matrix, costs=None), _unit=Unit())

    def option(self, number: int) -> Option:
        """The option with this number, counted from 0."""
        number, matrix, costs = self._checked(number), self._matrix, self._matrix.costs
        entries = [(self._item_name(item), color) for item, color in matrix.entries(number)]
        option = Option(
            items=tuple(name for name, _ in entries),
            colors={name: self._color_names[color - 1] for name, color in entries if color},
            cost=0 if costs is None else self._unit.cost(int(costs[number])),
            label=number if self._labels is None else self._labels[number],
        )
        if matrix.has_weights:
            weights = zip(option.items, matrix.weights_of(number), strict=True)
            option.weights = {name: weight for name, weight in weights if weight > 1}
        if matrix.repeats is not None:
            option.repeat = int(matrix.repeats[number])
        return option

    @property
    def bounds(self) -> dict[Any, tuple[int, int | None]]:
        """The least and most times that each primary item is covered; None if there is no most."""
        most = [None if n == limits.UNBOUNDED else n for n in self._matrix.upper.tolist()]
        pairs = zip(self._matrix.lower.tolist(), most, strict=True)
        return dict(zip(self.primary, pairs, strict=True))

    def restrict(self, include: Iterable[int] = (), exclude: Iterable[int] = ()) -> Problem:
        """A new problem with the options `include` chosen beforehand, and `exclude` ruled out.

        Options keep their numbers. Including options that clash is an error that names them. One
        that may repeat is chosen at least as often as it is listed.

        >>> Problem.from_options(["ab", "a", "b"]).restrict(include=[0, 1])
        Traceback (most recent call last):
        dancing.model.errors.InputError: options 0 and 1 clash on item 'a'
        """
        asked = Counter(self._each_checked(include)) | Counter(self.included)
        included = tuple(sorted(chain.from_iterable(starmap(self._copies, asked.items()))))
        excluded = tuple(sorted({*self.excluded, *self._each_checked(exclude)}))
        if both := set(included) & set(excluded):
            raise InputError(f"option {self._describe(min(both))} is both included and excluded")
        self._require_compatible(included)
        return replace(self, included=included, excluded=excluded)

    def branch_first(self, items: Iterable[Hashable]) -> Problem:
        """A new problem whose tree search branches on these primary items while any is open.

        Forced moves still come first. It changes no answer, only the time that one takes.

        >>> Problem.from_options(["ab", "a", "b"]).branch_first(["c"])
        Traceback (most recent call last):
        dancing.model.errors.InputError: cannot branch on 'c', which is not a primary item
        """
        numbers = {name: number for number, name in enumerate(self.primary)}
        first = set()
        for item in listed(items, "items", numbers):
            if not isinstance(item, Hashable) or item not in numbers:
                raise InputError(f"cannot branch on {item!r}, which is not a primary item")
            first.add(numbers[item])
        return replace(self, _first=tuple(sorted(first)))

    def with_symmetries(self, *permutations: Mapping[Any, Hashable]) -> Problem:
        """A new problem that also has these symmetries, and all that they generate.

        Each maps items to items, and may leave out those that it fixes. It must take every option
        to an option with the same colours, weights, repeat and cost. A restricted problem has only
        the symmetries that preserve both its included options and its excluded ones.

        >>> Problem.from_options(["ab", "a", "b"]).with_symmetries({"a": "b"})
        Traceback (most recent call last):
        dancing.model.errors.InputError: symmetry 0: items 'a' and 'b' both go to 'b'
        """
        from dancing.model.group import Group
        from dancing.model.symmetry import generated

        known = self._symmetries or Group.trivial(self._matrix)
        return replace(self, _symmetries=generated(known, self._images(permutations)))

    def with_all_symmetries(self) -> Problem:
        """A new problem that has every symmetry that `with_symmetries` would accept.

        They are found when `distinct` asks for them, however many they are. This needs the extra
        `dancing[symmetry]`.

        >>> from dancing import count
        >>> count(Problem.from_options(["a", "b", "c", "ab", "bc", "ac"]).with_all_symmetries(),
        ...       distinct=True)
        2
        """
        from dancing.model.symmetry import require_igraph

        require_igraph()
        return replace(self, _all_symmetries=True)

    def fixed_by(self, *permutations: Mapping[Any, Hashable]) -> Problem:
        """A new problem whose solutions are those that these symmetries leave unchanged.

        They are given as for `with_symmetries`, and may generate a group of any size. Options keep
        their numbers, but are searched an orbit at a time (the method of Kramer and Mesner).

        >>> from dancing import solutions
        >>> path = Problem.from_options(["a", "b", "c", "ab", "bc"])
        >>> list(solutions(path.fixed_by({"a": "c", "c": "a"})))
        [Solution(options=(0, 1, 2))]
        """
        mappings = [*self._images(permutations), *filter(None, [self._orbits])]
        if not mappings:
            return self
        items, options = (orbits_of(np.array(rows)) for rows in zip(*mappings, strict=True))
        return replace(self, _orbits=(items, options))

    def __repr__(self) -> str:
        orbits = f" in {len(np.unique(self._orbits[1])):,} orbits" if self._orbits else ""
        return (
            f"<Problem: {len(self.primary):,} primary items, "
            f"{len(self.secondary):,} secondary items, {self.option_count:,} options{orbits}>"
        )

    def _group(self) -> Group | None:
        """The declared symmetries that preserve the restriction, unless none is left."""
        if self._symmetries is None:
            return None
        group = self._symmetries.preserving(self.included).preserving(self.excluded)
        return group if len(group) > 1 else None

    @cached_property
    def _symmetry_group(self) -> FoundGroup | Group | None:
        """That under which `distinct` takes classes."""
        if self._unlisted:
            raise InputError(self._unlisted)
        if not self._all_symmetries:
            return self._group()
        from dancing.model.found import FoundGroup

        return FoundGroup(self._matrix, self.included, self.excluded)

    def _images(self, permutations: Iterable[Any]) -> Iterator[tuple[Ints, Ints]]:
        from dancing.model.symmetry import checked_images

        names = (*self.primary, *self.secondary)
        return checked_images(self._matrix, names, self._describe, permutations)

    def _item_name(self, item: int) -> Any:
        first = len(self.primary)
        return self.primary[item] if item < first else self.secondary[item - first]

    def _describe(self, number: int) -> str:
        label = self.option(number).label
        unlabelled = type(label) is int and label == number
        return str(number) if unlabelled else f"{number} ({label!r})"

    def _each_checked(self, numbers: Iterable[int]) -> Iterable[int]:
        return map(self._checked, listed(numbers, "option numbers"))

    def _checked(self, number: int) -> int:
        # A mask of booleans would otherwise be read as options 0 and 1.
        if isinstance(number, bool) or not isinstance(number, int | np.integer):
            raise InputError(f"options are given by number, not as {number!r}")
        if not 0 <= number < self.option_count:
            raise InputError(f"there is no option {number}: the problem has {self.option_count:,}")
        return int(number)

    def _copies(self, option: int, times: int) -> list[int]:
        """To name an option twice means twice only if it may repeat."""
        repeat = 1 if self._matrix.repeats is None else self._matrix.repeats[option]
        if 1 < repeat < times:
            raise InputError(f"option {self._describe(option)} may be chosen only {repeat:,} times")
        return [option] * min(times, repeat)

    def _require_summable(self) -> None:
        """Refuse weights and repeats whose sums would outgrow the numbers that hold them."""
        matrix, copies = self._matrix, self._matrix.most_copies
        what = "copies of options that the repeats and bounds allow"
        limits.require_within(int(copies.sum()), limits.OPTIONS, what)
        if abs(matrix.costs_or_zeros) @ copies.astype(float) > MOST_UNITS:
            raise InputError("the costs have too many digits to be added up over so many repeats")
        for item in np.flatnonzero(matrix.most_loads() > limits.BOUND):
            if matrix.upper[item] == limits.UNBOUNDED:
                raise InputError(
                    f"item {self.primary[item]!r} has no upper bound, and its weights add up to "
                    f"more than the limit of {limits.BOUND:,}"
                )

    def _require_compatible(self, options: Iterable[int]) -> None:
        matrix = self._matrix
        users: dict[int, list[int]] = {}
        loads: Counter[int] = Counter()
        colors: dict[int, int] = {}
        for option in options:
            entries = matrix.entries(option)
            if all(item >= matrix.primary_count for item, _ in entries):
                raise InputError(f"option {self._describe(option)} has no primary item")
            for (item, color), weight in zip(entries, matrix.weights_of(option), strict=True):
                sharing = users.setdefault(item, [])
                sharing.append(option)
                loads[item] += weight
                room = matrix.upper[item] if item < matrix.primary_count else 1
                agreed = colors.setdefault(item, color) == color != 0
                if loads[item] > room and not agreed:
                    *others, last = map(self._describe, sharing)
                    name = self._item_name(item)
                    if not others:
                        covers = f"covers {name!r}" + f" {weight:,} times" * (weight > 1)
                        raise InputError(f"option {last} {covers}, whose upper bound is {room:,}")
                    raise InputError(
                        f"options {', '.join(others)} and {last} clash on item {name!r}"
                    )


def with_warning(problem: Problem) -> Problem:
    """Warn once about the options that are never chosen because they have no primary item."""
    matrix = problem._matrix
    primaries = np.zeros(len(matrix.items) + 1, np.int32)  # before each entry
    np.cumsum(matrix.items < matrix.primary_count, out=primaries[1:])
    unusable = np.flatnonzero(np.diff(primaries[matrix.starts]) == 0)
    if len(unusable):
        others = f" (nor are {len(unusable) - 1:,} more like it)" if len(unusable) > 1 else ""
        message = f"option {unusable[0]} has no primary item, so it is never chosen{others}"
        warnings.warn(message, stacklevel=3)
    return problem


def require_problem(problem: object) -> None:
    if not isinstance(problem, Problem):
        raise InputError(f"expected a dancing.Problem, not {type(problem).__name__}")
