"""With EXAMPLES_PYTHON, the examples use the package that is installed there."""

import json
import os
import subprocess
import sys
from urllib.error import HTTPError

import pytest
from support import ROOT, http

EXAMPLES = ROOT / "examples"


@pytest.fixture
def example(worker, tmp_path):
    def example(name, *arguments):
        installed = os.environ.get("EXAMPLES_PYTHON")
        python = [installed, "-I"] if installed else [sys.executable]
        command = [*python, EXAMPLES / "python" / name, *arguments]
        env = os.environ | {"GRIDJUDGE_SERVER": worker.address}
        return subprocess.Popen(command, env=env, cwd=tmp_path, stdout=subprocess.PIPE, text=True)

    return example


def test_evaluate(example):
    program = example("evaluate.py", EXAMPLES / "cases.jsonl")
    assert program.communicate()[0].splitlines()[1] == "ball-corner 999999998000000001 accepted"
    assert program.returncode == 0


def test_grade(example):
    program = example("grade.py", EXAMPLES / "tests.jsonl", EXAMPLES / "submissions.jsonl")
    assert program.communicate()[0] == "s1 100/100\ns2 20/100\ns3 50/100\n"
    assert program.returncode == 0


def test_contest(example):
    with example("contest.py", EXAMPLES / "tests.jsonl", "0") as program:
        try:
            url = program.stdout.readline().strip() + "/s1"
            assert json.load(http.open(url, b'{"t3": "4"}'))["points"] == 20
            with pytest.raises(HTTPError, match="400"):
                http.open(url, b'{"nonesuch": "4"}')
        finally:
            program.kill()
