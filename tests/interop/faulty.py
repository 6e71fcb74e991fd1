"""A stand-in worker that ends a call in the ways that the real one must not."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
from gridjudge.v1.case_pb2 import Answer, CaseResult
from gridjudge.v1.judge_pb2 import EvaluateRequest, EvaluateResponse, Summary


@contextmanager
def serve_faulty(results: int, summary: int | None, status: grpc.StatusCode) -> Iterator[str]:
    """Gives the address of a worker that answers any batch with these counts and this status."""

    def evaluate(
        requests: Iterator[EvaluateRequest], context: grpc.ServicerContext
    ) -> Iterator[EvaluateResponse]:
        for _ in requests:
            pass
        answer = Answer(json="[]")
        yield EvaluateResponse(results=[CaseResult(index=i, answer=answer) for i in range(results)])
        if summary is not None:
            yield EvaluateResponse(summary=Summary(cases=summary))
        if status != grpc.StatusCode.OK:
            context.abort(status, "the worker was lost")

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
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()
