"""A contestant's output, as an `Output` message. No value fails here: the worker judges it."""

import json
from contextlib import suppress
from dataclasses import dataclass

from . import _json
from ._wire import field
from .v1.case_pb2 import Output

_MAX_REASON = 400
_raw = field(Output, "raw")
_failure = field(Output, "failure")
_OVERSIZED = Output(oversized=True).SerializeToString()


@dataclass(frozen=True, slots=True)
class Failure:
    """Stands for the output of a run that failed: a word such as `time_limit`, or an exit code."""

    reason: str | int


def encode(output: object, max_bytes: int) -> bytes:
    if isinstance(output, bytes | bytearray | memoryview):
        printed = bytes(output)
    elif isinstance(output, str):
        printed = output.encode(errors="surrogatepass")
    elif output is None:
        return b""
    elif isinstance(output, Failure):
        return _failure(str(output.reason)[:_MAX_REASON].encode(errors="replace"))
    elif isinstance(output, dict) and isinstance(output.get("failure"), str | int):
        return encode(Failure(output["failure"]), max_bytes)
    else:
        try:
            printed = _json.dumps(output)
        except ValueError:
            printed = f"<unprintable-{type(output).__name__}>".encode()
    return _raw(printed) if len(printed) <= max_bytes else _OVERSIZED


def from_json(spelled: str) -> object:
    """The output that a JSON value stands for. Numbers and rows stay text, and so stay exact."""
    with suppress(ValueError):
        if spelled.startswith(('"', "n", "{")):
            return json.loads(spelled)
    return spelled
