"""The symmetries that a problem declares: checking them, and what they generate."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dancing.model.errors import Error, InputError
from dancing.model.group import Group
from dancing.model.matrix import Ints, Longs, Matrix
from dancing.model.numbering import Words, hashed, scrambled

GROUP_ORDER = 50_000
GROUP_CELLS = 200_000_000  # the order of the group, times the number of items and options


def has_igraph() -> bool:
    return find_spec("igraph") is not None


def require_igraph() -> None:
    if not has_igraph():
        raise Error("finding symmetries needs igraph: install the extra, dancing[symmetry]")


def checked_images(
    matrix: Matrix,
    names: Sequence[Hashable],
    describe: Callable[[int], str],
    permutations: Iterable[Mapping[Any, Hashable]],
) -> Iterator[tuple[Ints, Ints]]:
    """What each permutation does to items and to options. Messages `describe` an option."""
    numbers = {name: k for k, name in enumerate(names)}
    for place, permutation in enumerate(permutations):
        try:
            images = _item_images(matrix, names, numbers, permutation)
            yield images, _option_images(matrix, names, describe, images)
        except InputError as error:
            raise InputError(f"symmetry {place}: {error}") from None


def generated(group: Group, generators: Iterable[tuple[Ints, Ints]]) -> Group:
    """The group with these images of items and options joined to it."""
    for place, (items, options) in enumerate(generators):
        most = min(GROUP_ORDER, GROUP_CELLS // max(len(items) + len(options), 1))
        if (larger := group.joined(items, options, most)) is None:
            raise InputError(
                f"symmetry {place}: the group grows past the limit of {most:,} symmetries; "
                "with_all_symmetries() finds the whole group, and has no such limit"
            )
        group = larger
    return group


def shades_of(matrix: Matrix) -> Longs:
    """By entry: its colour, or its weight less 1. None has both."""
    return matrix.colors.astype(np.int64) + matrix.weights - 1


def traits_of(matrix: Matrix) -> list[Ints | Longs]:
    """By option, all that a symmetry must keep besides its entries."""
    return [trait for trait in (matrix.costs, matrix.repeats) if trait is not None]


def _item_images(
    matrix: Matrix, names: Sequence[Hashable], numbers: dict[Any, int], permutation: object
) -> Ints:
    if not isinstance(permutation, Mapping):
        raise InputError(f"expected a mapping from item to item, not {type(permutation).__name__}")
    images = np.arange(matrix.item_count, dtype=np.int32)
    try:
        images[[numbers[name] for name in permutation]] = [numbers[n] for n in permutation.values()]
    except KeyError as error:
        raise InputError(f"the problem has no item {error.args[0]!r}") from None
    except TypeError as error:
        raise InputError(f"items must be hashable ({error})") from None

    for image in np.flatnonzero(np.bincount(images) > 1)[:1]:
        one, other = np.flatnonzero(images == image)[:2]
        raise InputError(f"items {names[one]!r} and {names[other]!r} both go to {names[image]!r}")
    mixed = (images < matrix.primary_count) != (np.arange(len(images)) < matrix.primary_count)
    for item in np.flatnonzero(mixed | (matrix.bounds != matrix.bounds[images]).any(axis=1))[:1]:
        cause = "only one of them is primary" if mixed[item] else "their bounds differ"
        raise InputError(f"item {names[item]!r} goes to {names[images[item]]!r}, but {cause}")
    return images


def _option_images(
    matrix: Matrix, names: Sequence[Hashable], describe: Callable[[int], str], item_images: Ints
) -> Ints:
    """Pair options with their images by hash, and then confirm the pairing entry by entry."""
    moved = item_images[matrix.items]
    before, after = _hashes(matrix, matrix.items), _hashes(matrix, moved)
    targets, sources = np.argsort(before, kind="stable"), np.argsort(after, kind="stable")
    images = np.empty(matrix.option_count, dtype=np.int32)
    images[sources] = targets
    if _confirmed(matrix, moved, images):
        return images

    def copies(hashes: Words) -> NDArray[np.intp]:
        return np.searchsorted(hashes, after, "right") - np.searchsorted(hashes, after, "left")

    offered = copies(before[targets])
    stray = int(np.argmax(offered < copies(after[sources])))
    image = [names[item_images[item]] for item, _ in matrix.entries(stray)]
    traits = ["colours"] * matrix.has_colors + ["weights"] * matrix.has_weights
    traits += ["repeat"] * (matrix.repeats is not None) + ["cost"] * (matrix.costs is not None)
    alike = f" with the same {' and '.join(traits)}" if traits else ""
    lack = "there are too few such options" if offered[stray] else "there is no such option"
    raise InputError(f"option {describe(stray)} goes to {image}, but {lack}{alike}")


def _hashes(matrix: Matrix, items: Ints) -> Words:
    """By option: a hash of its traits, and of the set of its items and their shades."""
    hashes = hashed(matrix.owners, shades_of(matrix) << 32 | items, matrix.option_count)
    for trait in traits_of(matrix):
        hashes = scrambled(hashes) + trait.astype(np.uint64)
    return hashes


def _confirmed(matrix: Matrix, moved: Ints, images: Ints) -> bool:
    """Whether each option, with the `moved` items in place of its own, equals its image."""
    if any((trait != trait[images]).any() for trait in traits_of(matrix)):
        return False
    before = matrix.owners.astype(np.int64) * matrix.item_count + matrix.items
    after = images[matrix.owners].astype(np.int64) * matrix.item_count + moved
    if not (shades := shades_of(matrix)).any():
        return np.array_equal(np.sort(before), np.sort(after))
    one, other = np.argsort(before), np.argsort(after)
    return np.array_equal(before[one], after[other]) and np.array_equal(shades[one], shades[other])
