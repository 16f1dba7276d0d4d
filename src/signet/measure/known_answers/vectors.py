"""A known-answer case, and Signet's own files of them: JSON Lines, with bytes in hexadecimal."""

import gzip
import io
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from signet import files
from signet.spec.errors import InputError

T = TypeVar("T")

MAX_BYTES = 64 << 20
MAX_LINES = 1_000_000
_GZIP_MAGIC = b"\x1f\x8b"


class CaseError(InputError):
    """A case is malformed. The message names its file and its place there."""


@dataclass(frozen=True)
class Case:
    path: Path
    line: int  # 0 in a format that knows its cases by id
    fields: dict[str, Any]
    #: Where a file does not say how it signed: other values of `fields` that it may have meant.
    alternatives: tuple[dict[str, Any], ...] = ()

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
        place = f"line {self.line}" if self.line else self.name
        return CaseError(files.printable(f"{files.quote(self.path)}, {place}: {cause}"))


def read(path: Path) -> list[Case]:
    return parse(path, read_text(path))


def read_text(path: Path) -> str:
    """Return the text of a file of any of the formats, gzipped or not."""
    label, data = files.quote(path), files.read_limited(str(path), MAX_BYTES)
    if len(data) <= MAX_BYTES and data.startswith(_GZIP_MAGIC):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, zlib.error, EOFError) as error:
            raise InputError(f"{label} is not a whole file in gzip's format: {error}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{label} holds over {MAX_BYTES >> 20} MiB, the limit: split it")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{label} is not UTF-8 text: save it as UTF-8, gzipped or not") from None


def lines(path: Path, text: str) -> Iterable[tuple[int, str]]:
    """Return the lines that are not blank, with their numbers."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(f"{files.quote(path)} has over {MAX_LINES:,} lines, the limit: split it")
    numbered = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
    return ((number, line) for number, line in numbered if line)


def parse(path: Path, text: str) -> list[Case]:
    return [_case(path, number, line) for number, line in lines(path, text)]


def _case(path: Path, number: int, line: str) -> Case:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Case(path, number, {}).error(
            "not a JSON object, and the file is neither ACVP's JSON nor an .rsp file"
        )
    return Case(path, number, fields)
