"""The client of the gridjudge batch judge. Start with `Client`, or `aio.Client` under asyncio.

Each method is written once, in `_calls`, as a generator of `_effects`: the steps that wait. The two
clients differ only in how they perform those steps.

    _packing, _outputs, _wire    the caller's values, as bytes that fit a request
    _replies                     the worker's messages, as the caller's values
    _batch, _outbox, _stream     a stream of any length, resumed when it is lost
    _link, _retry                the channel, and when to try again
    _settings, _mistakes         the options, and what to change when they are wrong
"""

from . import aio
from ._client import Client
from ._errors import (
    CaseError,
    Error,
    ErrorCode,
    ProtocolError,
    RefusedError,
    SetupError,
    UnavailableError,
)
from ._key import AnswerKey
from ._outputs import Failure
from ._packing import Case, Submission
from ._replies import Answer, Description, Explanation, Problem, Report, Result, Verdict

__all__ = [
    "Answer",
    "AnswerKey",
    "Case",
    "CaseError",
    "Client",
    "Description",
    "Error",
    "ErrorCode",
    "Explanation",
    "Failure",
    "Problem",
    "ProtocolError",
    "RefusedError",
    "Report",
    "Result",
    "SetupError",
    "Submission",
    "UnavailableError",
    "Verdict",
    "aio",
]
