"""Reads a polynomial from a list of integers or from a table, and refuses what could be either."""

import csv
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from signet import files
from signet.spec.errors import InputError
from signet.spec.ntt_design import DEGREES

MAX_BYTES = 1 << 16

_INDEX_NAMES = {"", "#", "i", "k", "n", "no", "idx", "index", "degree", "power", "exponent"}
_WORD = re.compile(r"[^\s,\[\]]+")
_HEADING = re.compile(r"\W*[^\W\d]")
_NUMBER = re.compile(r"[-+]?\d{1,20}([.,]\d{1,20}([eE][-+]?\d{1,2})?)?", re.ASCII)
# One number with thousands separators, or with a decimal comma.
_ONE_NUMBER = re.compile(r"[-+]?([1-9]\d{0,2}([,\s]\d{3}){1,3}|\d+,\d+)")
# Nobody writes 7 as 007 in a list, unless every number is padded.
_PADDED_GROUP = re.compile(r"(?<!\d)[1-9]\d{0,2}([,\s]\d{3}){0,2}[,\s]0\d\d(?!\d)")
_PLAIN = "write each coefficient as a plain integer, with no thousands separator or fraction"


class _Line(NamedTuple):
    label: str
    number: int
    text: str

    def error(self, value: str, cause: str) -> InputError:
        return InputError(f"{self.label}, line {self.number}: {value[:24]!r} {cause}")


def read(name: str, column: str | None = None) -> list[int]:
    """`column` is a table's heading, or a position from 1."""
    data, label = files.read_limited(name, MAX_BYTES), files.input_label(name)
    if len(data) > MAX_BYTES:
        raise InputError(f"{label} is over {MAX_BYTES:,} bytes, the limit for a polynomial")
    if b"\0" in data:
        raise InputError(f"{label} is not UTF-8 text: save it as CSV in UTF-8")
    text = data.decode("utf-8-sig", errors="replace").replace("\N{MINUS SIGN}", "-")
    lines = [
        _Line(label, number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if re.search(r'[^\s,;"]', line) and not re.match(r"\s*#(?![,;\t])", line)
    ]
    headings = [*takewhile(lambda line: _HEADING.match(line.text), lines)]
    body = lines[len(headings) :]
    # Titles may have a date, but not so many numbers that a polynomial could go missing in them.
    if len(re.findall(r"\b\d+\b", " ".join(line.text for line in headings))) >= DEGREES[0] // 2:
        raise headings[0].error(headings[0].text, "is not a decimal integer: keep only the numbers")
    if body and (headings or column or any(re.search(r'[;"]', line.text) for line in body)):
        values = _table(headings[-1] if headings else None, body, column)
    else:
        values = _list(body)
    if len(values) not in DEGREES:
        aside = f" after its heading {headings[-1].text[:24]!r}" if headings else ""
        count = f"{len(values)} coefficients{aside}"
        raise InputError(f"{label} has {count}, not 128, 256, ... or 2048")
    return values


def _list(lines: Sequence[_Line]) -> list[int]:
    """Integers between spaces, lines or commas, in square brackets or not."""
    rows = [_WORD.findall(line.text) for line in lines]
    several = [line for line, row in zip(lines, rows, strict=True) if len(row) > 1]
    _refuse_indices(lines, rows)

    whole = [(line, line.text.strip()) for line in several]
    joined = [(line, part.strip(",[]")) for line in several for part in line.text.split()]
    joined = [(line, part) for line, part in joined if "," in part]
    doubtful = [
        part
        for parts in (whole, joined)
        if all(_ONE_NUMBER.fullmatch(text) for _, text in parts)
        for part in parts
    ]
    if len({len(word.lstrip("+-")) for row in rows for word in row}) > 1:
        found = ((line, _PADDED_GROUP.search(line.text)) for line in several)
        doubtful += [(line, match[0]) for line, match in found if match]
    if doubtful:
        line, text = doubtful[0]
        cause = f"may be one number or several: {_PLAIN}, one to a line, or use --column"
        raise line.error(text, cause)
    return [_integer(line, word) for line, row in zip(lines, rows, strict=True) for word in row]


def _table(heading: _Line | None, lines: Sequence[_Line], column: str | None) -> list[int]:
    sample = heading.text if heading else "".join(line.text for line in lines)
    delimiter = next((each for each in ";\t," if each in sample), None)
    if delimiter is None and heading and len(lines) == 1:
        return _list(lines)
    if delimiter is None and heading and len(lines[0].text.split()) != len(heading.text.split()):
        delimiter = ";"  # One column, whose name has spaces.
    rows = [_cells(line, delimiter) for line in lines]
    if len(rows) == 1 and column is None:
        return [_integer(lines[0], cell) for cell in rows[0]]

    names = [name.casefold() for name in _cells(heading, delimiter)] if heading else []
    width = len(names or rows[0])
    for line, row in zip(lines, rows, strict=True):
        if len(row) > width:
            raise line.error(
                line.text, f"has more cells than line {(heading or lines[0]).number}: {_PLAIN}"
            )
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    used = [at for at, cells in enumerate(columns) if re.search(r"\d", "".join(cells))]
    index = [at for at in used if names and len(used) > 1 and names[at] in _INDEX_NAMES][:1]
    choices = [at for at in used if at not in index]
    if column is not None:
        wanted = column.strip().casefold()
        choices = [at for at, name in enumerate(names) if name == wanted]
        choices = choices or [at for at in used if str(at + 1) == wanted]
    elif len(used) == 1 and (len(names) > 1 or names == ["index"]) and _is_index(columns[used[0]]):
        choices = []  # The values are missing, and only their index is left.
    if len(choices) != 1:
        first = heading or lines[0]
        cause = "has several columns" if choices else "has no column of values"
        cause = cause if column is None else f"has no single column {column!r}"
        raise first.error(first.text, f"{cause}: give --column a heading, or a position from 1")
    if not index and _is_index(columns[used[0]]):
        index = used[:1]
    for at in set(index) - set(choices):
        _check_order(lines, columns[at])
    return [*map(_integer, lines, columns[choices[0]])]


def _cells(line: _Line, delimiter: str | None) -> list[str]:
    text = line.text if delimiter else line.text.strip()
    cells = next(csv.reader([text], delimiter=delimiter or " ", skipinitialspace=True))
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]


def _is_index(cells: Sequence[str]) -> bool:
    """Whether these number their rows from 0 or 1, in any order."""
    numbers = {Decimal(cell.replace(",", ".")) for cell in cells if _NUMBER.fullmatch(cell)}
    return any(numbers == {*map(Decimal, range(first, first + len(cells)))} for first in (0, 1))


def _refuse_indices(lines: Sequence[_Line], rows: Sequence[Sequence[str]]) -> None:
    """With no heading, an index would pass for half of a polynomial of twice the degree."""
    columns = [*zip(*rows, strict=False)]
    if len(rows) >= DEGREES[0] and len(columns) > 1 and any(map(_is_index, columns)):
        cause = "seems to hold an index: give the values' position, as in --column 2"
        raise lines[0].error(lines[0].text, cause)
    two_rows = len(rows) == 2 and len(rows[0]) == len(rows[1]) >= DEGREES[0]
    if two_rows and _is_index(rows[0]) and not _is_index([*rows[0], *rows[1]]):
        cause = "seems to be a row of indices: remove it, or put all coefficients on one line"
        raise lines[0].error(lines[0].text, cause)


def _check_order(lines: Sequence[_Line], indices: Sequence[str]) -> None:
    first = 1 if _integer(lines[0], indices[0]) == 1 else 0
    for expected, (line, index) in enumerate(zip(lines, indices, strict=True), first):
        if _integer(line, index) != expected:
            raise line.error(index, f"is not index {expected}: list every coefficient, from x^0 up")


def _integer(line: _Line, word: str) -> int:
    if not _NUMBER.fullmatch(word):
        raise line.error(word, f"is not a decimal integer: {_PLAIN}")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", word):
        raise line.error(word, f"may have a thousands separator or a fraction: {_PLAIN}")
    number = Decimal(word.replace(",", "."))
    # NumPy's 1.000e+01 has all its digits, and a spreadsheet's 8.38E+06 has lost some.
    if number != int(number) or int(number.as_tuple().exponent) > 0:
        raise line.error(word, f"is not a whole number with all its digits: {_PLAIN}")
    return int(number)
