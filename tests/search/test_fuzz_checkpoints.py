"""Any file gives a search or our own error, even one with a right checksum."""

import hashlib
import json
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import dancing
from tests.search.samples import queens
from tests.search.test_checkpoints import VERSION_1

PROBLEM = queens(8)
SAMPLE = VERSION_1.read_bytes()
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-70, 70) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=5,
)


def resume(data):
    with tempfile.TemporaryDirectory() as folder, suppress(dancing.InputError):
        checkpoint = Path(folder, "checkpoint")
        checkpoint.write_bytes(data)
        for solution in dancing.solutions(PROBLEM, checkpoint=checkpoint, kernel="plain"):
            assert all(0 <= option < PROBLEM.option_count for option in solution.options)


@given(st.integers(0, len(SAMPLE)), st.integers(0, 20), st.binary(max_size=20))
def test_damaged_bytes(start, length, patch):
    resume(SAMPLE[:start] + patch + SAMPLE[start + length :])


@given(st.data(), VALUES)
def test_sealed_nonsense(data, value):
    fields = place = json.loads(SAMPLE.split(b"\n")[1])
    while True:
        keys = list(place) if isinstance(place, dict) else range(len(place))
        key = data.draw(st.sampled_from(keys))
        if not (
            place[key] and isinstance(place[key], list | dict) and data.draw(st.integers(0, 3))
        ):
            break
        place = place[key]
    place[key] = value
    body = json.dumps(fields).encode()
    resume(b"dancing checkpoint 1 %s\n%s\n" % (hashlib.sha256(body).hexdigest().encode(), body))
