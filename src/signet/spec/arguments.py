"""Checks the types of arguments from Python callers, so that no value is taken for another."""

from types import UnionType
from typing import TypeVar

from signet.spec.errors import WrongTypeError

_Value = TypeVar("_Value")


def as_bytes(name: str, value: object) -> bytes:
    """Return a copy of any buffer of single bytes, which the caller can then no longer change."""
    if isinstance(value, bytes):
        return value
    try:
        view = memoryview(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise WrongTypeError(f"{name} must be bytes, not {type(value).__name__}") from None
    # The length of an array of wider items is not the number of its bytes.
    if view.format.lstrip("@=<>!") not in ("B", "b", "c") or view.ndim == 0:
        kind = getattr(value, "dtype", None) or repr(view.format)
        raise WrongTypeError(f"{name} must be bytes, not {type(value).__name__} of type {kind}")
    return view.tobytes()


def as_type(name: str, value: _Value, kind: type | UnionType, description: str) -> _Value:
    if not isinstance(value, kind):
        raise WrongTypeError(f"{name} must be {description}, not {type(value).__name__}")
    return value
