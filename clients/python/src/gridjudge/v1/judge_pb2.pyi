from gridjudge.v1 import apps_pb2 as _apps_pb2
from gridjudge.v1 import ball_pb2 as _ball_pb2
from gridjudge.v1 import case_pb2 as _case_pb2
from gridjudge.v1 import frame_pb2 as _frame_pb2
from gridjudge.v1 import generate_pb2 as _generate_pb2
from gridjudge.v1 import grade_pb2 as _grade_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SolveRequest(_message.Message):
    __slots__ = ("test_case", "strict")
    TEST_CASE_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    test_case: _case_pb2.TestCase
    strict: bool
    def __init__(self, test_case: _Optional[_Union[_case_pb2.TestCase, _Mapping]] = ..., strict: bool = ...) -> None: ...

class SolveResponse(_message.Message):
    __slots__ = ("result",)
    RESULT_FIELD_NUMBER: _ClassVar[int]
    result: _case_pb2.CaseResult
    def __init__(self, result: _Optional[_Union[_case_pb2.CaseResult, _Mapping]] = ...) -> None: ...

class EvaluateBatchRequest(_message.Message):
    __slots__ = ("cases", "strict")
    CASES_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    cases: _containers.RepeatedCompositeFieldContainer[_case_pb2.TestCase]
    strict: bool
    def __init__(self, cases: _Optional[_Iterable[_Union[_case_pb2.TestCase, _Mapping]]] = ..., strict: bool = ...) -> None: ...

class EvaluateBatchResponse(_message.Message):
    __slots__ = ("results", "summary")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_case_pb2.CaseResult]
    summary: Summary
    def __init__(self, results: _Optional[_Iterable[_Union[_case_pb2.CaseResult, _Mapping]]] = ..., summary: _Optional[_Union[Summary, _Mapping]] = ...) -> None: ...

class EvaluateRequest(_message.Message):
    __slots__ = ("cases", "strict")
    CASES_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    cases: _containers.RepeatedCompositeFieldContainer[_case_pb2.TestCase]
    strict: bool
    def __init__(self, cases: _Optional[_Iterable[_Union[_case_pb2.TestCase, _Mapping]]] = ..., strict: bool = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ("results", "summary")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_case_pb2.CaseResult]
    summary: Summary
    def __init__(self, results: _Optional[_Iterable[_Union[_case_pb2.CaseResult, _Mapping]]] = ..., summary: _Optional[_Union[Summary, _Mapping]] = ...) -> None: ...

class Summary(_message.Message):
    __slots__ = ("cases", "errors", "accepted", "wrong_answer", "malformed_output", "missing_output", "failed_run")
    CASES_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    WRONG_ANSWER_FIELD_NUMBER: _ClassVar[int]
    MALFORMED_OUTPUT_FIELD_NUMBER: _ClassVar[int]
    MISSING_OUTPUT_FIELD_NUMBER: _ClassVar[int]
    FAILED_RUN_FIELD_NUMBER: _ClassVar[int]
    cases: int
    errors: int
    accepted: int
    wrong_answer: int
    malformed_output: int
    missing_output: int
    failed_run: int
    def __init__(self, cases: _Optional[int] = ..., errors: _Optional[int] = ..., accepted: _Optional[int] = ..., wrong_answer: _Optional[int] = ..., malformed_output: _Optional[int] = ..., missing_output: _Optional[int] = ..., failed_run: _Optional[int] = ...) -> None: ...

class ExplainRequest(_message.Message):
    __slots__ = ("test_case", "strict", "first_step", "page_size", "picture")
    TEST_CASE_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    FIRST_STEP_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PICTURE_FIELD_NUMBER: _ClassVar[int]
    test_case: _case_pb2.TestCase
    strict: bool
    first_step: int
    page_size: int
    picture: bool
    def __init__(self, test_case: _Optional[_Union[_case_pb2.TestCase, _Mapping]] = ..., strict: bool = ..., first_step: _Optional[int] = ..., page_size: _Optional[int] = ..., picture: bool = ...) -> None: ...

class ExplainResponse(_message.Message):
    __slots__ = ("result", "total_steps", "next_step", "apps", "ball", "frame", "svg")
    RESULT_FIELD_NUMBER: _ClassVar[int]
    TOTAL_STEPS_FIELD_NUMBER: _ClassVar[int]
    NEXT_STEP_FIELD_NUMBER: _ClassVar[int]
    APPS_FIELD_NUMBER: _ClassVar[int]
    BALL_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    SVG_FIELD_NUMBER: _ClassVar[int]
    result: _case_pb2.CaseResult
    total_steps: int
    next_step: int
    apps: _apps_pb2.AppsTrace
    ball: _ball_pb2.BallTrace
    frame: _frame_pb2.FrameTrace
    svg: str
    def __init__(self, result: _Optional[_Union[_case_pb2.CaseResult, _Mapping]] = ..., total_steps: _Optional[int] = ..., next_step: _Optional[int] = ..., apps: _Optional[_Union[_apps_pb2.AppsTrace, _Mapping]] = ..., ball: _Optional[_Union[_ball_pb2.BallTrace, _Mapping]] = ..., frame: _Optional[_Union[_frame_pb2.FrameTrace, _Mapping]] = ..., svg: _Optional[str] = ...) -> None: ...

class DescribeRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DescribeResponse(_message.Message):
    __slots__ = ("version", "problems", "limits")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    PROBLEMS_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    version: str
    problems: _containers.RepeatedCompositeFieldContainer[ProblemInfo]
    limits: Limits
    def __init__(self, version: _Optional[str] = ..., problems: _Optional[_Iterable[_Union[ProblemInfo, _Mapping]]] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ...) -> None: ...

class ProblemInfo(_message.Message):
    __slots__ = ("problem", "name", "number", "bounds")
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    problem: _case_pb2.Problem
    name: str
    number: int
    bounds: _containers.RepeatedCompositeFieldContainer[Bounds]
    def __init__(self, problem: _Optional[_Union[_case_pb2.Problem, str]] = ..., name: _Optional[str] = ..., number: _Optional[int] = ..., bounds: _Optional[_Iterable[_Union[Bounds, _Mapping]]] = ...) -> None: ...

class Bounds(_message.Message):
    __slots__ = ("name", "min", "max", "strict_min", "strict_max")
    NAME_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    STRICT_MIN_FIELD_NUMBER: _ClassVar[int]
    STRICT_MAX_FIELD_NUMBER: _ClassVar[int]
    name: str
    min: int
    max: int
    strict_min: int
    strict_max: int
    def __init__(self, name: _Optional[str] = ..., min: _Optional[int] = ..., max: _Optional[int] = ..., strict_min: _Optional[int] = ..., strict_max: _Optional[int] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ("workers", "max_calls", "max_request_bytes", "max_request_items", "max_id_bytes", "max_output_bytes", "max_response_bytes", "max_tests", "max_test_set_bytes", "max_page_size", "stall_seconds", "drain_seconds", "max_memory_bytes")
    WORKERS_FIELD_NUMBER: _ClassVar[int]
    MAX_CALLS_FIELD_NUMBER: _ClassVar[int]
    MAX_REQUEST_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_REQUEST_ITEMS_FIELD_NUMBER: _ClassVar[int]
    MAX_ID_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_OUTPUT_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_RESPONSE_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_TESTS_FIELD_NUMBER: _ClassVar[int]
    MAX_TEST_SET_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    STALL_SECONDS_FIELD_NUMBER: _ClassVar[int]
    DRAIN_SECONDS_FIELD_NUMBER: _ClassVar[int]
    MAX_MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    workers: int
    max_calls: int
    max_request_bytes: int
    max_request_items: int
    max_id_bytes: int
    max_output_bytes: int
    max_response_bytes: int
    max_tests: int
    max_test_set_bytes: int
    max_page_size: int
    stall_seconds: int
    drain_seconds: int
    max_memory_bytes: int
    def __init__(self, workers: _Optional[int] = ..., max_calls: _Optional[int] = ..., max_request_bytes: _Optional[int] = ..., max_request_items: _Optional[int] = ..., max_id_bytes: _Optional[int] = ..., max_output_bytes: _Optional[int] = ..., max_response_bytes: _Optional[int] = ..., max_tests: _Optional[int] = ..., max_test_set_bytes: _Optional[int] = ..., max_page_size: _Optional[int] = ..., stall_seconds: _Optional[int] = ..., drain_seconds: _Optional[int] = ..., max_memory_bytes: _Optional[int] = ...) -> None: ...
