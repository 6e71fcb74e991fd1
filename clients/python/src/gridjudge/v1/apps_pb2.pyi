from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Arrow(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ARROW_UNSPECIFIED: _ClassVar[Arrow]
    ARROW_RIGHT: _ClassVar[Arrow]
    ARROW_DOWN: _ClassVar[Arrow]
    ARROW_LEFT: _ClassVar[Arrow]
    ARROW_UP: _ClassVar[Arrow]
ARROW_UNSPECIFIED: Arrow
ARROW_RIGHT: Arrow
ARROW_DOWN: Arrow
ARROW_LEFT: Arrow
ARROW_UP: Arrow

class Board(_message.Message):
    __slots__ = ("rows", "columns", "cells")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    rows: int
    columns: int
    cells: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, rows: _Optional[int] = ..., columns: _Optional[int] = ..., cells: _Optional[_Iterable[int]] = ...) -> None: ...

class AppsInput(_message.Message):
    __slots__ = ("board", "app_ids", "arrows")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    APP_IDS_FIELD_NUMBER: _ClassVar[int]
    ARROWS_FIELD_NUMBER: _ClassVar[int]
    board: Board
    app_ids: _containers.RepeatedScalarFieldContainer[int]
    arrows: _containers.RepeatedScalarFieldContainer[Arrow]
    def __init__(self, board: _Optional[_Union[Board, _Mapping]] = ..., app_ids: _Optional[_Iterable[int]] = ..., arrows: _Optional[_Iterable[_Union[Arrow, str]]] = ...) -> None: ...

class AppsTrace(_message.Message):
    __slots__ = ("before", "steps")
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    before: Board
    steps: _containers.RepeatedCompositeFieldContainer[AppsStep]
    def __init__(self, before: _Optional[_Union[Board, _Mapping]] = ..., steps: _Optional[_Iterable[_Union[AppsStep, _Mapping]]] = ...) -> None: ...

class AppsStep(_message.Message):
    __slots__ = ("command", "app_id", "arrow", "moves")
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ARROW_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    command: int
    app_id: int
    arrow: Arrow
    moves: _containers.RepeatedCompositeFieldContainer[AppMove]
    def __init__(self, command: _Optional[int] = ..., app_id: _Optional[int] = ..., arrow: _Optional[_Union[Arrow, str]] = ..., moves: _Optional[_Iterable[_Union[AppMove, _Mapping]]] = ...) -> None: ...

class AppMove(_message.Message):
    __slots__ = ("app_id", "size", "from_row", "from_column", "to_row", "to_column", "wrapped")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    FROM_ROW_FIELD_NUMBER: _ClassVar[int]
    FROM_COLUMN_FIELD_NUMBER: _ClassVar[int]
    TO_ROW_FIELD_NUMBER: _ClassVar[int]
    TO_COLUMN_FIELD_NUMBER: _ClassVar[int]
    WRAPPED_FIELD_NUMBER: _ClassVar[int]
    app_id: int
    size: int
    from_row: int
    from_column: int
    to_row: int
    to_column: int
    wrapped: bool
    def __init__(self, app_id: _Optional[int] = ..., size: _Optional[int] = ..., from_row: _Optional[int] = ..., from_column: _Optional[int] = ..., to_row: _Optional[int] = ..., to_column: _Optional[int] = ..., wrapped: bool = ...) -> None: ...
