from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PieceKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PIECE_KIND_PILLAR: _ClassVar[PieceKind]
    PIECE_KIND_BEAM: _ClassVar[PieceKind]

class FrameAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FRAME_ACTION_REMOVE: _ClassVar[FrameAction]
    FRAME_ACTION_INSTALL: _ClassVar[FrameAction]

class FrameEffect(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FRAME_EFFECT_UNSPECIFIED: _ClassVar[FrameEffect]
    FRAME_EFFECT_APPLIED: _ClassVar[FrameEffect]
    FRAME_EFFECT_IGNORED: _ClassVar[FrameEffect]
    FRAME_EFFECT_REDUNDANT: _ClassVar[FrameEffect]
PIECE_KIND_PILLAR: PieceKind
PIECE_KIND_BEAM: PieceKind
FRAME_ACTION_REMOVE: FrameAction
FRAME_ACTION_INSTALL: FrameAction
FRAME_EFFECT_UNSPECIFIED: FrameEffect
FRAME_EFFECT_APPLIED: FrameEffect
FRAME_EFFECT_IGNORED: FrameEffect
FRAME_EFFECT_REDUNDANT: FrameEffect

class FrameInput(_message.Message):
    __slots__ = ("n", "xs", "ys", "kinds", "actions")
    N_FIELD_NUMBER: _ClassVar[int]
    XS_FIELD_NUMBER: _ClassVar[int]
    YS_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    n: int
    xs: _containers.RepeatedScalarFieldContainer[int]
    ys: _containers.RepeatedScalarFieldContainer[int]
    kinds: _containers.RepeatedScalarFieldContainer[PieceKind]
    actions: _containers.RepeatedScalarFieldContainer[FrameAction]
    def __init__(self, n: _Optional[int] = ..., xs: _Optional[_Iterable[int]] = ..., ys: _Optional[_Iterable[int]] = ..., kinds: _Optional[_Iterable[_Union[PieceKind, str]]] = ..., actions: _Optional[_Iterable[_Union[FrameAction, str]]] = ...) -> None: ...

class Structure(_message.Message):
    __slots__ = ("xs", "ys", "kinds")
    XS_FIELD_NUMBER: _ClassVar[int]
    YS_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    xs: _containers.RepeatedScalarFieldContainer[int]
    ys: _containers.RepeatedScalarFieldContainer[int]
    kinds: _containers.RepeatedScalarFieldContainer[PieceKind]
    def __init__(self, xs: _Optional[_Iterable[int]] = ..., ys: _Optional[_Iterable[int]] = ..., kinds: _Optional[_Iterable[_Union[PieceKind, str]]] = ...) -> None: ...

class FrameTrace(_message.Message):
    __slots__ = ("before", "steps")
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    before: Structure
    steps: _containers.RepeatedCompositeFieldContainer[FrameStep]
    def __init__(self, before: _Optional[_Union[Structure, _Mapping]] = ..., steps: _Optional[_Iterable[_Union[FrameStep, _Mapping]]] = ...) -> None: ...

class FrameStep(_message.Message):
    __slots__ = ("operation", "piece", "action", "effect", "unsupported")
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    PIECE_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    EFFECT_FIELD_NUMBER: _ClassVar[int]
    UNSUPPORTED_FIELD_NUMBER: _ClassVar[int]
    operation: int
    piece: Piece
    action: FrameAction
    effect: FrameEffect
    unsupported: _containers.RepeatedCompositeFieldContainer[Piece]
    def __init__(self, operation: _Optional[int] = ..., piece: _Optional[_Union[Piece, _Mapping]] = ..., action: _Optional[_Union[FrameAction, str]] = ..., effect: _Optional[_Union[FrameEffect, str]] = ..., unsupported: _Optional[_Iterable[_Union[Piece, _Mapping]]] = ...) -> None: ...

class Piece(_message.Message):
    __slots__ = ("x", "y", "kind")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    x: int
    y: int
    kind: PieceKind
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., kind: _Optional[_Union[PieceKind, str]] = ...) -> None: ...
