import asyncio
import faulthandler
import inspect
import os

import pytest
from support import TESTS, Worker

import gridjudge


@pytest.fixture(autouse=True)
def isolation(monkeypatch):
    for name in os.environ:
        if name.startswith("GRIDJUDGE_"):
            monkeypatch.delenv(name)
    faulthandler.dump_traceback_later(90, exit=True, file=2)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture(scope="session")
def worker():
    worker = Worker()
    yield worker
    worker.kill()


@pytest.fixture
def start():
    """Starts a process that ends with the test."""
    started = []

    def start(kind, *arguments, **options):
        started.append(kind(*arguments, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()


class Awaited:
    """The asyncio client behind the blocking one's interface, so that each test covers both."""

    def __init__(self, runner, client):
        self.runner, self.client = runner, client

    def __getattr__(self, name):
        def call(*arguments, **options):
            value = getattr(self.client, name)(*arguments, **options)
            return self.iterate(value) if inspect.isasyncgen(value) else self.runner.run(value)

        return call

    def iterate(self, replies):
        run = self.runner.get_loop().run_until_complete
        try:
            while (reply := run(anext(replies, None))) is not None:
                yield reply
        finally:
            run(replies.aclose())


@pytest.fixture(params=["blocking", "asyncio"])
def connect(request):
    clients = []
    with asyncio.Runner() as runner:

        def connect(*arguments, **options):
            if request.param == "blocking":
                clients.append(gridjudge.Client(*arguments, **options))
            else:
                clients.append(Awaited(runner, gridjudge.aio.Client(*arguments, **options)))
            return clients[-1]

        yield connect
        for client in clients:
            client.close()


@pytest.fixture
def judge(connect, worker):
    return connect(worker.address)


@pytest.fixture
def key(judge):
    return judge.answer_key(TESTS)
