"""Grades a file of submissions against a file of tests, and prints one JSON line per report."""

import sys
from collections.abc import Iterator

from gridjudge.v1.case_pb2 import ErrorCode, TestCase, Verdict
from gridjudge.v1.grade_pb2 import EndOfTests, GradeRequest, GradeSummary, Report, Submission

from common import METADATA, LineFile, connect, print_json


def requests(tests: LineFile, submissions: LineFile) -> Iterator[GradeRequest]:
    for chunk in tests.chunks():
        yield GradeRequest(tests=[TestCase(json=line) for line in chunk])
    yield GradeRequest(end_of_tests=EndOfTests())
    # There is no need to wait for the acknowledgement: a bad test set ends the call.
    for chunk in submissions.chunks():
        yield GradeRequest(submissions=[Submission(json=line) for line in chunk])


def record(report: Report) -> dict[str, object]:
    line: dict[str, object] = {"index": report.index, "id": report.id}
    # An error's `score.points` also reads as 0, but it must not be recorded as a score.
    if report.HasField("error"):
        return line | {"code": ErrorCode.Name(report.error.code), "error": report.error.message}
    score = report.score
    return line | {
        "points": score.points,
        "max_points": score.max_points,
        "groups": {group.name: group.points for group in score.groups},
        "verdicts": {test.test_id: Verdict.Name(test.verdict) for test in score.verdicts},
    }


def main(tests_path: str, submissions_path: str) -> None:
    tests, submissions = LineFile(tests_path), LineFile(submissions_path)
    received = 0
    summary: GradeSummary | None = None
    with connect() as judge, tests.reporting_errors(), submissions.reporting_errors():
        for response in judge.Grade(requests(tests, submissions), metadata=METADATA):
            if response.HasField("test_set"):
                test_set = response.test_set
                size = f"{len(test_set.test_ids)} tests, {test_set.max_points} points"
                print(f"{size}, digest {test_set.digest}", file=sys.stderr)
            for report in response.reports:
                print_json(record(report))
            received += len(response.reports)
            if response.HasField("summary"):
                summary = response.summary

    sent = submissions.count
    if summary is None or not summary.submissions == received == sent:
        sys.exit(f"error: no summary that matches {sent} submissions and {received} reports")
    print(
        f"{summary.submissions} submissions, {summary.errors} errors, {summary.perfect} perfect",
        file=sys.stderr,
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: grade TESTS SUBMISSIONS")
    main(sys.argv[1], sys.argv[2])
