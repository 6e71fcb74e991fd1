"""Python values as JSON, and JSON objects taken apart, without changing any number."""

import json
import re
from collections import deque
from collections.abc import Mapping
from typing import SupportsIndex

import orjson

_SKIPPER = json.JSONDecoder(parse_int=len, parse_float=len)
_MARK = re.compile(r"[ \t\r\n]*([{}:,])[ \t\r\n]*")


def dumps(value: object) -> bytes:
    """Raises ValueError for what JSON cannot hold, such as a list that contains itself."""
    try:
        return orjson.dumps(value, _plain)
    except TypeError:
        pass  # orjson stops at integers over 64 bits, and at keys that are not text.
    try:
        return json.dumps(value, default=_plain, separators=(",", ":")).encode()
    except Exception as error:  # `_plain` runs the value's own code.
        raise ValueError(error) from None


def _plain(value: object) -> object:
    """What stands for a value that is not JSON. The worker's error then quotes an unknown type."""
    if tolist := getattr(value, "tolist", None):
        return tolist()
    if isinstance(value, tuple | deque):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, SupportsIndex):
        return value.__index__()
    return f"<{type(value).__name__}>"


def members(text: str) -> dict[str, str]:
    """The keys of one JSON object, each with its value as it is spelled. Raises ValueError."""

    def mark(at: int, allowed: str) -> tuple[str, int]:
        match = _MARK.match(text, at)
        if not match or match[1] not in allowed:
            raise ValueError(f"invalid JSON at column {at + 1}")
        return match[1], match.end()

    found: dict[str, str] = {}
    last, at = mark(0, "{")
    if text.startswith("}", at):
        last, at = mark(at, "}")
    while last != "}":
        try:
            key, at = _SKIPPER.raw_decode(text, at)
            _, start = mark(at, ":")
            _, at = _SKIPPER.raw_decode(text, start)
        except RecursionError:
            raise ValueError("the JSON is nested too deeply") from None
        if not isinstance(key, str) or key in found:
            raise ValueError(f"the key {key!r:.80} is repeated, or is not text")
        found[key] = text[start:at]
        last, at = mark(at, ",}")
    if at < len(text):
        raise ValueError(f"invalid JSON at column {at + 1}")
    return found
