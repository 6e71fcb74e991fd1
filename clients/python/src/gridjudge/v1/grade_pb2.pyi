from gridjudge.v1 import case_pb2 as _case_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GradeRequest(_message.Message):
    __slots__ = ("tests", "wide", "end_of_tests", "submission_part", "submissions", "answer_key")
    TESTS_FIELD_NUMBER: _ClassVar[int]
    WIDE_FIELD_NUMBER: _ClassVar[int]
    END_OF_TESTS_FIELD_NUMBER: _ClassVar[int]
    SUBMISSION_PART_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    ANSWER_KEY_FIELD_NUMBER: _ClassVar[int]
    tests: _containers.RepeatedCompositeFieldContainer[_case_pb2.TestCase]
    wide: bool
    end_of_tests: EndOfTests
    submission_part: Submission
    submissions: _containers.RepeatedCompositeFieldContainer[Submission]
    answer_key: AnswerKey
    def __init__(self, tests: _Optional[_Iterable[_Union[_case_pb2.TestCase, _Mapping]]] = ..., wide: bool = ..., end_of_tests: _Optional[_Union[EndOfTests, _Mapping]] = ..., submission_part: _Optional[_Union[Submission, _Mapping]] = ..., submissions: _Optional[_Iterable[_Union[Submission, _Mapping]]] = ..., answer_key: _Optional[_Union[AnswerKey, _Mapping]] = ...) -> None: ...

class EndOfTests(_message.Message):
    __slots__ = ("detail", "answer_key")
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    ANSWER_KEY_FIELD_NUMBER: _ClassVar[int]
    detail: bool
    answer_key: bool
    def __init__(self, detail: bool = ..., answer_key: bool = ...) -> None: ...

class AnswerKey(_message.Message):
    __slots__ = ("format", "tests", "digest", "checksum")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    CHECKSUM_FIELD_NUMBER: _ClassVar[int]
    format: int
    tests: _containers.RepeatedCompositeFieldContainer[KeyedTest]
    digest: str
    checksum: bytes
    def __init__(self, format: _Optional[int] = ..., tests: _Optional[_Iterable[_Union[KeyedTest, _Mapping]]] = ..., digest: _Optional[str] = ..., checksum: _Optional[bytes] = ...) -> None: ...

class KeyedTest(_message.Message):
    __slots__ = ("id", "group", "points", "problem", "answer", "input_digest")
    ID_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    INPUT_DIGEST_FIELD_NUMBER: _ClassVar[int]
    id: str
    group: str
    points: int
    problem: _case_pb2.Problem
    answer: str
    input_digest: bytes
    def __init__(self, id: _Optional[str] = ..., group: _Optional[str] = ..., points: _Optional[int] = ..., problem: _Optional[_Union[_case_pb2.Problem, str]] = ..., answer: _Optional[str] = ..., input_digest: _Optional[bytes] = ...) -> None: ...

class GradeOneRequest(_message.Message):
    __slots__ = ("answer_key", "submission", "detail")
    ANSWER_KEY_FIELD_NUMBER: _ClassVar[int]
    SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    answer_key: AnswerKey
    submission: Submission
    detail: bool
    def __init__(self, answer_key: _Optional[_Union[AnswerKey, _Mapping]] = ..., submission: _Optional[_Union[Submission, _Mapping]] = ..., detail: bool = ...) -> None: ...

class GradeOneResponse(_message.Message):
    __slots__ = ("report",)
    REPORT_FIELD_NUMBER: _ClassVar[int]
    report: Report
    def __init__(self, report: _Optional[_Union[Report, _Mapping]] = ...) -> None: ...

class Submission(_message.Message):
    __slots__ = ("id", "outputs", "json")
    ID_FIELD_NUMBER: _ClassVar[int]
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    id: str
    outputs: _containers.RepeatedCompositeFieldContainer[TestOutput]
    json: str
    def __init__(self, id: _Optional[str] = ..., outputs: _Optional[_Iterable[_Union[TestOutput, _Mapping]]] = ..., json: _Optional[str] = ...) -> None: ...

class TestOutput(_message.Message):
    __slots__ = ("test_id", "output")
    TEST_ID_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    test_id: str
    output: _case_pb2.Output
    def __init__(self, test_id: _Optional[str] = ..., output: _Optional[_Union[_case_pb2.Output, _Mapping]] = ...) -> None: ...

class GradeResponse(_message.Message):
    __slots__ = ("test_set", "reports", "summary", "answer_key")
    TEST_SET_FIELD_NUMBER: _ClassVar[int]
    REPORTS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    ANSWER_KEY_FIELD_NUMBER: _ClassVar[int]
    test_set: TestSet
    reports: _containers.RepeatedCompositeFieldContainer[Report]
    summary: GradeSummary
    answer_key: AnswerKey
    def __init__(self, test_set: _Optional[_Union[TestSet, _Mapping]] = ..., reports: _Optional[_Iterable[_Union[Report, _Mapping]]] = ..., summary: _Optional[_Union[GradeSummary, _Mapping]] = ..., answer_key: _Optional[_Union[AnswerKey, _Mapping]] = ...) -> None: ...

class TestSet(_message.Message):
    __slots__ = ("version", "max_points", "digest", "test_ids", "groups", "group_sizes", "ignored_keys")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MAX_POINTS_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    TEST_IDS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    GROUP_SIZES_FIELD_NUMBER: _ClassVar[int]
    IGNORED_KEYS_FIELD_NUMBER: _ClassVar[int]
    version: str
    max_points: int
    digest: str
    test_ids: _containers.RepeatedScalarFieldContainer[str]
    groups: _containers.RepeatedCompositeFieldContainer[GroupScore]
    group_sizes: _containers.RepeatedScalarFieldContainer[int]
    ignored_keys: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, version: _Optional[str] = ..., max_points: _Optional[int] = ..., digest: _Optional[str] = ..., test_ids: _Optional[_Iterable[str]] = ..., groups: _Optional[_Iterable[_Union[GroupScore, _Mapping]]] = ..., group_sizes: _Optional[_Iterable[int]] = ..., ignored_keys: _Optional[_Iterable[str]] = ...) -> None: ...

class Report(_message.Message):
    __slots__ = ("id", "score", "error", "digest", "index")
    ID_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    id: str
    score: Score
    error: _case_pb2.CaseError
    digest: str
    index: int
    def __init__(self, id: _Optional[str] = ..., score: _Optional[_Union[Score, _Mapping]] = ..., error: _Optional[_Union[_case_pb2.CaseError, _Mapping]] = ..., digest: _Optional[str] = ..., index: _Optional[int] = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ("points", "max_points", "groups", "verdicts")
    POINTS_FIELD_NUMBER: _ClassVar[int]
    MAX_POINTS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    points: int
    max_points: int
    groups: _containers.RepeatedCompositeFieldContainer[GroupScore]
    verdicts: _containers.RepeatedCompositeFieldContainer[TestVerdict]
    def __init__(self, points: _Optional[int] = ..., max_points: _Optional[int] = ..., groups: _Optional[_Iterable[_Union[GroupScore, _Mapping]]] = ..., verdicts: _Optional[_Iterable[_Union[TestVerdict, _Mapping]]] = ...) -> None: ...

class GroupScore(_message.Message):
    __slots__ = ("name", "points", "max_points")
    NAME_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    MAX_POINTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    points: int
    max_points: int
    def __init__(self, name: _Optional[str] = ..., points: _Optional[int] = ..., max_points: _Optional[int] = ...) -> None: ...

class TestVerdict(_message.Message):
    __slots__ = ("test_id", "verdict", "detail")
    TEST_ID_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    test_id: str
    verdict: _case_pb2.Verdict
    detail: str
    def __init__(self, test_id: _Optional[str] = ..., verdict: _Optional[_Union[_case_pb2.Verdict, str]] = ..., detail: _Optional[str] = ...) -> None: ...

class GradeSummary(_message.Message):
    __slots__ = ("submissions", "errors", "perfect")
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    PERFECT_FIELD_NUMBER: _ClassVar[int]
    submissions: int
    errors: int
    perfect: int
    def __init__(self, submissions: _Optional[int] = ..., errors: _Optional[int] = ..., perfect: _Optional[int] = ...) -> None: ...
