"""Any file gives a search or our own error, even one with a right checksum."""

import hashlib
import json
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.puzzles.queens import Queens
from dancing.search.checkpoint import VERSION
from tests.released import problems
from tests.search.samples import queens
from tests.search.test_checkpoints import VERSION_1

RELEASED = Path(__file__).parents[1] / "released" / "files-1.1"


def listing(problem, **keywords):
    def resume(checkpoint):
        for solution in dancing.solutions(problem, checkpoint=checkpoint, **keywords):
            assert all(0 <= option < problem.option_count for option in solution.options)

    return resume


def brief(verb, problem, *arguments, **keywords):
    return lambda checkpoint: verb(
        problem, *arguments, checkpoint=checkpoint, timeout=0.02, **keywords
    )


def without_output(data):
    header, body = data.split(b"\n", 1)
    return sealed(header, json.loads(body) | {"output": None})


def sealed(header, fields):
    body = json.dumps(fields).encode()
    checksum = hashlib.sha256(body).hexdigest().encode()
    return b"%s %s\n%s\n" % (header.rpartition(b" ")[0], checksum, body)


RESUMERS = {
    VERSION_1: listing(queens(8), kernel="plain"),
    RELEASED / "ledger.checkpoint": listing(queens(8)),
    RELEASED / "distinct.checkpoint": listing(Queens(9).problem, distinct=True),
    RELEASED / "burnside.checkpoint": brief(dancing.count, Queens(12).problem, distinct=True),
    RELEASED / "merging.checkpoint": brief(dancing.count, problems.dominoes(12)),
    RELEASED / "cheapest.checkpoint": brief(dancing.cheapest, problems.priced_queens(8), 3),
    RELEASED / "unranking.checkpoint": brief(dancing.sample, problems.dominoes(8), 5, seed=1),
}
SAMPLES = st.sampled_from([*RESUMERS])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-70, 70) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=5,
)


def resume(file, data):
    with tempfile.TemporaryDirectory() as folder, suppress(dancing.InputError, dancing.Incomplete):
        checkpoint = Path(folder, "checkpoint")
        checkpoint.write_bytes(data)
        RESUMERS[file](checkpoint)


def test_there_are_samples_of_each_version_which_resume(tmp_path):
    assert {int(file.read_bytes().split()[2]) for file in RESUMERS} == {*range(1, VERSION + 1)}
    for file, resumer in RESUMERS.items():
        (tmp_path / file.name).write_bytes(without_output(file.read_bytes()))
        with suppress(dancing.Incomplete):
            resumer(tmp_path / file.name)


@given(SAMPLES, st.floats(0, 1), st.integers(0, 20), st.binary(max_size=20))
def test_damaged_bytes(file, place, length, patch):
    sample = without_output(file.read_bytes())
    start = int(place * len(sample))
    resume(file, sample[:start] + patch + sample[start + length :])


@given(SAMPLES, st.data(), VALUES)
def test_sealed_nonsense(file, data, value):
    header, body = without_output(file.read_bytes()).split(b"\n", 1)
    fields = place = json.loads(body)
    while True:
        keys = list(place) if isinstance(place, dict) else range(len(place))
        key = data.draw(st.sampled_from(keys))
        if not (
            place[key] and isinstance(place[key], list | dict) and data.draw(st.integers(0, 3))
        ):
            break
        place = place[key]
    place[key] = value
    resume(file, sealed(header, fields))
