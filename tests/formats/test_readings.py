import pytest

from dancing import InputError
from dancing.formats.readings import Reading, Unlike, only_reading
from dancing.formats.text import Named

FILE = Named("f")


def giving(value):
    return Reading(f"base {value}", f"--base {value}", lambda: value)


def failing(error):
    def read():
        raise error

    return Reading("", "", read)


def test_readings_that_agree_are_one():
    assert only_reading(FILE, [giving(2), failing(FILE.error(1, "no")), giving(2)]) == 2


def test_readings_that_disagree_are_each_named():
    with pytest.raises(InputError, match=r"f: .* base 2 \(--base 2\) or as base 3 \(--base 3\)$"):
        only_reading(FILE, [giving(2), giving(3), giving(2)])


def test_the_reason_is_that_of_the_reader_that_came_nearest():
    errors = [Unlike("other"), FILE.error(None, "whole"), FILE.error(3, "far"), FILE.error(2, "no")]
    with pytest.raises(InputError, match="line 3: far"):
        only_reading(FILE, map(failing, errors))
    with pytest.raises(InputError, match="whole"):
        only_reading(FILE, map(failing, errors[:2]))
