from gridjudge.v1 import case_pb2 as _case_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GenerateRequest(_message.Message):
    __slots__ = ("problem", "seed", "count", "families", "skip", "fingerprint")
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    FAMILIES_FIELD_NUMBER: _ClassVar[int]
    SKIP_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    problem: _case_pb2.Problem
    seed: int
    count: int
    families: _containers.RepeatedScalarFieldContainer[str]
    skip: int
    fingerprint: str
    def __init__(self, problem: _Optional[_Union[_case_pb2.Problem, str]] = ..., seed: _Optional[int] = ..., count: _Optional[int] = ..., families: _Optional[_Iterable[str]] = ..., skip: _Optional[int] = ..., fingerprint: _Optional[str] = ...) -> None: ...

class GenerateResponse(_message.Message):
    __slots__ = ("cases", "summary", "fingerprint")
    CASES_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    cases: _containers.RepeatedCompositeFieldContainer[_case_pb2.TestCase]
    summary: GenerateSummary
    fingerprint: str
    def __init__(self, cases: _Optional[_Iterable[_Union[_case_pb2.TestCase, _Mapping]]] = ..., summary: _Optional[_Union[GenerateSummary, _Mapping]] = ..., fingerprint: _Optional[str] = ...) -> None: ...

class GenerateSummary(_message.Message):
    __slots__ = ("cases",)
    CASES_FIELD_NUMBER: _ClassVar[int]
    cases: int
    def __init__(self, cases: _Optional[int] = ...) -> None: ...
