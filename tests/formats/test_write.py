import io
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from tests.support import brute_force, problems

pytestmark = pytest.mark.filterwarnings("ignore:option .* has no primary item")

atoms = st.text(max_size=10) | st.text("01|:/\\[]@#+ ", max_size=3) | st.integers() | st.none()
names = atoms | st.tuples(atoms, atoms)


def written(problem):
    file = io.StringIO()
    dancing.write(problem, file)
    return file.getvalue()


def reread(text):
    return dancing.read(io.BytesIO(text.encode()))


def everything(problem):
    options = map(problem.option, range(problem.option_count))
    options = [(*option, option.weights, option.repeat) for option in options]
    bounds = list(problem.bounds.items())
    return bounds, problem.secondary, options, problem.included, problem.excluded


def restricted(problem, rng):
    chosen = rng.choice(brute_force(problem) or [()])
    others = [k for k in range(problem.option_count) if k not in chosen]
    return problem.restrict(chosen[: rng.randint(0, 2)], [k for k in others if rng.random() < 0.2])


@given(problems(costs=True) | problems(), st.integers())
def test_reading_back_changes_nothing(problem, seed):
    problem = restricted(problem, random.Random(seed))
    assert everything(reread(written(problem))) == everything(problem)


@given(problems(), st.integers())
def test_a_reader_that_skips_the_notes_finds_as_many_solutions(problem, seed):
    problem = restricted(problem, random.Random(seed))
    without_notes = reread(written(problem).replace("|@", "| "))
    assert len(brute_force(without_notes)) == len(brute_force(problem))


@given(
    st.lists(names, min_size=2, max_size=6, unique=True), st.lists(names, min_size=1, max_size=4)
)
def test_any_names_come_back_and_are_written_within_knuths_limits(items, values):
    builder = dancing.Builder()
    builder.primary(*items[1:])
    builder.secondary(items[0])
    for value in values:
        builder.option(items[1:], colors={items[0]: value}, label=[value])
    problem = builder.build().restrict(include=[0])
    text = written(problem)
    assert everything(reread(text)) == everything(problem)
    tokens = [token for line in text.splitlines() if line[0] != "|" for token in line.split()]
    assert all(re.fullmatch(r"[!-9;-~]{1,8}(:[!-~])?", token) for token in tokens)


def test_names_that_are_no_literals_stay_distinct():
    class Alike:
        def __repr__(self):
            return "alike"

    problem = reread(written(dancing.Problem.from_options([[Alike()], [Alike()], ["alike"]])))
    assert (len(set(problem.primary)), dancing.count(problem)) == (3, 1)


@pytest.mark.parametrize(
    "options", [[], [[]], [["0", "1"], ["1", "0"]], [["1", "1,0"]], [["a,b"]], [["#", "x[1"]]]
)
def test_what_looks_like_another_format_reads_back(options):
    problem = dancing.Problem.from_options(options)
    assert everything(reread(written(problem))) == everything(problem)


def test_more_colours_than_characters():
    builder = dancing.Builder()
    builder.primary("a")
    builder.secondary("x")
    for color in range(200):
        builder.option("a", colors={"x": color})
    assert everything(reread(written(builder.build()))) == everything(builder.build())


def test_no_part_of_a_problem_is_left_to_pass_for_the_whole(tmp_path):
    class Unspeakable:
        def __repr__(self):
            raise KeyboardInterrupt

    problem = dancing.Problem.from_options({"first": "a", Unspeakable(): "a"})
    (tmp_path / "a.dlx").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        dancing.write(problem, tmp_path / "a.dlx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_paths_and_binary_files(tmp_path):
    problem, file = dancing.Problem.from_options(["ab"]), io.BytesIO()
    dancing.write(problem, tmp_path / "ab.dlx")
    dancing.write(problem, file)
    assert (tmp_path / "ab.dlx").read_bytes() == file.getvalue() == written(problem).encode()
    with pytest.raises(dancing.InputError, match="cannot be written"):
        dancing.write(problem, tmp_path / "missing" / "ab.dlx")
