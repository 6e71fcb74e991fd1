import asyncio
import itertools
import multiprocessing
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BALL, TESTS, counting, eventually

import gridjudge


def test_a_long_batch_comes_in_order(judge):
    results = judge.evaluate(map(counting, range(20_000)))
    expected = [(n, str(n), n + 2) for n in range(20_000)]
    assert [(result.index, result.id, result.answer) for result in results] == expected
    assert list(judge.evaluate([])) == []


def test_a_result_does_not_wait_for_the_next_case(connect, worker):
    cases = queue.Queue()
    results = connect(worker.address, timeout=0.5, retries=0).evaluate(iter(cases.get, None))
    cases.put(counting(0))
    assert next(results).answer == 2
    # An idle source is not a silent worker.
    threading.Timer(0.7, cases.put, [counting(1)]).start()
    assert next(results).answer == 3
    cases.put(None)
    assert list(results) == []


@pytest.mark.parametrize(("padding", "most"), [(0, 20_000), (500_000, 50)])
def test_an_endless_source_is_bounded_and_stopping_cancels(judge, worker, padding, most):
    drawn = itertools.count()
    results = judge.evaluate({**BALL, "note": " " * padding} for _ in drawn)
    assert next(results).answer == 4
    time.sleep(0.3)
    assert worker.calls() == 1
    results.close()
    eventually(lambda: worker.calls() == 0)
    eventually(lambda: not any("gridjudge" in thread.name for thread in threading.enumerate()))
    assert next(drawn) < most


@pytest.mark.parametrize("count", [0, 3])
def test_the_sources_exception_comes_back_after_the_earlier_results(judge, count):
    error, answers = KeyError("mine"), []

    def cases():
        yield from map(counting, range(count))
        raise error

    with pytest.raises(KeyError) as raised:
        for result in judge.evaluate(cases()):
            answers.append(result.answer)
    assert (raised.value, answers) == (error, [2, 3, 4][:count])
    with pytest.raises(KeyError):
        judge.answer_key(cases())


def test_closing_ends_a_call(judge):
    results = judge.evaluate(itertools.repeat(BALL))
    next(results)
    judge.close()
    with pytest.raises(gridjudge.SetupError, match="closed"):
        list(results)


def test_async_sources_and_cancellation(worker):
    async def main():
        answered, ended = asyncio.Event(), asyncio.Event()

        async def cases():
            try:
                yield BALL
                await asyncio.Event().wait()
            finally:
                ended.set()

        async def read():
            async for _ in judge.evaluate(cases()):
                answered.set()

        async with gridjudge.aio.Client(worker.address) as judge:
            task = asyncio.create_task(read())
            await answered.wait()
            task.cancel()
            await ended.wait()
            eventually(lambda: worker.calls() == 0)
            key = await judge.answer_key(judge.generate("apps", count=5))
            reports = await asyncio.gather(*(judge.grade_one(key, n, {}) for n in range(100)))
            assert [report.id for report in reports] == list(map(str, range(100)))

    asyncio.run(main())


def test_threads_share_a_client(worker):
    with gridjudge.Client(worker.address) as judge, ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: next(judge.evaluate([counting(n)])).answer, range(64))
        assert list(answers) == list(range(2, 66))


def test_a_client_works_after_a_fork(worker):
    def use():
        assert judge.grade_one(key, "s", {"ball": 4}).points == 30
        assert [result.answer for result in judge.evaluate([BALL])] == [4]

    with gridjudge.Client(worker.address, retries=0) as judge:
        key = judge.answer_key(TESTS)
        for _ in range(8):
            child = multiprocessing.get_context("fork").Process(target=use)
            child.start()
            child.join(20)
            status = child.exitcode
            child.kill()
            assert status == 0
            use()


@pytest.mark.parametrize("call", ["evaluate(itertools.repeat(BALL))", "generate('ball')"])
def test_a_program_can_exit_with_a_call_open(worker, call):
    program = (
        f"import itertools, gridjudge; judge = gridjudge.Client({worker.address!r})\n"
        f"def keep_in_a_cycle(): pass\nBALL = {BALL}; replies = judge.{call}; next(replies)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, timeout=20)
