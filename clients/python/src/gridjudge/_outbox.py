"""The items of a batch that have been drawn from the caller's source and have no reply yet."""

import asyncio
import contextvars
import threading
from collections import deque
from collections.abc import AsyncIterable, Callable, Iterable, Iterator
from typing import Any

from ._effects import Bell, Source, blocking
from ._errors import ProtocolError
from ._packing import Unfit

# Large enough to share among a worker's threads, small enough to be cheap to send again.
_CHUNK_BYTES = 256 << 10
_CHUNK_ITEMS = 2048
_WINDOW_BYTES = 8 << 20
WINDOW_ITEMS = 8192


class Parts:
    """An item that takes several requests of its own."""

    def __init__(self, requests: list[bytes]) -> None:
        self.requests = requests

    def __len__(self) -> int:
        return sum(map(len, self.requests))


Item = bytes | Parts


class Outbox:
    """A feeder adds items, gRPC's sending thread takes them, and the caller's side settles them.

    The feeder has its own thread or task, because a source may wait for a reply before it gives its
    next item. It pauses while the window is full. As an effect, the outbox starts its feeder.

    Each counter has one writer, so the feeder takes the lock only to wake the sender.
    """

    def __init__(
        self,
        source: Source[Any],
        encode: Callable[[Any], Item],
        blank: bytes,
        window: int = WINDOW_ITEMS,
    ) -> None:
        self.bell = Bell()
        """Rings when a reply becomes due, and when the source ends."""
        self.has_ended = False
        self.error: BaseException | None = None
        """What the source raised."""
        self.unfit: deque[tuple[int, Unfit]] = deque()
        """Items that cannot be sent, by index. `blank` goes instead, which keeps their place."""
        self.settled = 0
        self._source, self._encode, self._blank, self._window = source, encode, blank, window
        self._lock = threading.RLock()  # The garbage collector may `rewind` on any thread.
        self._sendable = threading.Condition(self._lock)
        self._room = Bell()
        self._unsent: deque[Item] = deque()
        self._sent: deque[Item] = deque()
        self._drawn = self._drawn_bytes = self._settled_bytes = self._attempt = 0
        self._is_stopped = self._is_sender_idle = False
        self._task: asyncio.Task[None] | None = None

    @property
    def is_due(self) -> bool:
        return self._drawn > self.settled

    @property
    def is_finished(self) -> bool:
        return self.has_ended and not self.is_due

    def perform(self) -> None:
        arguments = (self._feed, blocking(self._source))
        run = contextvars.copy_context().run
        threading.Thread(target=run, args=arguments, name="gridjudge-feeder", daemon=True).start()

    async def perform_async(self) -> None:
        if isinstance(self._source, AsyncIterable):
            self._task = asyncio.create_task(self._feed_async(self._source))
        else:
            self.perform()

    def stop(self) -> None:
        self._is_stopped = True
        self._room.ring()
        if self._task and not self._task.get_loop().is_closed():
            self._task.get_loop().call_soon_threadsafe(self._task.cancel)

    def requests(self, flags: bytes) -> Iterator[bytes]:
        """The requests of one attempt. They end with the source, or at the next `rewind`."""
        return self._requests(self._attempt, flags)

    def rewind(self) -> None:
        """Ends an attempt, whose call must be cancelled: its requests now end as if complete."""
        with self._lock:
            self._attempt += 1
            self._unsent.extendleft(reversed(self._sent))
            self._sent.clear()
            self._sendable.notify_all()

    def settle(self, count: int) -> None:
        """Forgets the oldest items, whose replies have come."""
        with self._lock:
            if count > len(self._sent):
                raise ProtocolError("the worker answers what has not been sent")
            self._settled_bytes += sum([len(self._sent.popleft()) for _ in range(count)])
            self.settled += count
        self._room.ring()

    def _feed(self, source: Iterable[Any]) -> None:
        try:
            for item in source:
                self._add(item)
                while self._must_pause():
                    self._room.wait()
                if self._is_stopped:
                    return
        except BaseException as error:
            self.error = error
        self._end()

    async def _feed_async(self, source: AsyncIterable[Any]) -> None:
        try:
            async for item in source:
                self._add(item)
                while self._must_pause():
                    await self._room.wait_async()
                if self._is_stopped:
                    return
        except BaseException as error:
            self.error = error
        self._end()

    def _add(self, value: Any) -> None:
        try:
            item = self._encode(value)
        except Unfit as unfit:
            self.unfit.append((self._drawn, unfit.with_traceback(None)))
            item = self._blank
        self._drawn_bytes += len(item)
        self._drawn += 1
        self._unsent.append(item)
        if self._is_sender_idle:
            with self._lock:
                self._is_sender_idle = False
                self._sendable.notify_all()
        if self._drawn == self.settled + 1:
            self.bell.ring()

    def _must_pause(self) -> bool:
        return (
            self._drawn - self.settled >= self._window
            or self._drawn_bytes - self._settled_bytes >= _WINDOW_BYTES
        ) and not self._is_stopped

    def _end(self) -> None:
        with self._lock:
            self.has_ended = True
            self._sendable.notify_all()
        self.bell.ring()

    def _requests(self, attempt: int, flags: bytes) -> Iterator[bytes]:
        while requests := self._take(attempt, flags):
            yield from requests

    def _take(self, attempt: int, flags: bytes) -> list[bytes]:
        """Whatever is ready, up to a chunk. It never waits for a chunk to fill."""
        unsent = self._unsent
        with self._lock:
            # After an error the stream stays open: closing it would say that the batch is complete.
            while attempt == self._attempt:
                self._is_sender_idle = True  # Before the look, so that no item slips in unnoticed.
                if unsent:
                    break
                if self.has_ended and self.error is None:
                    return []
                self._sendable.wait()
            if attempt != self._attempt:
                return []
            self._sent.append(first := unsent.popleft())
            if isinstance(first, Parts):
                return first.requests
            chunk, size = [first], len(first)
            while unsent and len(chunk) < _CHUNK_ITEMS:
                item = unsent[0]
                size += len(item)
                if size > _CHUNK_BYTES or isinstance(item, Parts):
                    break
                chunk.append(item)
                self._sent.append(unsent.popleft())
        return [b"".join(chunk) + flags]
