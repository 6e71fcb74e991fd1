"""The caller's CPU time: this package against a bare loop of grpcio and orjson.

Usage: python benchmark.py ADDRESS [ROUNDS]
"""

import gc
import runpy
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import grpc
import orjson

import gridjudge
from gridjudge.v1.judge_pb2 import EvaluateRequest, EvaluateResponse

Cases = list[dict[str, Any]]
WORKLOADS = runpy.run_path(str(Path(__file__).resolve().parents[2] / "benches/peer/workloads.py"))


def bare(channel: grpc.Channel, cases: Cases) -> Iterator[object]:
    def requests() -> Iterator[EvaluateRequest]:
        request, size = EvaluateRequest(), 0
        for case in cases:
            line: Any = orjson.dumps(case)
            request.cases.add(json=line)
            size += len(line)
            if size >= 256 << 10:
                yield request
                request, size = EvaluateRequest(), 0
        yield request

    evaluate = channel.stream_stream(
        "/gridjudge.v1.JudgeService/Evaluate",
        EvaluateRequest.SerializeToString,
        EvaluateResponse.FromString,
    )
    for response in evaluate(requests()):
        for result in response.results:
            answer = orjson.loads(result.answer.json)
            yield int(answer) if isinstance(answer, str) else answer


def package(judge: gridjudge.Client, cases: Cases) -> Iterator[object]:
    for result in judge.evaluate(cases):
        yield result.answer


def cpu_ms(answers: Callable[[], Iterator[object]]) -> float:
    start = time.process_time()
    for _ in answers():
        pass
    return (time.process_time() - start) * 1e3


def main(address: str, rounds: str = "21") -> None:
    print("| Workload | Cases | Bare loop, ms | Package, ms | Ratio |\n|---|---|---|---|---|")
    with gridjudge.Client(address) as judge, grpc.insecure_channel(address) as channel:
        for name in WORKLOADS["WORKLOADS"]:
            cases = WORKLOADS["generate"](name, 1)
            gc.freeze()  # Neither side should pay for a collector that walks the inputs.
            sides = partial(bare, channel, cases), partial(package, judge, cases)
            if list(sides[0]()) != list(sides[1]()):
                sys.exit(f"{name}: the answers differ")
            times = [[cpu_ms(side) for side in sides] for _ in range(int(rounds))]
            theirs, ours = map(statistics.median, zip(*times, strict=True))
            print(f"| {name} | {len(cases)} | {theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
