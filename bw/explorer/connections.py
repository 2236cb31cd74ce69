"""Keeps idle connections from using up the files that the process may open."""

import asyncio
import resource
from typing import ClassVar

from uvicorn.protocols.http.h11_impl import H11Protocol

_ENOUGH_FILES = 2**14


def _file_limit() -> int:
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return _ENOUGH_FILES if limit == resource.RLIM_INFINITY else min(limit, _ENOUGH_FILES)


MAX_CONNECTIONS = _file_limit() // 2
# asyncio accepts about four such batches before any connection is closed to make room for them.
ACCEPTED_AT_ONCE = max(_file_limit() // 16, 1)


class Connection(H11Protocol):
    """When there are too many, the quietest connection that is owed no answer is closed."""

    _quietest_first: ClassVar[dict["Connection", None]] = {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._quietest_first[self] = None
        if len(self._quietest_first) > MAX_CONNECTIONS:
            idle = next(each for each in self._quietest_first if not each._is_owed_an_answer())
            del self._quietest_first[idle]
            idle.transport.abort()

    def data_received(self, data: bytes) -> None:
        self._quietest_first.pop(self, None)
        self._quietest_first[self] = None
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._quietest_first.pop(self, None)
        super().connection_lost(exc)

    def _is_owed_an_answer(self) -> bool:
        return bool(self.cycle) and not (self.cycle.more_body or self.cycle.response_complete)
