"""Open post-quantum signature hardware, driven from Python."""

from signet.device import Device
from signet.errors import BadKeyError, EngineError, InputError, SignetError

__all__ = ["BadKeyError", "Device", "EngineError", "InputError", "SignetError"]
