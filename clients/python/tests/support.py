"""Real workers and balancers on loopback, and cases with known answers."""

import os
import socket
import subprocess
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

BINARY = os.environ["GRIDJUDGE_BINARY"]
ROOT = Path(__file__).resolve().parents[3]
MIB = 1 << 20
BALL = {"n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2, 1], [0, 1]]}
FRAME = {"n": 5, "build_frame": [[0, 0, 0, 1], [0, 1, 1, 1]]}
PIECES = [[0, 0, 0], [0, 1, 1]]
TESTS = [{"id": "ball", "points": 30, **BALL}, {"id": "frame", "points": 70, **FRAME}]
http = build_opener(ProxyHandler({}))


def counting(index):
    """A case whose answer is `index + 2`."""
    return {"id": index, "n": 1, "m": 10**9, "x": 0, "y": 0, "queries": [[0, index + 1]]}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Process:
    def __init__(self, command, port, env=()):
        self.port, self.address = port, f"127.0.0.1:{port}"
        self.process = subprocess.Popen(command, env=os.environ | dict(env))
        eventually(lambda: is_open(port))

    def kill(self):
        self.process.kill()
        self.process.wait()


class Worker(Process):
    def __init__(self, *options, port=None, env=()):
        port, self.monitor = port or free_port(), free_port()
        listen = [f"--listen=127.0.0.1:{port}", f"--metrics-listen=127.0.0.1:{self.monitor}"]
        super().__init__([BINARY, "serve", "--log-level=off", *listen, *options], port, env)

    def metric(self, *words):
        lines = http.open(f"http://127.0.0.1:{self.monitor}/metrics").read().decode().splitlines()
        found = [line for line in lines if line[0] != "#" and all(word in line for word in words)]
        return sum(float(line.split()[-1]) for line in found)

    def calls(self):
        return self.metric("calls_in_flight")


class Balancer(Process):
    """HAProxy, with the configuration that the project ships."""

    def __init__(self, workers):
        port = free_port()
        env = {"FRONT": f"127.0.0.1:{port}"}
        for number, worker in enumerate((workers * 3)[:3], 1):
            env[f"WORKER_{number}"] = worker.address
            env[f"MONITOR_PORT_{number}"] = str(worker.monitor)
        env["PATH"] = f"{os.environ['PATH']}:/usr/sbin"
        super().__init__(["haproxy", "-q", "-db", "-f", ROOT / "deploy/haproxy.cfg"], port, env)
