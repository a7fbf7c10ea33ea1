import os
import time
from itertools import count, islice

import pytest

import dancing
from dancing.search.mapping import ordered_map
from dancing.search.settings import Settings


class Squares:
    def __init__(self, grave=None):
        self.grave = grave

    def start_up(self):
        pass

    def serve(self, number, hurried):
        time.sleep(number % 3 / 500)
        if number == 7 and self.grave and not self.grave.exists():
            self.grave.touch()
            os._exit(9)
        return number**2


@pytest.mark.parametrize("workers", [0, 3])
def test_replies_are_ordered_and_lazy(workers):
    requests = count()
    replies = ordered_map(Squares(), requests, Settings(workers=workers))
    assert list(islice(replies, 40)) == [k**2 for k in range(40)]
    replies.close()
    assert next(requests) < 60


def test_a_request_outlives_its_worker(tmp_path):
    replies = ordered_map(Squares(tmp_path / "grave"), range(12), Settings(workers=2))
    assert list(replies) == [k**2 for k in range(12)]
    assert (tmp_path / "grave").exists()


def test_a_bad_request_is_reported_after_the_replies_before_it():
    def requests():
        yield from range(3)
        raise dancing.InputError("line 4")

    replies = ordered_map(Squares(), requests(), Settings(workers=2))
    assert list(islice(replies, 3)) == [0, 1, 4]
    with pytest.raises(dancing.InputError, match="line 4"):
        next(replies)


def test_a_deadline_ends_it():
    with pytest.raises(TimeoutError):
        list(ordered_map(Squares(), count(), Settings(), time.monotonic() + 0.02))
