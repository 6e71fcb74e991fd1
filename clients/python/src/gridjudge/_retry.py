"""When to try again, and when to give up. The rule is under "Retries" in docs/clients.md."""

import logging
import random
import time
from typing import Any

from grpc import StatusCode

from ._effects import Bell, Steps, Wait
from ._errors import Error, RefusedError, SetupError, UnavailableError

_log = logging.getLogger("gridjudge")
# The caller's seeded generator is not ours to draw on.
_random = random.SystemRandom()

_FIRST_WAIT = 0.1
_LONGEST_WAIT = 3.0
# A silence uses up the retries that would have taken as long as the default timeout.
_SILENCE_COST = 10
# Up to this many retries are over within a second, and are not worth a word.
_QUIET_RETRIES = 3
_BETWEEN_NOTICES = 15.0
_CUT = {StatusCode.CANCELLED, StatusCode.INTERNAL, StatusCode.UNKNOWN}
_LOST = {*_CUT, StatusCode.UNAVAILABLE, StatusCode.ABORTED, StatusCode.DEADLINE_EXCEEDED}


class Lost(Exception):
    """An attempt ended in a way that another one may not."""

    def __init__(self, code: StatusCode, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.is_cut = code in _CUT


def classify(error: Any) -> Lost | Error:
    """What a `grpc.RpcError` means."""
    code = error.code()
    message = error.details() or code.name.lower()
    if code in _LOST:
        return Lost(code, message)
    if code == StatusCode.UNAUTHENTICATED:
        message += "; give the worker's token as token or token_file, or in GRIDJUDGE_TOKEN"
    elif code == StatusCode.UNIMPLEMENTED:
        return SetupError(
            f"the server is not a worker, or is an older one; check the port ({message})"
        )
    return RefusedError(code.name.lower(), message)


class Backoff:
    """Counts the failures in a row of one call."""

    def __init__(self, address: object, retries: int) -> None:
        self._address = address
        self._retries = retries
        self._next_notice = 0.0
        self.reset()

    def reset(self) -> None:
        """Progress was made, so earlier failures no longer count."""
        self.attempts = self._used = self._cuts = 0

    def after(self, lost: Lost) -> Steps[None]:
        """Waits until the next attempt, or raises if this was the last."""
        self.attempts += 1
        self._cuts += lost.is_cut
        if self._used >= self._retries:
            raise UnavailableError(self._explain(lost)) from None
        self._used += _SILENCE_COST if lost.code == StatusCode.DEADLINE_EXCEEDED else 1
        if self._used > _QUIET_RETRIES and time.monotonic() >= self._next_notice:
            self._next_notice = time.monotonic() + _BETWEEN_NOTICES
            _log.warning("waiting for a worker at %s: %s", self._address, lost)
        wait = min(_FIRST_WAIT * 2 ** min(self.attempts - 1, 16), _LONGEST_WAIT)
        # Callers who failed together should not return together.
        yield Wait(Bell(), wait * _random.uniform(0.75, 1))

    def _explain(self, lost: Lost) -> str:
        advice = "check the address, and that `gridjudge serve` is running"
        if 1 < self.attempts == self._cuts:
            advice = (
                "each was cut off, so a proxy may limit the size of a stream, "
                "as nginx does unless client_max_body_size is 0"
            )
        attempts = f"{self.attempts} attempt{'s' * (self.attempts != 1)}"
        return f"no worker answered at {self._address} in {attempts} ({lost}); {advice}"
