#!/usr/bin/env python3
"""Runs gridjudge and the C++ peer side by side on the same bytes.

Each workload runs in three forms: `typed` and `json` cases over gRPC on loopback,
and `eval` on a file. Half the JSON lines are compact, and half are spaced as Python
writes them. The answers must agree. The figure is the whole process's CPU time per
case, so the driver's own cost on a shared machine does not count.

Needs: apt-get install libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc pkg-config
       apt-get install libsimdjson-dev
       pip install grpcio grpcio-tools
"""

import argparse
import contextlib
import ctypes
import functools
import hashlib
import importlib
import json
import pickle
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import grpc

sys.dont_write_bytecode = True
import workloads  # noqa: E402

HERE = Path(__file__).resolve().parent
PROTO = HERE.parent.parent / "proto"
MESSAGE_BYTES = 256 << 10
STREAMS = 2
ROUNDS = 9
ROUND_SECONDS = 0.3
FORMS = ("typed", "json", "eval")


def build() -> Path:
    """Compiles the peer and the Python messages once per version of their sources."""
    schema = sorted(PROTO.rglob("*.proto"))
    sources = b"".join(
        path.read_bytes() for path in (*schema, HERE / "peer.cc", HERE / "workloads.py")
    )
    cache = PROTO.parent / "target" / "peer" / hashlib.sha256(sources).hexdigest()[:12]
    if not (cache / "peer").exists():
        cache.mkdir(parents=True, exist_ok=True)
        script = """
            "$1" -m grpc_tools.protoc -I"$2" --python_out=. "$2"/gridjudge/v1/*.proto
            /usr/bin/protoc -I"$2" --cpp_out=. --grpc_out=. \
                --plugin=protoc-gen-grpc=/usr/bin/grpc_cpp_plugin "$2"/gridjudge/v1/*.proto
            g++ -std=c++17 -O3 -march=native -DNDEBUG -flto=auto -I. "$3" gridjudge/v1/*.cc \
                $(pkg-config --libs grpc++ protobuf) -lsimdjson -o peer
        """
        subprocess.run(
            ["bash", "-ec", script, "build", sys.executable, PROTO, HERE / "peer.cc"],
            cwd=cache,
            check=True,
        )
    return cache


def typed(pb: Any, case: workloads.Case) -> Any:
    if "board" in case:
        rows = case["board"]
        board = pb.Board(rows=len(rows), columns=len(rows[0]), cells=sum(rows, []))
        ids, arrows = zip(*case["commands"])
        return pb.TestCase(
            id=case["id"], apps=pb.AppsInput(board=board, app_ids=ids, arrows=arrows)
        )
    if "queries" in case:
        directions, distances = zip(*case["queries"])
        grid = {key: case[key] for key in "nmxy"}
        return pb.TestCase(
            id=case["id"], ball=pb.BallInput(**grid, directions=directions, distances=distances)
        )
    xs, ys, kinds, actions = zip(*case["build_frame"])
    return pb.TestCase(
        id=case["id"], frame=pb.FrameInput(n=case["n"], xs=xs, ys=ys, kinds=kinds, actions=actions)
    )


@functools.cache
def lines(cache: Path, name: str, seed: int) -> list[str]:
    path = cache / f"{name}-{seed}.jsonl"
    if not path.exists():
        separators = [(",", ":"), (", ", ": "), (", ", ": "), (",", ":"), (",", ":"), (", ", ": ")]
        cases = enumerate(workloads.generate(name, seed))
        path.write_text(
            "".join(json.dumps(case, separators=separators[i % 6]) + "\n" for i, case in cases)
        )
    return path.read_text().splitlines()


def requests(pb: Any, cache: Path, name: str, seed: int, form: str) -> list[bytes]:
    """The workload as serialized requests of about MESSAGE_BYTES each."""
    path = cache / f"{name}-{seed}-{form}.pickle"
    if not path.exists():
        messages = [bytearray()]
        for line in lines(cache, name, seed):
            if len(messages[-1]) >= MESSAGE_BYTES:
                messages.append(bytearray())
            case = typed(pb, json.loads(line)) if form == "typed" else pb.TestCase(json=line)
            messages[-1] += pb.EvaluateRequest(cases=[case]).SerializeToString()
        path.write_bytes(pickle.dumps([bytes(message) for message in messages]))
    return list(pickle.loads(path.read_bytes()))


class Server:
    def __init__(self, pid: int, address: str) -> None:
        channel = grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)])
        grpc.channel_ready_future(channel).result(timeout=10)
        self._call: grpc.StreamStreamMultiCallable[bytes, bytes] = channel.stream_stream(
            "/gridjudge.v1.JudgeService/Evaluate"
        )
        self._clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(self._clock))

    def evaluate(self, messages: list[bytes]) -> list[bytes]:
        return list(self._call(iter(messages), timeout=120))

    def time(self, pb: Any, messages: list[bytes], cases: int) -> tuple[float, float]:
        """Server CPU seconds and wall seconds for STREAMS concurrent passes."""
        cpu, wall = time.clock_gettime(self._clock.value), time.perf_counter()
        with ThreadPoolExecutor(STREAMS) as pool:
            for responses in pool.map(self.evaluate, [messages] * STREAMS):
                summary = pb.EvaluateResponse.FromString(responses[-1]).summary
                if (summary.cases, summary.errors) != (cases, 0):
                    sys.exit(f"sent {cases} valid cases, but the summary says: {summary}")
        return time.clock_gettime(self._clock.value) - cpu, time.perf_counter() - wall


@contextlib.contextmanager
def serve(command: list[str]) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    log = tempfile.TemporaryFile()
    process = subprocess.Popen([*command, address], stdout=log, stderr=log)
    try:
        yield Server(process.pid, address)
    except (grpc.RpcError, grpc.FutureTimeoutError):
        log.seek(0)
        sys.stderr.buffer.write(log.read()[-2000:])
        raise
    finally:
        process.kill()
        process.wait()


# Per case and per round: the peer's CPU and wall seconds, then ours.
Rounds = list[list[float]]


def over_grpc(pb: Any, peer: Server, ours: Server, messages: list[bytes]) -> Rounds:
    expected, actual = (
        [
            (r.id, r.answer)
            for r in pb.EvaluateResponse.FromString(b"".join(server.evaluate(messages))).results
        ]
        for server in (peer, ours)
    )
    if actual != expected:
        sys.exit("the answers differ")
    repeats = max(1, round(ROUND_SECONDS / peer.time(pb, messages, len(expected))[1]))
    cases = len(expected) * repeats
    work = (pb, messages * repeats, cases)
    return [
        [t / cases / STREAMS for t in (*peer.time(*work), *ours.time(*work))] for _ in range(ROUNDS)
    ]


def on_a_file(programs: list[str], cases: list[str]) -> Rounds:
    def run(program: str) -> tuple[float, float]:
        cpu, wall = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        subprocess.run(
            [program, "eval", file.name],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        return sum(
            resource.getrusage(resource.RUSAGE_CHILDREN)[:2]
        ) - cpu, time.perf_counter() - wall

    with tempfile.NamedTemporaryFile("w") as file:
        print(*cases, sep="\n", file=file, flush=True)
        if (
            len(
                {
                    subprocess.run([p, "eval", file.name], capture_output=True).stdout
                    for p in programs
                }
            )
            != 1
        ):
            sys.exit("the answers differ")
        repeats = max(1, round(2 * ROUND_SECONDS / run(programs[0])[1]))
        print(*cases * (repeats - 1), sep="\n", end="\n" * (repeats > 1), file=file, flush=True)
        return [
            [t / len(cases) / repeats for program in programs for t in run(program)]
            for _ in range(ROUNDS)
        ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "binary",
        nargs="?",
        help="a release build of gridjudge; without it, the peer runs against itself",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=workloads.WORKLOADS, action="append")
    parser.add_argument("--form", choices=FORMS, action="append")
    parser.add_argument(
        "--at-least", type=float, default=0, help="exit 1 if any CPU ratio is lower"
    )
    args = parser.parse_args()

    cache = build()
    sys.path.insert(0, str(cache))
    pb = SimpleNamespace()
    for part in ("apps", "ball", "frame", "case", "judge"):
        vars(pb).update(vars(importlib.import_module(f"gridjudge.v1.{part}_pb2")))

    peer_command = [str(cache / "peer"), "serve"]
    our_command = [args.binary, "serve", "--listen"] if args.binary else peer_command
    ratios = {}
    print(f"{'us per case':18}{'peer CPU':>11}{'our CPU':>11}{'CPU ratio':>11}{'wall ratio':>12}")
    with serve(peer_command) as peer, serve(our_command) as ours:
        for form in args.form or FORMS:
            for name in args.only or workloads.WORKLOADS:
                if form == "eval":
                    rounds = on_a_file(
                        [peer_command[0], our_command[0]], lines(cache, name, args.seed)
                    )
                else:
                    rounds = over_grpc(pb, peer, ours, requests(pb, cache, name, args.seed, form))
                peer_cpu, our_cpu = (statistics.median(r[i] for r in rounds) * 1e6 for i in (0, 2))
                cpu, wall = (statistics.median(r[i] / r[i + 2] for r in rounds) for i in (0, 1))
                ratios[f"{form} {name}"] = cpu
                print(
                    f"{form:6}{name:12}{peer_cpu:11.2f}{our_cpu:11.2f}{cpu:10.2f}x{wall:11.2f}x",
                    flush=True,
                )
    worst = min(ratios, key=ratios.__getitem__)
    print(f"peer CPU / our CPU: {ratios[worst]:.2f}x ({worst}) to {max(ratios.values()):.2f}x")
    return int(ratios[worst] < args.at_least)


if __name__ == "__main__":
    sys.exit(main())
