import json
import random

import pytest

import dancing
from dancing import Builder, InputError
from dancing.model.lowering import lower
from dancing.model.reasons import plain_reason
from tests.support import brute_force, restricted, weighted_problem


def change(total, coins, repeat=10**9):
    builder = Builder()
    builder.primary("total", times=total)
    for coin in coins:
        builder.option([], weights={"total": coin}, repeat=repeat, cost=1, label=coin)
    return builder.build()


def random_problems(count, **features):
    for seed in range(count):
        rng = random.Random(seed)
        yield restricted(weighted_problem(rng, **features), rng)


def test_a_repeated_option_is_in_a_solution_as_often_as_it_is_chosen():
    found = sorted(dancing.solutions(change(11, [2, 5, 12], repeat=3)), key=repr)
    assert [(each.options, each.labels, each.cost) for each in found] == [
        ((0, 0, 0, 1), (2, 2, 2, 5), 4)
    ]


def test_an_option_gives_its_weights_and_still_unpacks_as_four():
    option = change(9, [2], repeat=3).option(0)
    assert (option.weights, option.repeat) == ({"total": 2}, 3)
    assert tuple(option) == (("total",), {}, 1, 2)


def test_listings_counts_and_traces_agree_with_brute_force():
    for problem in random_problems(300):
        expected = brute_force(problem)
        assert sorted(each.options for each in dancing.solutions(problem)) == expected
        assert dancing.count(problem) == len(expected)
        traced = [event.solution.options for event in dancing.trace(problem) if event.solution]
        assert sorted(traced) == expected
        first = dancing.solve(problem)
        assert first.options in expected if expected else first is None


def test_the_checker_agrees_with_brute_force():
    rng = random.Random(0)
    for problem in random_problems(300):
        expected = brute_force(problem)
        for solution in expected[:5]:
            assert dancing.check(problem, solution) == []
            other = tuple(sorted([*solution, *rng.choices(solution or [0], k=rng.randint(1, 2))]))
            if problem.option_count:
                assert bool(dancing.check(problem, other)) == (other not in expected)


def test_stand_ins_lead_back_to_the_same_solution():
    for problem in random_problems(200):
        lowering = lower(problem)
        for solution in brute_force(problem)[:20]:
            stand_ins = lowering.stand_ins(solution)
            assert dancing.check(lowering.problem, stand_ins) == []
            assert lowering.options(stand_ins) == solution


def test_huge_repeats_list_no_copies():
    assert lower(change(10**6, [1, 2])).problem.option_count == 20 + 19


def test_a_resumed_listing_writes_each_solution_once(tmp_path):
    problem, files = change(30, [1, 2, 5], repeat=12), {"output": tmp_path / "found.jsonl"}
    files["checkpoint"] = tmp_path / "saved"
    while list(dancing.solutions(problem, limit=7, **files)):
        pass
    lines = files["output"].read_text().splitlines()
    assert sorted(tuple(json.loads(line)["options"]) for line in lines) == brute_force(problem)
    for other in change(30, [1, 2, 6], repeat=12), change(30, [1, 2, 5], repeat=11):
        with pytest.raises(InputError, match="belongs to another problem"):
            next(dancing.solutions(other, **files))


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"weights": {"a": 0}}, "the weight of 'a' must be from 1 to 1,000,000,000, not 0"),
        ({"weights": {"a": 7.5}}, "the weight of 'a' must be a whole number, not 7.5"),
        ({"weights": {"x": 2}}, "item 'x' is secondary, so it cannot have a weight"),
        ({"weights": {"b": 2}}, "item 'b' was never declared"),
        ({"weights": [2]}, "weights must map items to numbers"),
        ({"repeat": True}, "repeat must be a whole number, not True"),
        ({"repeat": 10**9 + 1}, "repeat must be from 1 to 1,000,000,000"),
    ],
)
def test_bad_weights_are_refused(keywords, cause):
    builder = Builder()
    builder.primary("a")
    builder.secondary("x")
    with pytest.raises(InputError, match=f"option 0: {cause}"):
        builder.option("a", **keywords)
    assert builder.build().option_count == 0


def test_sums_beyond_the_limits_are_refused():
    with pytest.raises(InputError, match=r"too many copies.*the limit is 20,000,000"):
        change(10**9, [1])
    with pytest.raises(InputError, match="'total' has no upper bound, and its weights add up"):
        change((1, None), [6 * 10**8], repeat=2)


def test_included_options_clash_by_their_weights():
    with pytest.raises(InputError, match=r"options 0 \(6\) and 1 \(5\) clash on item 'total'"):
        change(10, [6, 5]).restrict(include=[0, 1])
    with pytest.raises(InputError, match="covers 'total' 12 times, whose upper bound is 10"):
        change(10, [12]).restrict(include=[0])


@pytest.mark.parametrize("kernel", ["bitset", "sweep"])
def test_a_kernel_without_weights_cannot_be_forced(kernel):
    with pytest.raises(InputError, match=f"{kernel} takes no weights or repeats: choose plain"):
        dancing.count(change(10, [2, 5]), kernel=kernel)


def test_an_option_is_included_as_often_as_it_is_listed():
    problem = change(10, [2, 4], repeat=5).restrict(include=[0, 0]).restrict(include=[0])
    assert sorted(each.options for each in dancing.solutions(problem)) == [(0,) * 5, (0, 0, 0, 1)]
    assert dancing.check(problem, [0, 1, 1]) == ["option 0 must be chosen more often"]
    with pytest.raises(InputError, match=r"option 0 \(2\) may be chosen only 5 times"):
        problem.restrict(include=[0] * 6)


def test_only_a_problem_without_solutions_gets_a_plain_reason():
    reasons = [(plain_reason(each), brute_force(each)) for each in random_problems(600)]
    assert not any(reason and solutions for reason, solutions in reasons)
    assert sum(bool(reason) for reason, _ in reasons) > 100


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (change(40, [8, 5], repeat=3), "'total' needs 40, but its options add up to only 39"),
        (change(41, [6, 8]), "need 41 more covers in all, but each remaining option covers a mu"),
        (change(10, [6, 5], repeat=1).restrict([0]), "no remaining option covers item 'total'"),
    ],
)
def test_reasons(problem, reason):
    assert reason in dancing.explain(problem)


def test_change_for_a_large_sum_is_counted_without_listing_it():
    coins, ways = [1, 2, 5, 10, 20, 50, 100, 200], [1] + [0] * 5000
    for coin in coins:
        for total in range(coin, len(ways)):
            ways[total] += ways[total - coin]
    assert ways[200] == 73682  # Project Euler's problem 31
    assert dancing.count(change(5000, coins)) == ways[5000]
    assert all(sum(each.labels) == 5000 for each in dancing.sample(change(5000, coins), 3))
