"""The steps of a call that have to wait, each in a blocking form and in an asyncio form.

A call is a generator that yields these and gets their values back. A streaming call also yields
iterators of its next replies. Those are lazy: answers that are read one at a time, and then
dropped, spare the garbage collector.
"""

import asyncio
import threading
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, TypeVar

import grpc

T = TypeVar("T")


class Effect(Protocol):
    def perform(self) -> Any: ...
    async def perform_async(self) -> Any: ...


Steps = Generator[Effect, Any, T]
Replies = Generator[Effect | Iterator[T], Any, None]
Source = Iterable[T] | AsyncIterable[T]


def run(steps: Steps[T]) -> T:
    with closing(steps):
        value = None
        while True:
            try:
                effect = steps.send(value)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            value = effect.perform()


async def run_async(steps: Steps[T]) -> T:
    with closing(steps):
        value = None
        while True:
            try:
                effect = steps.send(value)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            value = await effect.perform_async()


def iterate(steps: Replies[T]) -> Generator[T, None, None]:
    with closing(steps):
        value = None
        while (step := _advance(steps, value)) is not None:
            if isinstance(step, Iterator):
                value = None
                yield from step
            else:
                value = step.perform()


async def iterate_async(steps: Replies[T]) -> AsyncGenerator[T, None]:
    with closing(steps):
        value = None
        while (step := _advance(steps, value)) is not None:
            if isinstance(step, Iterator):
                value = None
                for reply in step:
                    yield reply
                await asyncio.sleep(0)  # Replies that are always ready must not starve other tasks.
            else:
                value = await step.perform_async()


def collect(steps: Replies[T]) -> Steps[list[T]]:
    with closing(steps):
        value, replies = None, list[T]()
        while (step := _advance(steps, value)) is not None:
            if isinstance(step, Iterator):
                value = None
                replies += step
            else:
                value = yield step
        return replies


def _advance(steps: Replies[T], value: object) -> Effect | Iterator[T] | None:
    try:
        return steps.send(value)
    except StopIteration:
        return None


class Bell:
    """Wakes one waiting thread or task, from any thread. A ring with no waiter is remembered."""

    def __init__(self) -> None:
        self._rung = threading.Event()
        self._wake: Callable[[], object] | None = None

    def ring(self) -> None:
        self._rung.set()
        if wake := self._wake:
            with suppress(RuntimeError):  # The loop has closed.
                wake()

    def wait(self, seconds: float | None = None) -> None:
        self._rung.wait(seconds)
        self._rung.clear()

    async def wait_async(self, seconds: float | None = None) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake = lambda: loop.call_soon_threadsafe(woken.set)
        try:
            if not self._rung.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await woken.wait()
        finally:
            self._wake = None
            self._rung.clear()


@dataclass
class Wait:
    """Waits for the bell, but no longer than `seconds`."""

    bell: Bell
    seconds: float | None = None

    def perform(self) -> None:
        self.bell.wait(self.seconds)

    async def perform_async(self) -> None:
        await self.bell.wait_async(self.seconds)


@dataclass
class Blocking:
    """Gives the value of a function that ends soon by itself."""

    function: Callable[[], object]

    def perform(self) -> object:
        return self.function()

    async def perform_async(self) -> object:
        return await asyncio.to_thread(self.function)


@dataclass
class Unary:
    """Gives the response to one request, or the `grpc.RpcError`."""

    method: "grpc.UnaryUnaryMultiCallable[bytes, bytes]"
    request: bytes
    timeout: float
    metadata: tuple[tuple[str, str], ...]

    def perform(self) -> bytes | grpc.RpcError:
        try:
            return self.method(self.request, self.timeout, self.metadata)
        except grpc.RpcError as error:
            return error

    async def perform_async(self) -> bytes | grpc.RpcError:
        bell = Bell()
        try:
            call = self.method.future(self.request, self.timeout, self.metadata)
            call.add_done_callback(lambda _: bell.ring())
            try:
                await bell.wait_async()
            except BaseException:
                call.cancel()
                raise
            return call.result()
        except grpc.RpcError as error:
            return error


@dataclass
class Gather:
    """Gives the first items of a source, at most `most`, each encoded as it is drawn."""

    source: Source[Any]
    encode: Callable[[Any], bytes]
    most: int

    def perform(self) -> list[bytes]:
        return [self.encode(item) for item in islice(blocking(self.source), self.most)]

    async def perform_async(self) -> list[bytes]:
        if not isinstance(self.source, AsyncIterable):
            return await asyncio.to_thread(self.perform)
        items = []
        async for item in self.source:
            items.append(self.encode(item))
            if len(items) == self.most:
                break
        return items


def blocking(source: Source[T]) -> Iterable[T]:
    if isinstance(source, AsyncIterable) and not isinstance(source, Iterable):
        raise TypeError("an async iterable needs gridjudge.aio.Client")
    return source
