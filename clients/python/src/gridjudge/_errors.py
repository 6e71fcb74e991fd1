"""What the package raises."""

from typing import Literal

ErrorCode = Literal["invalid_input", "limit_exceeded", "wrong_expected", "internal"]


class Error(Exception):
    """The base of this package's errors. Any results that came before one are right."""


class SetupError(Error):
    """The address, the token or the TLS settings cannot be used, or the client is closed."""


class UnavailableError(Error):
    """No worker answered, however often it was tried."""


class ProtocolError(Error):
    """The worker broke the API's promises."""


class RefusedError(Error):
    """The call was refused, and would be again. `status` is a name such as `invalid_argument`."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return self.message


class CaseError(Error):
    """Why one case has no answer, or one submission no score."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code: ErrorCode = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CaseError) and self.args == other.args

    def __hash__(self) -> int:
        return hash(self.args)
