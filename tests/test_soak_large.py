"""A sample of the soak's second size, and that it can tell a wrong answer."""

import math
from collections import Counter
from importlib.util import find_spec

import pytest

from tests import soak_large
from tests.soak_large import Answer, Model, disagreement
from tests.support import without_children


@pytest.mark.parametrize("weighted", [False, True])
def test_methods_agree_with_each_other(weighted):
    def no_peer(*_):
        return Answer([], -math.inf)

    with without_children():
        assert not any(
            soak_large.trial(seed, no_peer, Counter(), weighted)
            for seed in range(8 if weighted else 24)
        )


@pytest.mark.skipif(not find_spec("ortools"), reason="OR-Tools is in the bench extra")
def test_methods_agree_with_cp_sat():
    assert soak_large.soak(24, 12) is None
    assert soak_large.soak(24, 4, weighted=True) is None


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer([(1,)], 5), "proves 5 of the rest, but peer has one at 3"),
        (Answer([], math.inf), "proves inf"),
        (Answer([(0,), (0,)], 3), "twice"),
        (Answer([()], 0), "breaks a rule"),
        (Answer([(0, 1)], 3), "breaks a rule"),
    ],
)
def test_wrong_answers_are_noticed(answer, words):
    model = Model({"a": (1, None)}, [{"a": None, "x": "r"}, {"a": None, "x": "g"}], [3, 5])
    assert words in disagreement(model, {"peer": Answer([(0,)], 3), "ours": answer})
