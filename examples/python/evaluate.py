"""Streams a case file through Evaluate and prints one JSON line per result."""

import json
import sys

from gridjudge.v1.case_pb2 import CaseResult, ErrorCode, TestCase, Verdict
from gridjudge.v1.judge_pb2 import EvaluateRequest, Summary

from common import METADATA, LineFile, connect, print_json


def record(result: CaseResult) -> dict[str, object]:
    line: dict[str, object] = {"index": result.index, "id": result.id}
    if result.HasField("error"):
        line |= {"code": ErrorCode.Name(result.error.code), "error": result.error.message}
    else:
        line["answer"] = json.loads(result.answer.json)
    if result.HasField("judgement"):
        judgement = result.judgement
        line |= {"verdict": Verdict.Name(judgement.verdict), "detail": judgement.detail}
    return line


def main(path: str) -> None:
    cases = LineFile(path)
    # grpcio draws on this from a thread of its own, as fast as flow control allows.
    requests = (
        EvaluateRequest(cases=[TestCase(json=line) for line in chunk]) for chunk in cases.chunks()
    )
    received = 0
    summary: Summary | None = None
    with connect() as judge, cases.reporting_errors():
        for response in judge.Evaluate(requests, metadata=METADATA):
            for result in response.results:
                print_json(record(result))
            received += len(response.results)
            if response.HasField("summary"):
                summary = response.summary

    if summary is None or not summary.cases == received == cases.count:
        sys.exit(f"error: no summary that matches {cases.count} cases and {received} results")
    print(f"{summary.cases} cases, {summary.errors} errors", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: evaluate CASES")
    main(sys.argv[1])
