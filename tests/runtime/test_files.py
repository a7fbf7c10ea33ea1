"""Replacing a file only when the new one is whole."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from dancing.runtime.files import replacing

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and named pipes")


@pytest.mark.parametrize("fault", [OSError, KeyboardInterrupt])
def test_a_fault_leaves_the_old_file_and_nothing_else(tmp_path, fault):
    (path := tmp_path / "file").write_bytes(b"old")
    with pytest.raises(fault), replacing(path) as file:
        file.write(b"half")
        raise fault
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_of_two_at_once_the_last_to_end_stays_whole(tmp_path):
    path = tmp_path / "file"
    with replacing(path) as last:
        last.write(b"last")
        with replacing(path) as first:
            first.write(b"the first")
        assert path.read_bytes() == b"the first"
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"last"]


@posix
def test_a_link_is_followed_and_the_mode_kept(tmp_path):
    (path := tmp_path / ("n" * 255)).write_bytes(b"old")
    path.chmod(0o640)
    (link := tmp_path / "link").symlink_to(path)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o640)


@posix
def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(path.read_bytes)
        with replacing(path) as file:
            file.write(b"through")
    assert heard.result() == b"through"
    assert path.is_fifo()
