"""One attempt at a streaming call. A thread reads its responses, so that waiting can time out."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

import grpc

from ._effects import Bell, Steps, Wait
from ._errors import SetupError
from ._link import SERVICE, Link
from ._retry import Lost, classify

_HEARTBEATS = ("gridjudge-heartbeats", "1")
# With the limit on a response, this bounds what a slow caller leaves in memory.
_READ_AHEAD_BYTES = 8 << 20
# The summary only confirms what has come, so it is not worth a long wait.
_CLOSING = 5.0


class Stream:
    """Cancels its call on leaving a `with` block.

    At exit, Python stops threads even if they hold the call's lock, so cancelling or freeing the
    call could then hang. That is why the reader owns the call, and frees it as soon as it ends.
    """

    def __init__(self, link: Link, method: str, requests: Iterator[bytes], bell: Bell) -> None:
        self._link, self._bell, self._pid = link, bell, os.getpid()
        self._responses: deque[bytes] = deque()
        self._read = self._taken = 0
        self._room = Bell()
        self._ending: Exception | None = None
        self._is_left = False
        self._last_sign = 0.0
        self._due_since: float | None = None
        self._channel = link.channel()
        start: Any = self._channel.stream_stream(SERVICE + method)
        self._call: Any = start(requests, metadata=(*link.metadata, _HEARTBEATS))
        threading.Thread(target=self._receive, name="gridjudge-reader", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._pid != os.getpid() or sys.is_finalizing():
            return
        self._is_left = True
        if (call := self._call) is not None:
            call.cancel()
        self._room.ring()
        if isinstance(error, Lost):
            self._link.leave(self._channel)

    def response(self, patience: float | None = None) -> Steps[bytes]:
        """The next response, which is due. Raises `Lost` or an `Error` if there is none."""
        while (response := (yield from self.poll(True, patience))) is None:
            pass
        return response

    def finish(self) -> Steps[list[bytes]]:
        """The responses after the last reply. Losing the worker now is no fault."""
        responses = []
        with suppress(Lost):
            while True:
                responses.append((yield from self.response(min(_CLOSING, self._link.timeout))))
        return responses

    def poll(self, is_due: bool, patience: float | None = None) -> Steps[bytes | None]:
        """The next response, or None once the bell has rung, for whatever reason."""
        if self._pid != os.getpid():
            raise SetupError("this call began before the fork; start a new one in this process")
        ending = self._ending  # Read first: it is set after the last response.
        if self._responses:
            response = self._responses.popleft()
            self._taken += len(response)
            self._room.ring()
            self._due_since = None
            return response
        if ending:
            raise ending
        if not is_due:
            yield Wait(self._bell)
            return None
        patience, now = patience or self._link.timeout, time.monotonic()
        self._due_since = self._due_since or now
        left = max(self._due_since, self._last_sign) + patience - now
        if left <= 0:
            raise Lost(grpc.StatusCode.DEADLINE_EXCEEDED, f"nothing came for {patience:g} s")
        yield Wait(self._bell, left)
        return None

    def _receive(self) -> None:
        try:
            for response in self._call:
                self._last_sign = time.monotonic()
                if response:
                    self._read += len(response)
                    self._responses.append(response)
                    self._bell.ring()
                while self._read - self._taken > _READ_AHEAD_BYTES and not self._is_left:
                    self._room.wait()
            self._ending = Lost(grpc.StatusCode.UNAVAILABLE, "the stream ended too early")
        except grpc.RpcError as error:
            self._ending = classify(error.with_traceback(None))  # The call raises itself.
        except Exception as error:  # gRPC raises ValueError once the channel is closed.
            self._ending = Lost(grpc.StatusCode.CANCELLED, str(error))
        self._call = None
        self._bell.ring()
