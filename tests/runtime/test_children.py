from multiprocessing import Pipe, connection

from dancing.runtime import children


def test_more_connections_can_be_awaited_than_the_system_takes_at_once(monkeypatch):
    def wait(group, timeout, usual=connection.wait):
        assert len(group) <= 3
        return usual(group, timeout)

    monkeypatch.setattr(children, "_MOST_HANDLES", 3)
    monkeypatch.setattr(connection, "wait", wait)
    ours, theirs = zip(*(Pipe() for _ in range(8)), strict=True)
    assert children.readable(ours, 0.01) == []
    theirs[1].send("done")
    theirs[7].close()
    assert children.readable(ours, 10) == [ours[1], ours[7]]


def test_more_pipes_than_windows_waits_for():
    ours, theirs = zip(*(Pipe() for _ in range(70)), strict=True)
    assert children.readable(ours, 0.01) == []
    theirs[-1].send("done")
    assert children.readable(ours, 10) == [ours[-1]]
