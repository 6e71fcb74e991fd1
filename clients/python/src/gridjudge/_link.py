"""A client's way to its worker: the channel, and unary calls with their retries."""

import os
from functools import partial
from weakref import WeakSet

import grpc

from . import _mistakes, _settings
from ._effects import Blocking, Steps, Unary
from ._errors import SetupError
from ._packing import Packer
from ._replies import parse
from ._retry import Backoff, Lost, classify
from .v1.judge_pb2 import DescribeResponse

SERVICE = "/gridjudge.v1.JudgeService/"
_ATTEMPTS_AT_A_MISSING_HOST = 3
_PROXY_VARIABLES = ("grpc_proxy", "https_proxy", "http_proxy")

# Channels from before a fork. They are never closed or freed here: the parent is using them.
_inherited: list[grpc.Channel] = []


class Link:
    """Safe to share among threads. It has no lock, which a fork could leave held."""

    def __init__(
        self,
        address: _settings.Address,
        token: str | None,
        tls: _settings.Tls | None,
        retries: int,
        timeout: float,
    ) -> None:
        self.timeout = timeout
        self.metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self._address, self._tls, self._retries = address, tls, retries
        self._pid = os.getpid()
        self._channel: grpc.Channel | None = None
        self._channels: WeakSet[grpc.Channel] = WeakSet()
        self._packer: Packer | None = None
        self._was_reached = False
        self._is_closed = False

    def backoff(self) -> Backoff:
        return Backoff(self._address, self._retries)

    def channel(self) -> grpc.Channel:
        self.check_open()
        self._notice_fork()
        if (channel := self._channel) is None:
            channel = self._channel = self._dial()
            self._channels.add(channel)
        return channel

    def leave(self, channel: grpc.Channel) -> None:
        """Makes later attempts use a new connection. This one closes when its last call ends."""
        self.check_open()
        if self._channel is channel:
            self._channel = None

    def check_open(self) -> None:
        if self._is_closed:
            raise SetupError("the client is closed; finish its calls inside the `with` block")

    def close(self) -> None:
        self._is_closed = True
        self._notice_fork()
        for channel in list(self._channels):
            channel.close()

    def packer(self) -> Steps[Packer]:
        """Asks for the worker's limits, once."""
        if self._packer is None:
            response = yield from self.unary("Describe", b"")
            self._packer = Packer(parse(DescribeResponse, response).limits)
        return self._packer

    def unary(self, method: str, request: bytes) -> Steps[bytes]:
        backoff = self.backoff()
        while True:
            channel = self.channel()
            call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(SERVICE + method)
            outcome = yield Unary(call, request, self.timeout, self.metadata)
            if isinstance(outcome, bytes):
                self._was_reached = True
                return outcome
            lost = classify(outcome)
            if not isinstance(lost, Lost):
                raise lost
            self.leave(channel)
            if not self._was_reached and lost.code == grpc.StatusCode.UNAVAILABLE:
                yield from self._rule_out_mistakes(backoff.attempts + 1)
            yield from backoff.after(lost)

    def _rule_out_mistakes(self, attempts: int) -> Steps[None]:
        address = self._address
        may_use_proxy = not address.is_loopback and any(map(os.environ.get, _PROXY_VARIABLES))
        if may_use_proxy or attempts > _ATTEMPTS_AT_A_MISSING_HOST:
            return
        advice = yield Blocking(partial(_mistakes.advice, address, self._tls))
        if not advice and attempts == _ATTEMPTS_AT_A_MISSING_HOST:
            is_missing = yield Blocking(partial(_mistakes.is_no_such_host, address))
            advice = is_missing and "no such host answers; check the address"
        if advice:
            raise SetupError(f"cannot use {address}: {advice}")

    def _notice_fork(self) -> None:
        if self._pid != os.getpid():
            _inherited.extend(self._channels)
            self._channel, self._channels, self._pid = None, WeakSet(), os.getpid()

    def _dial(self) -> grpc.Channel:
        options = [
            # Otherwise a new channel shares the connection of a lost one, or of a parent process.
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.enable_http_proxy", int(not self._address.is_loopback)),
            ("grpc.enable_retries", 0),
        ]
        target = f"dns:///{self._address}"
        if tls := self._tls:
            credentials = grpc.ssl_channel_credentials(tls.roots, tls.key, tls.chain)
            return grpc.secure_channel(target, credentials, options)
        return grpc.insecure_channel(target, options)
