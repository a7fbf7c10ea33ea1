import io
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles import logic
from dancing.puzzles.logic import Clue, Logic
from tests.puzzles import logic_samples as samples
from tests.support import FIELD, needs_field

EXAMPLES = Path(__file__).parents[2] / "examples"
seeds = st.integers(0, 2**32).map(random.Random)


def parse(text):
    return logic.read(io.StringIO(text))


def solved(puzzle, **search):
    return sorted(str(puzzle.decode(s)) for s in dancing.solutions(puzzle.problem, **search))


def forced(puzzle):
    return sorted(map(str, puzzle.brute_force()))


@pytest.mark.parametrize(
    ("clue", "count"),
    [  # of 36, worked out by hand from the meaning of each clue
        ("= 1 x a", 4),
        ("! 1 x a", 8),
        ("< x a", 12),
        ("> x 1", 24),
        ("A x a", 16),
        ("1 x a", 8),
        ("i x 1 a", 16),
        ("^ 1 2 x y", 24),
        ("p 1 2 x y", 12),
        ("X 1 x 2 a", 32),
        ("X 1 x 1 x", 24),
        ("! x x", 0),
        ("< x x", 0),
        ("= x x", 36),
        ("= x y", 0),
        ("1 3 x", 0),
    ],
)
def test_each_clue_means_what_the_manual_says(clue, count):
    puzzle = parse(f"1 2 3\nx y z\na b c\n%%\n{clue}")
    assert len(forced(puzzle)) == count
    assert solved(puzzle) == forced(puzzle)


@given(seeds)
def test_both_solvers_agree_with_every_kind_of_clue_at_once(rng):
    lines = samples.lines_of(*rng.choice([(3, 3), (4, 3), (3, 4), (2, 5)]))
    answer = samples.shuffled_columns(rng, lines)
    puzzle = Logic(lines, [samples.true_clue(rng, answer, kind) for kind in "!<>A1i^pX"])
    joined = Logic(lines, [*puzzle.clues, Clue("=", sorted(answer, key=answer.get)[:2])])
    for each in (puzzle, joined):
        assert solved(each) == forced(each) != []


@given(seeds)
def test_both_solvers_agree_on_a_few_clues_true_or_not(rng):
    lines = samples.lines_of(*rng.choice([(3, 2), (3, 3), (4, 2), (2, 4), (6, 1)]))
    symbols = [symbol for line in lines for symbol in line]
    kinds = rng.choices(samples.OPERATORS, k=rng.randint(0, 4))
    puzzle = Logic(lines, [samples.random_clue(rng, symbols, kind) for kind in kinds])
    assert solved(puzzle) == forced(puzzle)


@given(seeds)
def test_clashing_clues_are_a_minimal_clash(rng):
    lines = samples.lines_of(3, 3)
    symbols = [symbol for line in lines for symbol in line]
    clues = [samples.random_clue(rng, symbols, kind) for kind in rng.choices("!<>Ai^X=", k=7)]
    clash = Logic(lines, clues).clashing_clues()
    assert bool(clash) != bool(forced(Logic(lines, clues)))
    assert not clash or not forced(Logic(lines, clash))
    for k in range(len(clash)):
        assert forced(Logic(lines, clash[:k] + clash[k + 1 :]))


def test_left_of_is_not_just_left_of():
    assert len(solved(parse("1 2 3\nx y z\n%%\n< x y\n< x z"))) == 2
    puzzle = parse("1 2 3\nx y z\n%%\n1 x y\n! 2 x\n1 x z")
    assert solved(puzzle) == []
    assert [(c.line, str(c)) for c in puzzle.clashing_clues()] == [(4, "1 x y"), (6, "1 x z")]


def test_the_encoding_does_not_list_columns():
    rng = random.Random(1)
    lines = samples.lines_of(10, 10)
    answer = samples.shuffled_columns(rng, lines)
    clues = [samples.true_clue(rng, answer, kind) for kind in samples.OPERATORS * 5]
    assert Logic(lines, clues).problem.option_count < 5000


def test_a_generated_puzzle_has_its_one_solution():
    puzzle, answer = samples.unique_puzzle(random.Random(2), 4, 4)
    assert [samples.columns_of(table) for table in puzzle.brute_force()] == [answer]


@needs_field
def test_zebra():
    puzzle = logic.read(FIELD / "logic" / "zebra.gr")
    [table] = solved(puzzle)
    assert table.splitlines()[0] == "0 nor yel fox wat koo"
    assert table.splitlines()[4] == "4 jap gre zeb cof par"
    assert forced(puzzle) == [table]


def test_quotes_comments_and_symbols_that_look_like_operators():
    puzzle = parse('# title\n1 A\n"ice tea"\t“hot ""x”\n\n %%\n  # why\n1 1 "ice tea"')
    assert solved(puzzle) == ['1 "hot """"x"\nA "ice tea"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected lines of symbols"),
        ("a b\nx y\n= a x", "only %%"),
        ("%%\n= a b", "expected lines of symbols"),
        ("a b\nx y z\n%%", "line 2: expected 2 symbols as in the first line, not 3"),
        ("a b\nx a\n%%", "line 2: the symbol 'a' is listed twice"),
        ('a b\nx "y\n%%', "line 2: expected a closing quote"),
        ('a b\nx ""\n%%', "line 2: .* not empty"),
        ("a b\nx y\n%%\n= a q", "line 4: 'q' is in no line"),
        ("a b\nx y\n%%\n=a x", "line 4: expected a clue to start with one of"),
        ("a b\nx y\n%%\n< a x y", "line 4: < takes 2 symbols, not 3"),
        ("a b\nx y\n%%\n! a", "line 4: ! takes 2 or more symbols, not 1"),
        ("a b\nx y\n%%\nX a x y", "line 4: X takes symbols in pairs"),
        ("a b\nx y\n%%\ni a x x", "line 4: i counts symbols, and has 'x' twice"),
        (" ".join(map(str, range(101))) + "\n%%", "line 1: too many symbols"),
        ("\n".join(map(str, range(101))) + "\n%%", "line 101: too many lines"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(dancing.InputError, match=message):
        parse(text)


@pytest.mark.parametrize(
    "line",
    [
        "#1 #2 #3",
        "#1-A #1-B #2-A",
        "#1, #2, #3",
        "#1,#2,#3",
        "#f00 #0f0 #00f",
        "#A,#B,#C",
        "#1 2nd 3rd",
        '#1 "#2" last',
        '#1 "#2 Elm" “#3 Elm”',
        '#A #B "the corner"',
        "#1 Elm #2 Elm #3 Elm",
    ],
)
def test_symbols_that_look_like_a_comment_are_not_dropped(line):
    rest = "\nx y z\na b c\n%%\n= a x\n"
    with pytest.raises(dancing.InputError, match="line 1: this can be read as a comment"):
        parse(line + rest)
    assert dancing.count(parse(f"# {line}{rest}").problem) == 2
    assert dancing.count(parse('"#1" "#2" "#3"' + rest).problem) == 12


@pytest.mark.parametrize("title", ["#easy #logic", "#My first puzzle", '#1 "The tenants of Elm'])
def test_a_title_needs_no_space_after_its_hash(title):
    assert dancing.count(parse(f"{title}\nx y z\na b c\n%%\n= a x\n").problem) == 2


@pytest.mark.parametrize("comment", ['#= x "#1"', "#see clue #2", "#1 is obvious"])
def test_a_comment_among_the_clues_is_never_symbols(comment):
    assert dancing.count(parse(f'"#1" "#2" "#3"\nx y z\n%%\n{comment}\n').problem) == 6


def test_an_encoding_past_the_limit_is_refused():
    lines = samples.lines_of(10, 100)
    puzzle = Logic(lines, [Clue("^", [symbol for line in lines for symbol in line])])
    with pytest.raises(dancing.InputError, match="too many entries"):
        dancing.solve(puzzle.problem)


def test_giving_up_is_never_an_answer():
    puzzle = Logic(samples.lines_of(2, 20), [Clue("<", ["b0", "b0"])])
    with pytest.raises(dancing.Incomplete):
        list(puzzle.brute_force(timeout=0.01))
    with pytest.raises(dancing.Incomplete):
        puzzle.clashing_clues(timeout=1e-9)
