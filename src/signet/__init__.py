"""Open post-quantum signature hardware, driven from Python."""

import sys
from importlib import import_module
from types import ModuleType

from signet import _moved
from signet.device import Device
from signet.device.loaded import Signer, Verifier
from signet.device.prehash import Digest
from signet.spec.errors import (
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

sys.meta_path.insert(0, _moved.Finder())


def __getattr__(name: str) -> ModuleType:
    """Let `signet.presets` and its like follow a plain `import signet`."""
    if f"signet.{name}" not in (*_moved.MOVED, *_moved.SPLIT):
        raise AttributeError(f"module 'signet' has no attribute {name!r}")
    return import_module(f"signet.{name}")
