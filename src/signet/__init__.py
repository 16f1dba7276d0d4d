"""Open post-quantum signature hardware, driven from Python."""

from signet.device import Device
from signet.errors import (
    BadKeyError,
    EngineError,
    InputError,
    NoKeyError,
    SignetError,
    UnsupportedAlgorithmError,
)
from signet.loaded import Signer, Verifier

__all__ = [
    "BadKeyError",
    "Device",
    "EngineError",
    "InputError",
    "NoKeyError",
    "Signer",
    "SignetError",
    "UnsupportedAlgorithmError",
    "Verifier",
]
