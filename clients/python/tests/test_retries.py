import queue
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from support import BALL, TESTS, Balancer, Worker, counting, free_port

from gridjudge import ProtocolError, UnavailableError
from gridjudge.v1 import judge_pb2


@pytest.mark.parametrize("method", ["evaluate", "grade", "generate"])
def test_a_worker_dies_behind_haproxy(start, connect, method):
    workers = [start(Worker), start(Worker)]
    judge = connect(start(Balancer, workers).address)
    runs = [{"id": n, "outputs": {"ball": n % 5}} for n in range(12_000)]
    call = {
        "evaluate": lambda: judge.evaluate(map(counting, range(12_000))),
        "grade": lambda: judge.grade(iter(TESTS), runs),
        "generate": lambda: (case["id"] for case in judge.generate("ball", count=500)),
    }[method]
    replies = call()
    first = next(replies)
    (busy,) = [worker for worker in workers if worker.calls()]
    busy.kill()
    assert [first, *replies] == list(call())


def test_a_frozen_worker_is_left(start, connect):
    workers = [start(Worker), start(Worker)]
    cases = queue.Queue()
    results = connect(start(Balancer, workers).address, timeout=1).evaluate(iter(cases.get, None))
    cases.put(counting(0))
    assert next(results).answer == 2
    (busy,) = [worker for worker in workers if worker.calls()]
    busy.process.send_signal(signal.SIGSTOP)
    cases.put(counting(1))
    assert next(results).answer == 3
    cases.put(None)
    assert list(results) == []


def test_silence_ends_in_an_error(start, connect):
    worker = start(Worker)
    judge = connect(worker.address, timeout=0.3, retries=0)
    judge.solve(BALL)
    worker.process.send_signal(signal.SIGSTOP)
    with pytest.raises(UnavailableError, match="nothing came"):
        list(judge.evaluate([BALL]))
    with pytest.raises(UnavailableError, match="1 attempt "):
        judge.solve(BALL)


def test_it_waits_for_a_worker_to_start(start, connect):
    port = free_port()
    with pytest.raises(UnavailableError, match="2 attempts"):
        connect(f"127.0.0.1:{port}", retries=1).solve(BALL)
    later = threading.Timer(0.2, start, [Worker], {"port": port})
    later.start()
    assert connect(f"127.0.0.1:{port}").solve(BALL).answer == 4
    later.join()


def result(index):
    return {"results": [{"index": index, "problem": "PROBLEM_BALL", "answer": {"json": '"4"'}}]}


@pytest.mark.parametrize(
    ("responses", "error"),
    [
        ([result(1)], ProtocolError),
        ([result(0), result(1)], ProtocolError),
        ([result(0), {"summary": {"cases": 2}}], ProtocolError),
        ([{"results": [{}]}], ProtocolError),
        ([{"summary": {"cases": 1}}], UnavailableError),
        ([{}] * 8 + [result(0)], None),
    ],
)
def test_a_scripted_worker(connect, responses, error):
    """Broken promises are errors, and heartbeats outlast the timeout."""

    def evaluate(requests, context):
        assert "gridjudge-heartbeats" in dict(context.invocation_metadata())
        next(requests)
        for response in responses:
            threading.Event().wait(0 if response else 0.1)
            yield judge_pb2.EvaluateResponse(**response).SerializeToString()

    limits = judge_pb2.DescribeResponse(limits={"max_request_bytes": 1 << 20}).SerializeToString()
    methods = {
        "Evaluate": grpc.stream_stream_rpc_method_handler(evaluate),
        "Describe": grpc.unary_unary_rpc_method_handler(lambda *_: limits),
    }
    handler = grpc.method_handlers_generic_handler("gridjudge.v1.JudgeService", methods)
    server = grpc.server(ThreadPoolExecutor(2), [handler])
    judge = connect(f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}", retries=0, timeout=0.6)
    server.start()
    try:
        if error:
            with pytest.raises(error):
                list(judge.evaluate([BALL]))
        else:
            assert [result.answer for result in judge.evaluate([BALL])] == [4]
    finally:
        server.stop(0).wait()
