from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Direction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DIRECTION_LEFT: _ClassVar[Direction]
    DIRECTION_RIGHT: _ClassVar[Direction]
    DIRECTION_UP: _ClassVar[Direction]
    DIRECTION_DOWN: _ClassVar[Direction]
DIRECTION_LEFT: Direction
DIRECTION_RIGHT: Direction
DIRECTION_UP: Direction
DIRECTION_DOWN: Direction

class BallInput(_message.Message):
    __slots__ = ("n", "m", "x", "y", "directions", "distances")
    N_FIELD_NUMBER: _ClassVar[int]
    M_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    DIRECTIONS_FIELD_NUMBER: _ClassVar[int]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    n: int
    m: int
    x: int
    y: int
    directions: _containers.RepeatedScalarFieldContainer[Direction]
    distances: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, n: _Optional[int] = ..., m: _Optional[int] = ..., x: _Optional[int] = ..., y: _Optional[int] = ..., directions: _Optional[_Iterable[_Union[Direction, str]]] = ..., distances: _Optional[_Iterable[int]] = ...) -> None: ...

class BallTrace(_message.Message):
    __slots__ = ("before", "steps", "emptied_by")
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    EMPTIED_BY_FIELD_NUMBER: _ClassVar[int]
    before: Rectangle
    steps: _containers.RepeatedCompositeFieldContainer[BallStep]
    emptied_by: int
    def __init__(self, before: _Optional[_Union[Rectangle, _Mapping]] = ..., steps: _Optional[_Iterable[_Union[BallStep, _Mapping]]] = ..., emptied_by: _Optional[int] = ...) -> None: ...

class BallStep(_message.Message):
    __slots__ = ("query", "direction", "distance", "starts")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    STARTS_FIELD_NUMBER: _ClassVar[int]
    query: int
    direction: Direction
    distance: int
    starts: Rectangle
    def __init__(self, query: _Optional[int] = ..., direction: _Optional[_Union[Direction, str]] = ..., distance: _Optional[int] = ..., starts: _Optional[_Union[Rectangle, _Mapping]] = ...) -> None: ...

class Rectangle(_message.Message):
    __slots__ = ("top", "bottom", "left", "right")
    TOP_FIELD_NUMBER: _ClassVar[int]
    BOTTOM_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    RIGHT_FIELD_NUMBER: _ClassVar[int]
    top: int
    bottom: int
    left: int
    right: int
    def __init__(self, top: _Optional[int] = ..., bottom: _Optional[int] = ..., left: _Optional[int] = ..., right: _Optional[int] = ...) -> None: ...
