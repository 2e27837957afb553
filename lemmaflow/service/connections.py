"""A connection that is dropped when its client stalls. uvicorn times only the pause between two requests."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

_MOST_REQUESTS = 1000  # further ones get status 503
_SECONDS_TO_STALL = 7
_BYTES_OF_PROGRESS = 1000  # or a byte now and then would keep a connection for ever


class WatchedConnection(H11Protocol):
    _received = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._drop_if_stalled(None)

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        self.limit_concurrency = 0 if len(self.tasks) >= _MOST_REQUESTS else None  # uvicorn's own counts idle clients
        super().data_received(data)

    def _drop_if_stalled(self, earlier: object) -> None:
        if self not in self.connections:
            return
        is_our_turn = self.cycle and not self.cycle.more_body and not self.cycle.response_started
        progress = self.cycle, is_our_turn, self._received // _BYTES_OF_PROGRESS, self.transport.get_write_buffer_size()
        if is_our_turn or progress != earlier:
            self.loop.call_later(_SECONDS_TO_STALL, self._drop_if_stalled, progress)
        else:
            self.transport.abort()
