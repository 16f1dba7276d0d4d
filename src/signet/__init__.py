"""Open post-quantum signature hardware, driven from Python."""

from signet.device import Device
from signet.errors import (
    BadKeyError,
    CheckError,
    EngineError,
    FaultError,
    InputError,
    NoKeyError,
    SignetError,
    UnsupportedAlgorithmError,
)
from signet.loaded import Signer, Verifier

__all__ = [
    "BadKeyError",
    "CheckError",
    "Device",
    "EngineError",
    "FaultError",
    "InputError",
    "NoKeyError",
    "Signer",
    "SignetError",
    "UnsupportedAlgorithmError",
    "Verifier",
]
