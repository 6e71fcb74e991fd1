"""What the three programs share: the connection, reading files, and reporting failure."""

import codecs
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import grpc
from gridjudge.v1.judge_pb2_grpc import JudgeServiceStub

# Far below the worker's limits on a request, and large enough that a message's cost vanishes.
CHUNK_BYTES = 256 * 1024
CHUNK_LINES = 1000

TOKEN = os.environ.get("GRIDJUDGE_TOKEN")
METADATA = (("authorization", f"Bearer {TOKEN}"),) if TOKEN else ()


@contextmanager
def connect() -> Iterator[JudgeServiceStub]:
    """Gives a stub, and turns a failure into one line and a non-zero exit."""
    address = os.environ.get("GRIDJUDGE_SERVER") or "127.0.0.1:50051"
    try:
        if ca := os.environ.get("GRIDJUDGE_TLS_CA"):
            credentials = grpc.ssl_channel_credentials(Path(ca).read_bytes())
            channel = grpc.secure_channel(address, credentials)
        else:
            channel = grpc.insecure_channel(address)
        with channel:
            yield JudgeServiceStub(channel)
        sys.stdout.flush()
    except grpc.RpcError as error:
        sys.exit(f"error: {error.code().name}: {error.details()}")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


class LineFile:
    """A JSON Lines file, read a chunk at a time as grpcio asks for the next request."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.count = 0
        self.error: OSError | ValueError | None = None

    def chunks(self) -> Iterator[list[str]]:
        chunk: list[str] = []
        size = 0
        try:
            with open(self.path, "rb") as file:
                for raw in file:
                    line = raw.removeprefix(codecs.BOM_UTF8).strip()
                    if not line:
                        continue
                    if chunk and (size + len(line) > CHUNK_BYTES or len(chunk) == CHUNK_LINES):
                        yield chunk
                        chunk, size = [], 0
                    chunk.append(line.decode())
                    size += len(line)
                    self.count += 1
        except (OSError, ValueError) as error:
            # Raising cancels the call; returning would end the batch as if it were complete.
            self.error = error
            raise
        if chunk:
            yield chunk

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Brings back a read error, which grpcio replaces with "Exception iterating requests!"."""
        try:
            yield
        except grpc.RpcError:
            if self.error:
                raise OSError(f"cannot read {self.path}: {self.error}") from self.error
            raise


def print_json(record: dict[str, object]) -> None:
    print(json.dumps(record, separators=(",", ":")))
