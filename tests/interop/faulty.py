"""A stand-in worker that ends each call as a script says."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event

import grpc
from gridjudge.v1.case_pb2 import Answer, CaseResult
from gridjudge.v1.judge_pb2 import EvaluateRequest, EvaluateResponse, Summary

HEARTBEAT_SECONDS = 0.2


@dataclass(frozen=True)
class Act:
    """What one call gets. By default that is every result, a true summary and status OK."""

    # Which of the call's cases get a result.
    answers: range | None = None
    status: grpc.StatusCode = grpc.StatusCode.OK
    # What to add to the summary's count, or None for no summary.
    miscount: int | None = 0
    # Sent before the results, if the caller asked for them.
    heartbeats: int = 0
    # Whether it sends nothing more after the results.
    freezes: bool = False


@dataclass(frozen=True)
class Call:
    peer: str
    ids: list[str]


@contextmanager
def serve_faulty(*script: Act) -> Iterator[tuple[str, list[Call]]]:
    """Gives its address and the calls it has had. The last act repeats. Every answer is `[]`."""
    calls: list[Call] = []

    def evaluate(
        requests: Iterator[EvaluateRequest], context: grpc.ServicerContext
    ) -> Iterator[EvaluateResponse]:
        ended = Event()
        context.add_callback(ended.set)
        ids = [json.loads(case.json)["id"] for request in requests for case in request.cases]
        act = script[min(len(calls), len(script) - 1)]
        calls.append(Call(context.peer(), ids))

        asked = any(key == "gridjudge-heartbeats" for key, _ in context.invocation_metadata())
        for _ in range(act.heartbeats):
            ended.wait(HEARTBEAT_SECONDS)
            if asked:
                yield EvaluateResponse()
        answer = Answer(json="[]")
        for i in range(len(ids)) if act.answers is None else act.answers:
            yield EvaluateResponse(results=[CaseResult(index=i, id=ids[i], answer=answer)])
        if act.freezes:
            ended.wait()
        if act.miscount is not None:
            yield EvaluateResponse(summary=Summary(cases=len(ids) + act.miscount))
        if act.status != grpc.StatusCode.OK:
            context.abort(act.status, "as the script says")

    handler: grpc.RpcMethodHandler[EvaluateRequest, EvaluateResponse]
    handler = grpc.stream_stream_rpc_method_handler(
        evaluate, EvaluateRequest.FromString, EvaluateResponse.SerializeToString
    )
    service = grpc.method_handlers_generic_handler(
        "gridjudge.v1.JudgeService", {"Evaluate": handler}
    )
    with ThreadPoolExecutor(1) as pool:
        server = grpc.server(pool, [service])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}", calls
        finally:
            server.stop(None).wait()
