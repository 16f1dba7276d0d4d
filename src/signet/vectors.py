"""Reads known-answer files: gzip'd JSON Lines, one case to a line, bytes in hexadecimal."""

import gzip
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from signet.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Case:
    path: Path
    line: int
    fields: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.fields.get("id", f"line {self.line}"))

    def __contains__(self, field: str) -> bool:
        return field in self.fields

    def value(self, field: str, kind: type[T], default: T | None = None) -> T:
        value = self.fields.get(field, default)
        if not isinstance(value, kind):
            raise self.error(f"{field!r} is missing or is not of type {kind.__name__}")
        return value

    def data(self, field: str, default: bytes | None = None) -> bytes:
        text = self.value(field, str, None if default is None else default.hex())
        try:
            return bytes.fromhex(text)
        except ValueError:
            raise self.error(f"{field!r} is not hexadecimal") from None

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {cause}")


def read(path: Path) -> list[Case]:
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            return [
                _parse(path, number, line) for number, line in enumerate(lines, 1) if line.strip()
            ]
    except (gzip.BadGzipFile, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not a whole file of gzip'd JSON Lines: {error}") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _parse(path: Path, number: int, line: str) -> Case:
    try:
        fields = json.loads(line)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise InputError(f"{path}, line {number}: not a JSON object")
    return Case(path, number, fields)
