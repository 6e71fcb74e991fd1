"""Writes requests as bytes.

Protobuf messages merge when they are joined. So a case or a key is encoded once, and any request
that holds it, on any attempt, is a concatenation.
"""

from collections.abc import Callable

from google.protobuf.message import Message


def _varint(number: int) -> bytes:
    if number < 0x80:
        return bytes((number,))
    return bytes((number & 0x7F | 0x80,)) + _varint(number >> 7)


def field(message: type[Message], name: str) -> Callable[[bytes], bytes]:
    """The writer of a field that holds text, bytes or a message."""
    tag = _varint(message.DESCRIPTOR.fields_by_name[name].number << 3 | 2)
    heads = [tag + _varint(size) for size in range(512)]

    def write(value: bytes) -> bytes:
        size = len(value)
        return (heads[size] if size < 512 else tag + _varint(size)) + value

    return write
