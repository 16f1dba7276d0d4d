"""The exceptions that Signet raises. Each message is one line, fit to show to a user."""

from signet.spec.ports import Status


class SignetError(Exception):
    """The base of every error that Signet reports."""


class InputError(SignetError, ValueError):
    """An argument or a file is not acceptable."""


class WrongTypeError(InputError, TypeError):
    """An argument has the wrong Python type."""


class BadKeyError(InputError):
    """A key is malformed, or its parts do not belong together."""


class UnsupportedAlgorithmError(InputError):
    """A key or a certificate is for an algorithm that no build has."""


class NoKeyError(SignetError):
    """A loaded key was used after it had left the engine."""


class BusyError(SignetError):
    """A device was used by code that it had called itself, such as a message's `read`."""


class CheckError(SignetError):
    """The engine's second command contradicted its first, so the result was withheld."""


class ToolError(SignetError):
    """A native tool could not be installed, was not found, or failed."""


class SimulationError(SignetError):
    """The simulated engine hung, failed an assertion or broke its port protocol."""


class LinkError(SignetError):
    """A serial port failed, or the SoC on it did not answer or refused a request."""


class EngineError(SignetError):
    """The engine ended a command with an error code."""

    def __init__(self, status: Status, cause: str | None = None) -> None:
        super().__init__(status, cause)
        self.status = status
        self._cause = cause or _CAUSES[status]

    def __str__(self) -> str:
        return f"the engine stopped with status {self.status.value}: {self._cause}"


class FaultError(EngineError):
    """The engine found that one of its registers had changed by itself."""

    def __init__(self, status: Status = Status.FAULT, cause: str | None = None) -> None:
        super().__init__(status, cause)


class WeakPrehashWarning(UserWarning):
    """The pre-hash gives less security than the algorithm's level."""


_CAUSES = {
    Status.NONE: "it was reset",
    Status.INVALID: "the signature is not valid",
    Status.BAD_COMMAND: "this build has no such operation or algorithm",
    Status.BAD_KEY: "the private key is malformed",
    Status.INPUT_SHORT: "its input ended early",
    Status.INPUT_LONG: "its input was too long",
    Status.ATTEMPT_LIMIT: "every signing attempt was rejected",
    Status.ABORTED: "the command was aborted",
    Status.ZEROIZED: "it was zeroized",
    Status.NO_KEY: "no such key is loaded",
    Status.NO_ENTROPY: "it has no fresh entropy for its masks",
    Status.STUCK_ENTROPY: "the source of entropy for its masks is stuck",
    Status.BAD_OPERAND: "an operand is out of range",
    Status.FAULT: "it found its own state corrupted, and gave no result",
}
