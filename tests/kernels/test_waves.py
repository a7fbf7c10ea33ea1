"""What `bitset` and `sweep` offer beyond the contract of every kernel."""

import pytest

import dancing
from dancing.kernels import bitset
from dancing.kernels.task import as_path


@pytest.mark.parametrize("times", [1, 2])
def test_the_first_items_are_branched_on_unless_another_forces_a_move(times):
    builder = dancing.Builder()
    builder.primary("wide", times=times)
    builder.primary("narrow")
    for item in ["wide"] * 5 + ["narrow"] * 2:
        builder.option([item])
    matrix = builder.build()._matrix

    def branches(first, path):
        kernel = bitset.build(matrix, as_path([0, 1]), first)
        kernel.start(as_path(path))
        return set(kernel.branching().options.tolist())

    assert branches(0, []) == {5, 6}
    assert branches(1, []) <= {0, 1, 2, 3, 4}
    assert branches(1, [~5]) == {6}
