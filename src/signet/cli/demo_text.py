"""The lines that both demos print."""

import os
import shlex
import sys

from signet.device import Device
from signet.spec.algorithms import QTESLA, QTESLA_WARNING, Algorithm

SUGGESTED_FOLDER = "signet-demo"
COUNTING = "The engine counts its own cycles, input and output included."

_BOLD, _GREEN, _RED = "1", "32", "31"


def show_title(alg: Algorithm, device: Device) -> None:
    print(_styled(f"Signet: {alg} in hardware", _BOLD))
    if alg in QTESLA:
        print(f"  Warning {QTESLA_WARNING}")
    print(f"  Engine  {device.preset.name}, {device.place}")


def show_step(step: str, device: Device, outcome: str) -> None:
    cycles = _styled(f"{device.cycles:>11,}", _BOLD)
    print(f"  {step:<24}{cycles} cycles  {outcome}", flush=True)


def acceptance(valid: bool) -> str:
    return _styled("valid", _GREEN) if valid else _styled("FAILED: invalid", _RED)


def refusal(valid: bool) -> str:
    return _styled("FAILED: valid", _RED) if valid else _styled("refused", _GREEN)


def operand(name: str) -> str:
    """Return a file's name as one word of a command, which is neither an option nor an escape."""
    name = f"./{name}" if name.startswith("-") else name
    if name.isprintable():
        return shlex.quote(name)
    return f"\"$(printf '{''.join(map(_octal, os.fsencode(name)))}')\""


def _octal(byte: int) -> str:
    return chr(byte) if bytes([byte]).isalnum() or byte in b"./_" else f"\\{byte:03o}"


def _styled(text: str, code: str) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return f"\033[{code}m{text}\033[0m"
    return text
