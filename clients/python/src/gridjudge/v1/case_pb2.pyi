from gridjudge.v1 import apps_pb2 as _apps_pb2
from gridjudge.v1 import ball_pb2 as _ball_pb2
from gridjudge.v1 import frame_pb2 as _frame_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Problem(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PROBLEM_UNSPECIFIED: _ClassVar[Problem]
    PROBLEM_APPS: _ClassVar[Problem]
    PROBLEM_BALL: _ClassVar[Problem]
    PROBLEM_FRAME: _ClassVar[Problem]

class ErrorCode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ERROR_CODE_UNSPECIFIED: _ClassVar[ErrorCode]
    ERROR_CODE_INVALID_INPUT: _ClassVar[ErrorCode]
    ERROR_CODE_LIMIT_EXCEEDED: _ClassVar[ErrorCode]
    ERROR_CODE_WRONG_EXPECTED: _ClassVar[ErrorCode]
    ERROR_CODE_INTERNAL: _ClassVar[ErrorCode]

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_ACCEPTED: _ClassVar[Verdict]
    VERDICT_WRONG_ANSWER: _ClassVar[Verdict]
    VERDICT_MALFORMED_OUTPUT: _ClassVar[Verdict]
    VERDICT_MISSING_OUTPUT: _ClassVar[Verdict]
    VERDICT_FAILED_RUN: _ClassVar[Verdict]
PROBLEM_UNSPECIFIED: Problem
PROBLEM_APPS: Problem
PROBLEM_BALL: Problem
PROBLEM_FRAME: Problem
ERROR_CODE_UNSPECIFIED: ErrorCode
ERROR_CODE_INVALID_INPUT: ErrorCode
ERROR_CODE_LIMIT_EXCEEDED: ErrorCode
ERROR_CODE_WRONG_EXPECTED: ErrorCode
ERROR_CODE_INTERNAL: ErrorCode
VERDICT_UNSPECIFIED: Verdict
VERDICT_ACCEPTED: Verdict
VERDICT_WRONG_ANSWER: Verdict
VERDICT_MALFORMED_OUTPUT: Verdict
VERDICT_MISSING_OUTPUT: Verdict
VERDICT_FAILED_RUN: Verdict

class TestCase(_message.Message):
    __slots__ = ("id", "apps", "ball", "frame", "json", "text", "output", "expected", "group", "points")
    ID_FIELD_NUMBER: _ClassVar[int]
    APPS_FIELD_NUMBER: _ClassVar[int]
    BALL_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    id: str
    apps: _apps_pb2.AppsInput
    ball: _ball_pb2.BallInput
    frame: _frame_pb2.FrameInput
    json: str
    text: str
    output: Output
    expected: str
    group: str
    points: int
    def __init__(self, id: _Optional[str] = ..., apps: _Optional[_Union[_apps_pb2.AppsInput, _Mapping]] = ..., ball: _Optional[_Union[_ball_pb2.BallInput, _Mapping]] = ..., frame: _Optional[_Union[_frame_pb2.FrameInput, _Mapping]] = ..., json: _Optional[str] = ..., text: _Optional[str] = ..., output: _Optional[_Union[Output, _Mapping]] = ..., expected: _Optional[str] = ..., group: _Optional[str] = ..., points: _Optional[int] = ...) -> None: ...

class Output(_message.Message):
    __slots__ = ("text", "raw", "failure", "oversized")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    RAW_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    OVERSIZED_FIELD_NUMBER: _ClassVar[int]
    text: str
    raw: bytes
    failure: str
    oversized: bool
    def __init__(self, text: _Optional[str] = ..., raw: _Optional[bytes] = ..., failure: _Optional[str] = ..., oversized: bool = ...) -> None: ...

class CaseResult(_message.Message):
    __slots__ = ("id", "answer", "error", "judgement", "index", "problem", "ignored_keys")
    ID_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    JUDGEMENT_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    IGNORED_KEYS_FIELD_NUMBER: _ClassVar[int]
    id: str
    answer: Answer
    error: CaseError
    judgement: Judgement
    index: int
    problem: Problem
    ignored_keys: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., answer: _Optional[_Union[Answer, _Mapping]] = ..., error: _Optional[_Union[CaseError, _Mapping]] = ..., judgement: _Optional[_Union[Judgement, _Mapping]] = ..., index: _Optional[int] = ..., problem: _Optional[_Union[Problem, str]] = ..., ignored_keys: _Optional[_Iterable[str]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("apps", "ball", "frame", "json")
    APPS_FIELD_NUMBER: _ClassVar[int]
    BALL_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    apps: _apps_pb2.Board
    ball: int
    frame: _frame_pb2.Structure
    json: str
    def __init__(self, apps: _Optional[_Union[_apps_pb2.Board, _Mapping]] = ..., ball: _Optional[int] = ..., frame: _Optional[_Union[_frame_pb2.Structure, _Mapping]] = ..., json: _Optional[str] = ...) -> None: ...

class CaseError(_message.Message):
    __slots__ = ("message", "code")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    message: str
    code: ErrorCode
    def __init__(self, message: _Optional[str] = ..., code: _Optional[_Union[ErrorCode, str]] = ...) -> None: ...

class Judgement(_message.Message):
    __slots__ = ("verdict", "detail")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    verdict: Verdict
    detail: str
    def __init__(self, verdict: _Optional[_Union[Verdict, str]] = ..., detail: _Optional[str] = ...) -> None: ...
