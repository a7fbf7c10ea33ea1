"""An ordered, lazy, parallel map over the same transports as a search."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import closing
from typing import Any

from dancing.search.settings import Settings
from dancing.search.transport import MOST_DEATHS, Service, hopeless, open_transport

_LEAD = 4  # requests for each worker that may be ahead of the caller


def ordered_map(
    service: Service, requests: Iterable[Any], settings: Settings, deadline: float | None = None
) -> Generator[Any, None, None]:
    """The service's reply to each request, in order. Neither may be None.

    A request whose worker dies is sent again. An exception from `requests` is raised after the
    replies that come before it, and TimeoutError once `time.monotonic()` passes `deadline`.
    """
    source = iter(requests)
    unanswered: dict[int, Any] = {}
    replies: dict[int, Any] = {}
    lost: list[int] = []
    deaths: Counter[int] = Counter()
    drawn = given = 0
    ending: Exception | None = None
    with closing(open_transport(service, settings)) as transport:
        while not ending or given < drawn:
            while transport.idle and lost:
                transport.submit(lost[-1], unanswered[lost.pop()])
            while transport.idle and not ending and drawn - given < _LEAD * transport.slots:
                try:
                    unanswered[drawn] = next(source)
                except Exception as error:
                    ending = error
                else:
                    transport.submit(drawn, unanswered[drawn])
                    drawn += 1
            if given in replies:
                yield replies.pop(given)
                given += 1
            elif ending and given == drawn:
                break
            elif deadline is not None and time.monotonic() >= deadline:
                raise TimeoutError
            elif outcome := transport.collect(0.05):
                ticket, reply, death = outcome
                if death is None:
                    replies[ticket] = reply
                    del unanswered[ticket]
                    continue
                lost.append(ticket)
                deaths[ticket] += 1
                if deaths[ticket] == MOST_DEATHS:
                    raise hopeless(death)
    if not isinstance(ending, StopIteration):
        raise ending
