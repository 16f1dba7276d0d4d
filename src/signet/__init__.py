"""Open post-quantum signature hardware, driven from Python."""

from signet.device import Device
from signet.errors import (
    BadKeyError,
    BusyError,
    CheckError,
    EngineError,
    FaultError,
    InputError,
    NoKeyError,
    SignetError,
    UnsupportedAlgorithmError,
    WeakPrehashWarning,
)
from signet.loaded import Signer, Verifier
from signet.prehash import Digest

__all__ = [
    "BadKeyError",
    "BusyError",
    "CheckError",
    "Device",
    "Digest",
    "EngineError",
    "FaultError",
    "InputError",
    "NoKeyError",
    "Signer",
    "SignetError",
    "UnsupportedAlgorithmError",
    "Verifier",
    "WeakPrehashWarning",
]
